package dev.weir.pipeline.assembly;

import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.stages.WindowPolicy;
import java.time.Duration;
import java.util.Optional;

/** The {@code buffer} block. Neither kind acknowledges a record before the output has it. */
final class BufferFields {
    /** Each record is in as many windows as there are slides in a size. */
    private static final int MOST_SLIDES = 3600;

    private static final Field<Optional<Long>> LIMIT = Field.optional(
            "limit",
            Type.size().convert(bytes -> ConfigFields.require(bytes, bytes >= 1024, "must be at least 1KiB")),
            "Lowers the default of `pipeline.max_bytes`.");
    private static final Field<Boolean> ENABLED =
            Field.withDefault("enabled", Type.bool(), "false", "Whether to use it.");
    private static final Field<BatchPolicy> BATCH_POLICY = BatchPolicy.fieldNamed("batch_policy", ENABLED);
    private static final Field<Optional<Config>> MEMORY = Field.optional(
            "memory",
            Type.block(LIMIT, BATCH_POLICY),
            "Lets the inputs read ahead, and forms batches. Unlike in Benthos, a record is acknowledged only when it is written.");

    private static final Field<Mapping> TIMESTAMP_MAPPING = Field.withDefault(
            "timestamp_mapping",
            Type.mapping(),
            "root = now()",
            "A message's time, in RFC 3339 or in seconds since 1970. If it fails, the message is flagged and is in no window.");
    private static final Field<Duration> SIZE = Field.required("size", Type.duration(), "The length of a window.");
    private static final Field<Duration> SLIDE = Field.withDefault(
            "slide", Type.durationOrEmpty(), "", "A window begins this long after the one before it began.");
    private static final Field<Duration> OFFSET = Field.withDefault(
            "offset",
            Type.string().convert(BufferFields::signed),
            "",
            "Moves the windows, which otherwise begin with the day in UTC.");
    private static final Field<Duration> ALLOWED_LATENESS = Field.withDefault(
            "allowed_lateness", Type.durationOrEmpty(), "", "How long a window stays open after its end.");
    private static final Field<Optional<WindowPolicy>> SYSTEM_WINDOW = Field.optional(
            "system_window",
            Type.block(TIMESTAMP_MAPPING, SIZE, SLIDE, OFFSET, ALLOWED_LATENESS).convert(BufferFields::window),
            "Makes a batch of each [window of time](../../guides/pipelines.md#windows), whose messages have the metadata `window_end_timestamp`.");

    static final Field<Config> BUFFER = Field.withDefault(
            "buffer",
            Type.block(
                            Field.optional("none", Type.block(), "No buffer; the default."),
                            MEMORY,
                            SYSTEM_WINDOW,
                            Field.unsupportedUnless(
                                    "sqlite", "none", "Write to a topic, and read that in a second pipeline."))
                    .convert(config -> ConfigFields.require(
                            config,
                            config.get(MEMORY).isEmpty()
                                    || config.get(SYSTEM_WINDOW).isEmpty(),
                            "give either memory or system_window")),
            "{}",
            "What lies between the inputs and `pipeline.processors`.");

    private BufferFields() {}

    static Optional<WindowPolicy> windowOf(Config config) {
        return config.get(BUFFER).get(SYSTEM_WINDOW);
    }

    static Optional<BatchPolicy> memoryOf(Config config) {
        return config.get(BUFFER).get(MEMORY).map(memory -> memory.get(BATCH_POLICY));
    }

    static long limitOf(Config config) {
        return config.isSet(BUFFER)
                ? config.get(BUFFER)
                        .get(MEMORY)
                        .flatMap(memory -> memory.get(LIMIT))
                        .orElse(Long.MAX_VALUE)
                : Long.MAX_VALUE;
    }

    private static Duration signed(String text) {
        return text.isEmpty()
                ? Duration.ZERO
                : text.startsWith("-") ? Type.parseDuration(text.substring(1)).negated() : Type.parseDuration(text);
    }

    private static WindowPolicy window(Config config) {
        Duration size = config.get(SIZE);
        Duration step = config.get(SLIDE).isZero() ? size : config.get(SLIDE);
        if (size.toMillis() < 1 || size.toDays() > 3660) {
            throw new IllegalArgumentException("size must be between a millisecond and ten years");
        } else if (step.compareTo(size) > 0 || size.dividedBy(step) > MOST_SLIDES) {
            throw new IllegalArgumentException("slide must fit into size between 1 and " + MOST_SLIDES + " times");
        }
        return new WindowPolicy(
                config.get(TIMESTAMP_MAPPING), size, step, config.get(OFFSET), config.get(ALLOWED_LATENESS));
    }
}
