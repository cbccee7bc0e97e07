package dev.weir.broker.fetch;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/** Counts of what fetches do and hold, across all shards. */
public final class FetchStats {
    final LongAdder partitionReads = new LongAdder();
    final LongAdder cursors = new LongAdder();
    final LongAdder waitingFetches = new LongAdder();
    final LongAdder wakeUps = new LongAdder();
    final AtomicInteger sessions = new AtomicInteger();

    /** How often a worker has looked at a partition. */
    public long partitionReads() {
        return partitionReads.sum();
    }

    /** The partitions that workers keep a place in now. */
    public long cursors() {
        return cursors.sum();
    }

    public long waitingFetches() {
        return waitingFetches.sum();
    }

    /** How often a change in its partitions has woken a waiting worker. */
    public long wakeUps() {
        return wakeUps.sum();
    }

    public int sessions() {
        return sessions.get();
    }
}
