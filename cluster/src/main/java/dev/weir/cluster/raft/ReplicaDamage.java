package dev.weir.cluster.raft;

/**
 * What is wrong with the files of a node's copy of a lane.
 *
 * @param finding names a file and a position
 */
public record ReplicaDamage(Kind kind, String finding) {
    /** The codes go over the wire. */
    public enum Kind {
        /** The replica runs, and looks for a sound copy of a segment. */
        SEGMENT(0),
        /** The replica runs, but no other has that very segment, as after a compaction. So it must be made again. */
        UNMATCHED_SEGMENT(1),
        /** The replica may have lost what it acknowledged, so it neither runs nor votes. */
        OFFLINE(2);

        public final byte code;

        Kind(int code) {
            this.code = (byte) code;
        }
    }
}
