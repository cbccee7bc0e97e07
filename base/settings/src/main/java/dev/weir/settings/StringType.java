package dev.weir.settings;

import java.util.Optional;

final class StringType extends ValueType<String> {
    @Override
    public String name() {
        return "string";
    }

    @Override
    public String expectation() {
        return "any text";
    }

    @Override
    public String format(String value) {
        return value;
    }

    @Override
    Optional<String> parse(String text) {
        return Optional.of(text);
    }
}
