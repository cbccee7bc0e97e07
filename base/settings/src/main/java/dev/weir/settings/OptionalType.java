package dev.weir.settings;

import java.util.Optional;

final class OptionalType<E> extends ValueType<Optional<E>> {
    private final ValueType<E> present;

    OptionalType(ValueType<E> present) {
        this.present = present;
    }

    @Override
    public String name() {
        return present.name();
    }

    @Override
    public String expectation() {
        return present.expectation();
    }

    @Override
    public String format(Optional<E> value) {
        return value.isPresent() ? present.format(value.get()) : "";
    }

    @Override
    Optional<Optional<E>> parse(String text) {
        if (text.isEmpty()) {
            return Optional.of(Optional.empty());
        }
        Optional<E> value = present.parse(text);
        return value.isPresent() ? Optional.of(value) : Optional.empty();
    }
}
