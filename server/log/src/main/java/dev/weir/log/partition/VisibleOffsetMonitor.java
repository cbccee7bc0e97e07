package dev.weir.log.partition;

import java.util.ArrayList;
import java.util.List;

/** Tells parked readers when what a partition shows them has changed: its end, its last stable offset, its start, or its being there at all. */
public final class VisibleOffsetMonitor {
    private final List<Runnable> watchers = new ArrayList<>(0);

    /** The watcher runs in the middle of applying a command, so it should only take note and act later. */
    public void watch(Runnable watcher) {
        watchers.add(watcher);
    }

    public void unwatch(Runnable watcher) {
        watchers.remove(watcher);
    }

    public int watcherCount() {
        return watchers.size();
    }

    public void changed() {
        for (int i = 0; i < watchers.size(); i++) {
            watchers.get(i).run();
        }
    }
}
