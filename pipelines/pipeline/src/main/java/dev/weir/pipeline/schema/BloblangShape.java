package dev.weir.pipeline.schema;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.yaml.YamlNode;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/** Bloblang source, compiled for the config's variables. */
public record BloblangShape<T>(
        ValueShape<T> compiled,
        Predicate<T> readsErrors,
        Predicate<T> readsBatch,
        BiFunction<T, Map<String, String>, T> withEnvironment)
        implements ValueShape<T> {
    public static final ValueShape<Mapping> MAPPING = new BloblangShape<>(
            compiling(TextShape.named("Bloblang"), Mapping::compile),
            Mapping::readsErrors,
            Mapping::readsBatch,
            Mapping::withEnvironment);
    /** A mapping that writes a config, in whose strings an interpolation is no mistake. */
    public static final ValueShape<Mapping> TEMPLATE = new BloblangShape<>(
            compiling(TextShape.INTERPOLATED, Mapping::compile),
            unused -> false,
            unused -> false,
            Mapping::withEnvironment);

    public static final ValueShape<Interpolation> INTERPOLATION = new BloblangShape<>(
            compiling(TextShape.INTERPOLATED, Interpolation::compile),
            Interpolation::readsErrors,
            Interpolation::readsBatch,
            Interpolation::withEnvironment);

    /** Reports a mistake at its own line and column of the value. */
    public static <T> ValueShape<T> compiling(TextShape text, Function<String, T> compiler) {
        return text.convert(source -> {
            try {
                return compiler.apply(source);
            } catch (BloblangException e) {
                throw new TextMistake(e.reason(), Math.max(1, e.line()), Math.max(1, e.column()));
            }
        });
    }

    @Override
    public Optional<T> read(YamlNode node, String path, ParseContext parsing) {
        Optional<T> program = compiled.read(node, path, parsing);
        parsing.readsErrors |= program.filter(readsErrors).isPresent();
        parsing.readsBatch |= program.filter(readsBatch).isPresent();
        return program.map(found -> withEnvironment.apply(found, parsing.environment));
    }

    @Override
    public String name() {
        return compiled.name();
    }
}
