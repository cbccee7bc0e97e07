package dev.weir.bench.workload;

import java.util.function.IntConsumer;

/** Reads a script as it is written, and fails on any record that is missing, repeated or changed. */
interface ScriptTailer extends AutoCloseable {
    /** Reads this many more records, and tells the listener the number of each. */
    void read(int count, IntConsumer listener);

    default void read(int count) {
        read(count, number -> {});
    }

    @Override
    void close();
}
