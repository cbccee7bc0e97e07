package dev.weir.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

final class ListType<E> extends ValueType<List<E>> {
    private final ValueType<E> element;

    ListType(ValueType<E> element) {
        this.element = element;
    }

    @Override
    public String name() {
        return "list";
    }

    @Override
    public String expectation() {
        return "a comma-separated list of " + element.expectation();
    }

    @Override
    public String format(List<E> values) {
        StringJoiner text = new StringJoiner(",");
        for (E value : values) {
            text.add(element.format(value));
        }
        return text.toString();
    }

    @Override
    Optional<List<E>> parse(String text) {
        if (text.isEmpty()) {
            return Optional.of(List.of());
        }
        List<E> values = new ArrayList<>();
        for (String part : text.split(",", -1)) {
            Optional<E> value = element.parse(part.strip());
            if (value.isEmpty()) {
                return Optional.empty();
            }
            values.add(value.get());
        }
        return Optional.of(List.copyOf(values));
    }
}
