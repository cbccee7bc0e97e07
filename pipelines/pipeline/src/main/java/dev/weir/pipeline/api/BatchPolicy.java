package dev.weir.pipeline.api;

import dev.weir.bloblang.Mapping;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When messages that are waiting become a batch. Any one trigger is enough. */
public final class BatchPolicy {
    /** Batches stay as they arrive. */
    public static final BatchPolicy NONE = new BatchPolicy(0, 0, null, null, List.of(), false);

    private static final Field<Integer> COUNT =
            Field.withDefault("count", Type.integer(0), "0", "Flush at this many messages.");
    private static final Field<Long> BYTE_SIZE =
            Field.withDefault("byte_size", Type.size(), "0", "Flush at this many bytes of payload.");
    private static final Field<Optional<Duration>> PERIOD =
            Field.optional("period", Type.duration(), "Flush this long after the previous flush.");
    private static final Field<Optional<Mapping>> CHECK =
            Field.optional("check", Type.mapping(), "Flush after a message for which this is true.");
    private static final Field<List<ProcessorConfig>> PROCESSORS =
            Field.withDefault("processors", Type.listOf(Type.processor()), "[]", "Run on each finished batch.");

    /** The usual {@code batching} field. */
    public static final Field<BatchPolicy> FIELD = fieldNamed("batching");

    private final int count;
    private final long byteSize;
    private final @Nullable Duration period;
    private final @Nullable Mapping check;
    private final List<ProcessorConfig> processors;
    private final boolean keepsBatchesWhole;

    private BatchPolicy(
            int count,
            long byteSize,
            @Nullable Duration period,
            @Nullable Mapping check,
            List<ProcessorConfig> processors,
            boolean keepsBatchesWhole) {
        this.count = count;
        this.byteSize = byteSize;
        this.period = period;
        this.check = check;
        this.processors = processors;
        this.keepsBatchesWhole = keepsBatchesWhole;
    }

    /**
     * Never waits: a batch is whatever has gathered, up to these limits. A limit of 0 is no limit. An output whose fields
     * read the batch, as with {@code batch_index()}, gets its batches as they arrive instead.
     */
    public static BatchPolicy withoutWaiting(int count, long byteSize) {
        return new BatchPolicy(count, byteSize, Duration.ZERO, null, List.of(), false);
    }

    /** As {@link #withoutWaiting}, but a batch goes past the count where it would part messages that arrived together. */
    public static BatchPolicy joiningWholeBatches(int count) {
        return new BatchPolicy(count, 0, Duration.ZERO, null, List.of(), true);
    }

    @Internal
    public static Field<BatchPolicy> fieldNamed(String name) {
        return Field.withDefault(
                name,
                Type.block(COUNT, BYTE_SIZE, PERIOD, CHECK, PROCESSORS, Field.tuning("jitter"))
                        .convert(BatchPolicy::read),
                "{}",
                "When to form a batch. Any one trigger is enough.");
    }

    /** For a block that counts only if it is enabled. */
    @Internal
    public static Field<BatchPolicy> fieldNamed(String name, Field<Boolean> enabled) {
        return Field.withDefault(
                name,
                Type.block(enabled, COUNT, BYTE_SIZE, PERIOD, CHECK, PROCESSORS, Field.tuning("jitter"))
                        .convert(config -> config.get(enabled) ? read(config) : NONE),
                "{}",
                "When to form a batch. Any one trigger is enough.");
    }

    private static BatchPolicy read(Config config) {
        Duration period = config.get(PERIOD).filter(time -> !time.isZero()).orElse(null);
        Mapping check = config.get(CHECK).orElse(null);
        if (config.get(COUNT) == 0 && config.get(BYTE_SIZE) == 0 && period == null && check == null) {
            if (!config.get(PROCESSORS).isEmpty()) {
                throw new IllegalArgumentException("processors need a trigger: count, byte_size, period or check");
            }
            return NONE;
        }
        return new BatchPolicy(config.get(COUNT), config.get(BYTE_SIZE), period, check, config.get(PROCESSORS), false);
    }

    public boolean isNone() {
        return count == 0 && byteSize == 0 && period == null && check == null;
    }

    /** Whether a batch may be held back so that more messages can join it. */
    public boolean waits() {
        return !isNone() && (period == null || !period.isZero());
    }

    public boolean keepsBatchesWhole() {
        return keepsBatchesWhole;
    }

    /** 0 if this is not a trigger. */
    public int count() {
        return count;
    }

    /** 0 if this is not a trigger. */
    public long byteSize() {
        return byteSize;
    }

    public Optional<Duration> period() {
        return Optional.ofNullable(period);
    }

    public Optional<Mapping> check() {
        return Optional.ofNullable(check);
    }

    public List<ProcessorConfig> processors() {
        return processors;
    }
}
