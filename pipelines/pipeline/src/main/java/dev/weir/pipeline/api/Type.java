package dev.weir.pipeline.api;

import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Mapping;
import dev.weir.bloblang.Regex;
import dev.weir.pipeline.schema.BloblangShape;
import dev.weir.pipeline.schema.BlockShape;
import dev.weir.pipeline.schema.ComponentKind;
import dev.weir.pipeline.schema.ComponentShape;
import dev.weir.pipeline.schema.FieldShape;
import dev.weir.pipeline.schema.FieldlessShape;
import dev.weir.pipeline.schema.ListShape;
import dev.weir.pipeline.schema.MapShape;
import dev.weir.pipeline.schema.NodeShape;
import dev.weir.pipeline.schema.RecursiveShape;
import dev.weir.pipeline.schema.ReferenceShape;
import dev.weir.pipeline.schema.Scalars;
import dev.weir.pipeline.schema.TextShape;
import dev.weir.pipeline.schema.ValueShape;
import dev.weir.pipeline.schema.WithVariablesShape;
import dev.weir.pipeline.yaml.YamlNode;
import dev.weir.pipeline.yaml.YamlValues;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The form of a config value, and the Java value that it is read as. */
public final class Type<T> {
    private final ValueShape<T> shape;

    @Internal
    public Type(ValueShape<T> shape) {
        this.shape = shape;
    }

    public static Type<String> string() {
        return new Type<>(TextShape.named("string"));
    }

    /** A string that the engine removes from every error that it logs or reports. */
    public static Type<Secret> secret() {
        return new Type<>(new TextShape("secret", true).convert(Secret::new));
    }

    public static Type<Boolean> bool() {
        return scalar("bool", Scalars::bool);
    }

    /** From {@code min} up. */
    public static Type<Integer> integer(int min) {
        return integer(min, Integer.MAX_VALUE);
    }

    public static Type<Integer> integer(int min, int max) {
        return scalar("int", text -> Scalars.integer(text, min, max));
    }

    public static Type<Double> decimal() {
        return scalar("number", Scalars::decimal);
    }

    /** As Go writes them: {@code 100ms}, {@code 1h30m}. */
    public static Type<Duration> duration() {
        return scalar("duration", Scalars::duration);
    }

    /** As {@link #duration}, for the fields in which Benthos takes an empty string for zero. */
    public static Type<Duration> durationOrEmpty() {
        return scalar("duration", text -> text.isEmpty() ? Duration.ZERO : Scalars.duration(text));
    }

    /** For a duration that is known only per message. Throws {@link IllegalArgumentException} if it is not one. */
    public static Duration parseDuration(String text) {
        return Scalars.duration(text.strip());
    }

    /** Bytes: {@code 1000}, {@code 32KB}, {@code 1MiB}. */
    public static Type<Long> size() {
        return scalar("size", Scalars::size);
    }

    /** One of these words in any case, read as it is spelt here. */
    public static Type<String> choice(String... words) {
        return scalar(String.join(", ", words), text -> Scalars.choice(text, List.of(words)));
    }

    /** The name of a constant, in lower case. */
    public static <E extends Enum<E>> Type<E> choice(Class<E> constants) {
        Map<String, E> byWord = new LinkedHashMap<>();
        for (E constant : constants.getEnumConstants()) {
            byWord.put(constant.name().toLowerCase(Locale.ROOT), constant);
        }
        return choice(byWord.keySet().toArray(String[]::new)).convert(word -> requireNonNull(byWord.get(word)));
    }

    /** Text with {@code ${! query }} in it. */
    public static Type<Interpolation> interpolation() {
        return new Type<>(BloblangShape.INTERPOLATION);
    }

    /** A Bloblang mapping or query. */
    public static Type<Mapping> mapping() {
        return new Type<>(BloblangShape.MAPPING);
    }

    /** A regular expression in Go's syntax. */
    public static Type<Regex> regex() {
        return new Type<>(BloblangShape.compiling(TextShape.named("regular expression"), Regex::compile));
    }

    /** A child processor, which {@link Context#processor} builds. */
    public static Type<ProcessorConfig> processor() {
        return new Type<>(new ComponentShape(ComponentKind.PROCESSOR).convert(ProcessorConfig::new));
    }

    /** The label of one of the {@code processor_resources}. */
    @Internal
    public static Type<String> processorLabel() {
        return new Type<>(new ReferenceShape(ComponentKind.PROCESSOR).convert(found -> found.label()));
    }

    /** The label of one of the {@code cache_resources}. */
    public static Type<Resource<Cache>> cache() {
        return new Type<>(
                new ReferenceShape(ComponentKind.CACHE).convert(found -> new Resource<>(Cache.class, found.label())));
    }

    /** The label of one of the {@code rate_limit_resources}. */
    public static Type<Resource<RateLimit>> rateLimit() {
        return new Type<>(new ReferenceShape(ComponentKind.RATE_LIMIT)
                .convert(found -> new Resource<>(RateLimit.class, found.label())));
    }

    public static <E> Type<List<E>> listOf(Type<E> element) {
        return new Type<>(new ListShape<>(element.shape));
    }

    /** For a block that may hold itself. The type is asked for only when a value is read. */
    public static <T> Type<T> recursive(Supplier<Type<T>> outer) {
        return new Type<>(new RecursiveShape<>(() -> outer.get().shape));
    }

    /** A block with any names, in the order in which they were written. */
    public static <V> Type<Map<String, V>> mapOf(Type<V> value) {
        return new Type<>(new MapShape<>(value.shape));
    }

    /** For a component without fields. Any that a config gives it get a warning, and are read as their names. */
    public static Type<Set<String>> fieldless() {
        return new Type<>(new FieldlessShape());
    }

    /** A block of any fields, as one of Bloblang's objects. A number or a boolean in quotes is a string. */
    public static Type<Map<String, @Nullable Object>> object() {
        return new Type<>(new NodeShape().convert(node -> {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            if (node instanceof YamlNode.Block block) {
                block.entries().forEach((name, entry) -> fields.put(name, YamlValues.valueOf(entry.value())));
            } else if (!node.isBlank()) {
                throw new IllegalArgumentException("expected names with values");
            }
            return Collections.unmodifiableMap(fields);
        }));
    }

    public static Type<Config> block(Field<?>... fields) {
        return block(List.of(fields));
    }

    public static Type<Config> block(List<? extends Field<?>> fields) {
        List<FieldShape> shapes = fields.stream().map(Field::shape).toList();
        return new Type<>(new BlockShape(shapes).convert(values -> new Config(shapes, values)));
    }

    /**
     * Checks or transforms the value while the config is read. If the conversion throws {@link
     * IllegalArgumentException}, lint reports its message at the value's line, after the field's name.
     */
    public <R> Type<R> convert(Function<? super T, ? extends R> conversion) {
        return new Type<>(shape.convert(conversion));
    }

    /** As {@link #convert}, for a conversion that also needs the environment, with the variables of any {@code -e} file. */
    public <R> Type<R> convertWithVariables(BiFunction<? super T, Map<String, String>, ? extends R> conversion) {
        return new Type<>(new WithVariablesShape<>(shape, conversion));
    }

    @Internal
    public ValueShape<T> shape() {
        return shape;
    }

    private static <T> Type<T> scalar(String name, Function<String, T> parser) {
        return new Type<>(TextShape.named(name).convert(text -> parser.apply(text.strip())));
    }
}
