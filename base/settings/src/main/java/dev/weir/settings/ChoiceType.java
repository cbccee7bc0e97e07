package dev.weir.settings;

import java.util.List;
import java.util.Optional;

/** A fixed set of words, each standing for the value at the same position. */
final class ChoiceType<T> extends ValueType<T> {
    private final String name;
    private final List<String> words;
    private final List<T> values;

    ChoiceType(String name, List<String> words, List<T> values) {
        this.name = name;
        this.words = List.copyOf(words);
        this.values = List.copyOf(values);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String expectation() {
        int last = words.size() - 1;
        return last == 0 ? words.get(0) : String.join(", ", words.subList(0, last)) + " or " + words.get(last);
    }

    @Override
    public String format(T value) {
        int position = values.indexOf(value);
        return position < 0 ? value.toString() : words.get(position);
    }

    @Override
    Optional<T> parse(String text) {
        for (int i = 0; i < words.size(); i++) {
            if (words.get(i).equalsIgnoreCase(text)) {
                return Optional.of(values.get(i));
            }
        }
        return Optional.empty();
    }
}
