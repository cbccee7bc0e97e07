package dev.weir.cluster.workarounds;

/**
 * JRaft keeps thousands of request buffers for each thread, which holds hundreds of megabytes alive and makes collections
 * long enough to depose leaders. Only a system property turns that off, and it is read once.
 */
public final class BufferRecycling {
    private BufferRecycling() {}

    /** Call it before the first node starts. An application's own choice stands. */
    public static void turnOff() {
        System.getProperties().putIfAbsent("jraft.recyclers.maxCapacityPerThread", "0");
    }
}
