package dev.weir.log;

/**
 * One copy of a lane.
 *
 * @param token drawn when the copy is created, so that a node that lost its copy cannot vote in its name
 */
public record RaftVoter(int node, int token) {
    /** The copy with which a lane began. */
    public static RaftVoter founder(int node) {
        return new RaftVoter(node, 0);
    }
}
