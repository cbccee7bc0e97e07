package dev.weir.pipeline.assembly;

import dev.weir.bloblang.Interpolation;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Ordering;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.schema.ComponentConfig;
import dev.weir.pipeline.schema.ComponentKind;
import dev.weir.pipeline.schema.ComponentShape;
import dev.weir.pipeline.schema.NodeShape;
import dev.weir.pipeline.yaml.YamlNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The top-level fields of a config. */
public final class ConfigFields {
    static final Type<ComponentConfig> AN_INPUT = new Type<>(new ComponentShape(ComponentKind.INPUT));
    static final Type<ComponentConfig> AN_OUTPUT = new Type<>(new ComponentShape(ComponentKind.OUTPUT));
    static final Type<ComponentConfig> A_PROCESSOR = new Type<>(new ComponentShape(ComponentKind.PROCESSOR));

    static final Field<ComponentConfig> INPUT =
            Field.withDefault("input", AN_INPUT, "{stdin: {}}", "Where records come from.");
    static final Field<ComponentConfig> OUTPUT =
            Field.withDefault("output", AN_OUTPUT, "{stdout: {}}", "Where they go.");

    static final Field<Integer> THREADS = Field.withDefault(
            "threads", Type.integer(-1, 10_000), "-1", "How many keys are processed at once; -1 is one per core.");
    static final Field<List<ComponentConfig>> PROCESSORS =
            Field.withDefault("processors", Type.listOf(A_PROCESSOR), "[]", "Run on every record, in this order.");
    static final Field<Optional<Ordering>> ORDERING = Field.optional(
            "ordering",
            Type.choice(Ordering.class),
            "Which records stay in order. `key` unless the input is `redpanda` or has `checkpoint_limit: 1`, which"
                    + " make it `partition`.");
    static final Field<Optional<Interpolation>> PARTITIONING = Field.optional(
            "partitioning",
            Type.interpolation(),
            "The key for `key` ordering, in place of the source record's. Computed after the input's processors.");
    static final Field<Optional<Long>> MAX_BYTES = Field.optional(
            "max_bytes",
            Type.size().convert(bytes -> require(bytes, bytes >= 1024, "must be at least 1KiB")),
            "The byte budget for records that are read and not yet acknowledged. By default an eighth of the heap, and"
                    + " at most 256MiB; under `weir serve`, at most an equal share of a quarter of the heap.");
    static final Field<Config> PIPELINE = Field.withDefault(
            "pipeline",
            Type.block(THREADS, ORDERING, PARTITIONING, MAX_BYTES, PROCESSORS)
                    .convert(config -> require(
                            config,
                            !config.isSet(PARTITIONING) || config.get(ORDERING).orElse(Ordering.KEY) == Ordering.KEY,
                            "partitioning gives the key for 'ordering: key', and has no effect with any other")),
            "{}",
            "Processing and ordering.");

    static final Field<List<ComponentConfig>> INPUT_RESOURCES = resources(ComponentKind.INPUT, AN_INPUT);
    static final Field<List<ComponentConfig>> PROCESSOR_RESOURCES = resources(ComponentKind.PROCESSOR, A_PROCESSOR);
    static final Field<List<ComponentConfig>> OUTPUT_RESOURCES = resources(ComponentKind.OUTPUT, AN_OUTPUT);

    static final Field<List<ComponentConfig>> CACHE_RESOURCES =
            named(ComponentKind.CACHE, "Labelled [caches](caches.md).");
    static final Field<List<ComponentConfig>> RATE_LIMIT_RESOURCES =
            named(ComponentKind.RATE_LIMIT, "Labelled [rate limits](rate-limits.md).");
    static final List<Field<List<ComponentConfig>>> RESOURCES =
            List.of(INPUT_RESOURCES, PROCESSOR_RESOURCES, OUTPUT_RESOURCES, CACHE_RESOURCES, RATE_LIMIT_RESOURCES);
    private static final Field<Optional<YamlNode>> TESTS = Field.optional(
            "tests",
            new Type<>(new NodeShape()),
            "[Unit tests](../../guides/pipelines.md#unit-tests), which only `weir test` reads.");

    /** A file given with {@code -r}. */
    static final Type<Config> RESOURCE_FILE = Type.block(
            Stream.<Field<?>>concat(RESOURCES.stream(), Stream.of(TESTS)).toList());

    static final Type<Config> PROCESSORS_ONLY =
            Type.block(Stream.<Field<?>>concat(RESOURCES.stream(), Stream.of(PIPELINE, ErrorFields.BLOCK))
                    .toList());

    public static final Type<Config> CONFIG = Type.block(Stream.<List<? extends Field<?>>>of(
                    List.of(INPUT, BufferFields.BUFFER, PIPELINE, OUTPUT, ErrorFields.BLOCK),
                    RESOURCES,
                    List.of(TESTS),
                    ProcessFields.FIELDS)
            .<Field<?>>flatMap(List::stream)
            .toList());

    private ConfigFields() {}

    static <T> T require(T value, boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
        return value;
    }

    static <T> Type<List<T>> atLeastOne(Type<T> element) {
        return Type.listOf(element).convert(list -> require(list, !list.isEmpty(), "needs at least one entry"));
    }

    private static Field<List<ComponentConfig>> named(ComponentKind kind, String doc) {
        return Field.withDefault(kind.resourcesField(), Type.listOf(new Type<>(new ComponentShape(kind))), "[]", doc);
    }

    private static Field<List<ComponentConfig>> resources(ComponentKind kind, Type<ComponentConfig> type) {
        return Field.withDefault(
                kind.resourcesField(), Type.listOf(type), "[]", "Labelled components, used as `resource: LABEL`.");
    }
}
