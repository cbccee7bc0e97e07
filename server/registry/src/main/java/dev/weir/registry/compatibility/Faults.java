package dev.weir.registry.compatibility;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The first few faults of a comparison. */
final class Faults {
    static final int MAX_REPORTED = 10;

    private final List<String> found = new ArrayList<>(0);

    void addIf(boolean isFault, Supplier<String> words) {
        if (isFault && found.size() < MAX_REPORTED) {
            found.add(words.get());
        }
    }

    void addAll(List<String> others, UnaryOperator<String> placed) {
        others.forEach(fault -> addIf(true, () -> placed.apply(fault)));
    }

    List<String> list() {
        return found;
    }
}
