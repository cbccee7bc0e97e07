package dev.weir.cli.terminal;

import org.jspecify.annotations.Nullable;

/** Carries Ctrl-C or SIGTERM to a command that can end in good order. Safe for any thread. */
public final class StopRequest {
    private @Nullable Runnable action;
    private boolean sent;

    /** The action runs on the sender's thread, or at once if the request came first. */
    public synchronized void onStop(Runnable action) {
        this.action = action;
        if (sent) {
            action.run();
        }
    }

    /** Returns whether a command heard it. */
    public synchronized boolean send() {
        sent = true;
        if (action == null) {
            return false;
        }
        action.run();
        return true;
    }
}
