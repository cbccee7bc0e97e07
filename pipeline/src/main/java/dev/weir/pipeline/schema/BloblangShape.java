package dev.weir.pipeline.schema;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.yaml.Node;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/** Bloblang source, compiled for the config's variables. */
public record BloblangShape<T>(
        Shape<T> compiled, Predicate<T> readsErrors, BiFunction<T, Map<String, String>, T> withEnvironment)
        implements Shape<T> {
    public static final Shape<Mapping> MAPPING = new BloblangShape<>(
            compiling(TextShape.named("Bloblang"), Mapping::compile), Mapping::readsErrors, Mapping::withEnvironment);
    public static final Shape<Interpolation> INTERPOLATION = new BloblangShape<>(
            compiling(TextShape.INTERPOLATED, Interpolation::compile),
            Interpolation::readsErrors,
            Interpolation::withEnvironment);

    /** Reports a mistake at its own line and column of the value. */
    public static <T> Shape<T> compiling(TextShape text, Function<String, T> compiler) {
        return text.convert(source -> {
            try {
                return compiler.apply(source);
            } catch (BloblangException e) {
                throw new TextMistake(e.reason(), Math.max(1, e.line()), Math.max(1, e.column()));
            }
        });
    }

    @Override
    public Optional<T> read(Node node, String path, Reading reading) {
        Optional<T> program = compiled.read(node, path, reading);
        reading.readsErrors |= program.filter(readsErrors).isPresent();
        return program.map(found -> withEnvironment.apply(found, reading.environment));
    }

    @Override
    public String name() {
        return compiled.name();
    }
}
