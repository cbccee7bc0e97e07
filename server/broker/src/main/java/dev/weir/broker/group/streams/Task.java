package dev.weir.broker.group.streams;

import java.util.Comparator;

/**
 * One copy of the work on a partition of a subtopology's inputs.
 *
 * @param subtopology its place in the {@link StreamsTopology}
 * @param standby whether this copy only keeps the state up to date
 */
record Task(int subtopology, int partition, boolean standby) implements Comparable<Task> {
    private static final Comparator<Task> ORDER = Comparator.comparingInt(Task::subtopology)
            .thenComparingInt(Task::partition)
            .thenComparing(Task::standby);

    static Task active(int subtopology, int partition) {
        return new Task(subtopology, partition, false);
    }

    Task asActive() {
        return standby ? active(subtopology, partition) : this;
    }

    Task asStandby() {
        return new Task(subtopology, partition, true);
    }

    @Override
    public int compareTo(Task other) {
        return ORDER.compare(this, other);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Task task
                && subtopology == task.subtopology
                && partition == task.partition
                && standby == task.standby;
    }

    /** A record's own hashes of small numbers lie close together, which makes an immutable set of them quadratic. */
    @Override
    public int hashCode() {
        long packed = (long) subtopology << Integer.SIZE | (long) partition << 1 | (standby ? 1 : 0);
        return Long.hashCode(packed * 0x9E3779B97F4A7C15L);
    }
}
