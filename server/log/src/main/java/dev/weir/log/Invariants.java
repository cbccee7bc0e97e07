package dev.weir.log;

/** Checks that stay on in production. A failed one is a bug in Weir, never bad input. */
public final class Invariants {
    private Invariants() {}

    public static void invariant(boolean holds, String violation) {
        if (!holds) {
            throw new IllegalStateException(violation);
        }
    }
}
