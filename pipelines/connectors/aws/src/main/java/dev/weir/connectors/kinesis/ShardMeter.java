package dev.weir.connectors.kinesis;

import dev.weir.pipeline.api.Context;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/** The time lag and the read rate of one shard. Any thread may call it. */
final class ShardMeter implements AutoCloseable {
    private static final long RATE_WINDOW_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final LongConsumer total;
    private final LongConsumer strays;
    private final List<Runnable> gauges;
    private long behindMillis;
    private long readAtNanos = System.nanoTime();
    private boolean held;
    private long windowStartNanos = readAtNanos;
    private long windowRecords;
    private double rate;

    ShardMeter(Context context, String stream, String shard) {
        // The label "stream" names the pipeline.
        Map<String, String> labels = Map.of("kinesis_stream", stream, "shard", shard);
        total = context.counter("kinesis_records_read", labels);
        strays = context.counter("kinesis_records_out_of_range", labels);
        gauges = List.of(
                context.gauge("kinesis_time_lag_seconds", labels, this::lagSeconds),
                context.gauge("kinesis_read_rate", labels, this::rate));
    }

    synchronized void read(int records, long millisBehindLatest) {
        total.accept(records);
        windowRecords += records;
        behindMillis = millisBehindLatest;
        readAtNanos = System.nanoTime();
        held = false;
        closeWindowIfDue();
    }

    void skipStray() {
        strays.accept(1);
    }

    /** While nothing can be read, Kinesis says nothing about lag, so it is taken to grow with the clock. */
    synchronized void hold() {
        held = true;
    }

    @Override
    public void close() {
        gauges.forEach(Runnable::run);
    }

    private synchronized double lagSeconds() {
        return behindMillis / 1e3 + (held ? (System.nanoTime() - readAtNanos) / 1e9 : 0);
    }

    private synchronized double rate() {
        closeWindowIfDue();
        return rate;
    }

    private void closeWindowIfDue() {
        long elapsedNanos = System.nanoTime() - windowStartNanos;
        if (elapsedNanos >= RATE_WINDOW_NANOS) {
            rate = windowRecords * 1e9 / elapsedNanos;
            windowStartNanos += elapsedNanos;
            windowRecords = 0;
        }
    }
}
