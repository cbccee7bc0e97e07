package dev.weir.log;

/**
 * One copy of a lane.
 *
 * @param token drawn when the copy is created, so that a node that lost its copy cannot vote in its name
 */
public record Member(int node, int token) {
    /** The copy with which a lane began. */
    public static Member founder(int node) {
        return new Member(node, 0);
    }
}
