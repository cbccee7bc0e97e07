package dev.weir.cluster.peer;

import java.io.IOException;

/** A call that got no answer, or was refused. */
public final class PeerException extends IOException {
    private static final long serialVersionUID = 1;

    private final boolean mayHaveActed;

    private PeerException(String message, boolean mayHaveActed) {
        super(message);
        this.mayHaveActed = mayHaveActed;
    }

    public static PeerException notDone(String reason) {
        return new PeerException(reason, false);
    }

    static PeerException unanswered(String reason) {
        return new PeerException(reason, true);
    }

    public boolean mayHaveActed() {
        return mayHaveActed;
    }
}
