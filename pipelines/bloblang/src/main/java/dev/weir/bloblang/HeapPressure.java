package dev.weir.bloblang;

import dev.weir.bloblang.value.MemoryBudget;

/** Tells a failure for want of free heap, which may pass, from one that is the message's own. A mapping cannot tell them apart. */
public final class HeapPressure {
    private HeapPressure() {}

    /** Whether work on this thread has failed in that way since the last call. */
    public static boolean wasFelt() {
        return MemoryBudget.takeStarved();
    }
}
