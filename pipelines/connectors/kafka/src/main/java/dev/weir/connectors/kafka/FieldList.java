package dev.weir.connectors.kafka;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Collects the fields of one block in the order in which they are declared. */
final class FieldList {
    private final List<Field<?>> all = new ArrayList<>();

    <T> Field<T> add(Field<T> field) {
        all.add(field);
        return field;
    }

    <T> Field<T> add(String name, Type<T> type, String defaultText, String doc) {
        return add(Field.withDefault(name, type, defaultText, doc));
    }

    /** A field that only some dialects have. Ask {@link #find} for its value. */
    <T> Field<Optional<T>> optional(boolean exists, String name, Type<T> type, String doc) {
        Field<Optional<T>> field = Field.optional(name, type, doc);
        return exists ? add(field) : field;
    }

    void tuning(String... names) {
        Stream.of(names).map(Field::tuning).forEach(all::add);
    }

    Type<Config> block() {
        return Type.block(all);
    }

    static <T> Optional<T> find(Config config, Field<Optional<T>> field) {
        return config.isSet(field) ? config.get(field) : Optional.empty();
    }

    /** Benthos lets each item of these lists hold several, with commas between. */
    static List<String> splitAtCommas(List<String> items) {
        return items.stream()
                .flatMap(item -> Stream.of(item.split(",", -1)))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    static int millis(Duration time) {
        return (int) Math.min(Integer.MAX_VALUE, time.toMillis());
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
