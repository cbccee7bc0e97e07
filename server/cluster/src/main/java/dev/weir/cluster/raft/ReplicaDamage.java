package dev.weir.cluster.raft;

import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.lane.SegmentDamage;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/**
 * What is wrong with the files of a node's copy of a lane.
 *
 * @param finding names a file and a position
 */
public record ReplicaDamage(Kind kind, String finding) {
    public static final ReplicaDamage OPENING = new ReplicaDamage(Kind.UNAVAILABLE, "it is being opened");

    public boolean runs() {
        return kind == Kind.SEGMENT || kind == Kind.UNMATCHED_SEGMENT;
    }

    /** Of a replica that has stopped. It is offline if the failure comes from a damaged or missing file. */
    public static ReplicaDamage behind(@Nullable Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof DamagedFileException) {
                return new ReplicaDamage(Kind.OFFLINE, String.valueOf(cause.getMessage()));
            }
            if (cause instanceof NoSuchFileException missing) {
                return new ReplicaDamage(Kind.OFFLINE, missing.getFile() + " is missing");
            }
        }
        return new ReplicaDamage(
                Kind.UNAVAILABLE, failure == null ? "it has stopped" : String.valueOf(failure.getMessage()));
    }

    static @Nullable ReplicaDamage of(@Nullable SegmentDamage damage) {
        return damage == null
                ? null
                : new ReplicaDamage(damage.unmatched() ? Kind.UNMATCHED_SEGMENT : Kind.SEGMENT, damage.finding());
    }

    /** The codes go over the wire. */
    public enum Kind {
        /** The replica runs, and looks for a sound copy of a segment. */
        SEGMENT(0),
        /** The replica runs, but no other has that very segment, as after a compaction. So it must be made again. */
        UNMATCHED_SEGMENT(1),
        /** The replica may have lost what it acknowledged, so it neither runs nor votes. */
        OFFLINE(2),
        /** The replica is still opening, or has failed for another reason, which a restart may cure. */
        UNAVAILABLE(3);

        public final byte code;

        Kind(int code) {
            this.code = (byte) code;
        }
    }
}
