package dev.weir.pipeline.engine;

import dev.weir.pipeline.api.SourceRecord;
import dev.weir.pipeline.flow.ByteBudget;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** What one partition holds. The input's thread adds to it, and the engine's takes away. */
final class PartitionLoad {
    private final ByteBudget budget;
    private final BooleanSupplier paused;
    private volatile int readAhead;
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicInteger unadmitted = new AtomicInteger();

    PartitionLoad(ByteBudget budget, int readAhead, BooleanSupplier paused) {
        this.paused = paused;
        this.budget = budget;
        this.readAhead = readAhead;
    }

    static long weigh(SourceRecord<?> record) {
        byte[] key = record.key();
        return ByteBudget.weigh(record.messages()) + (key == null ? 0 : key.length) + record.metadataBytes();
    }

    void change(int unadmittedChange, long bytesChange) {
        unadmitted.addAndGet(unadmittedChange);
        bytes.addAndGet(bytesChange);
        budget.add(bytesChange);
    }

    void limitReadAhead(int records) {
        readAhead = records;
    }

    boolean hasBytes() {
        return budget.hasRoomFor(bytes.get());
    }

    /** Whether nothing keeps the input from reading, and nothing that it has read waits to be admitted. */
    boolean isIdle() {
        return unadmitted.get() == 0 && hasRoom();
    }

    boolean hasRoom() {
        return unadmitted.get() < readAhead && hasBytes() && !paused.getAsBoolean();
    }
}
