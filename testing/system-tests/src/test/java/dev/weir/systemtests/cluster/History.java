package dev.weir.systemtests.cluster;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.common.TopicPartition;

/** What clients saw while a cluster was put through faults. Any thread may add to it. */
record History(Queue<Write> writes, Queue<Read> reads, Queue<Probe> probes, Map<TopicPartition, Remains> remains) {
    History() {
        this(
                new ConcurrentLinkedQueue<>(),
                new ConcurrentLinkedQueue<>(),
                new ConcurrentLinkedQueue<>(),
                new ConcurrentHashMap<>());
    }

    History copy() {
        return new History(
                new ArrayDeque<>(writes), new ArrayDeque<>(reads), new ArrayDeque<>(probes), new HashMap<>(remains));
    }

    enum Fate {
        /** Acknowledged, and committed if it is in a transaction. */
        STORED,
        ABORTED,
        UNKNOWN
    }

    /**
     * One record, whose value no other has.
     *
     * @param offset -1 unless it was acknowledged
     * @param transaction 0 for none
     */
    record Write(long value, TopicPartition partition, long offset, long transaction, Fate fate) {}

    /** One record that a {@code read_committed} reader was given. A reader's reads are in its order. */
    record Read(String reader, TopicPartition partition, long offset, long value) {}

    /** An offset that a node gave, and the lowest that it could be, by what was acknowledged before it was asked. */
    record Probe(Subject subject, TopicPartition partition, long floor, long answer) {}

    enum Subject {
        END_OFFSET,
        COMMITTED_OFFSET,
        START_OFFSET,
        /** The offset of a fetch that was given records. */
        FETCHED_OFFSET
    }

    /**
     * What was left at the end, from the start offset on.
     *
     * @param highestDeletion the highest start that any client asked for
     */
    record Remains(long startOffset, long highestDeletion, NavigableMap<Long, Long> valueByOffset) {}
}
