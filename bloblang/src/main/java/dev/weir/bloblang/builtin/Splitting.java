package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.Transform;
import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts strings, bytes and arrays into parts. */
final class Splitting {
    private Splitting() {}

    /** Empty parts are kept. An empty delimiter gives the characters. */
    static Object at(@Nullable Object value, @Nullable Object delimiter) {
        if (value instanceof List) {
            return parts(Values.array(value), element -> Comparison.equal(element, delimiter));
        }
        String mark = StringMethods.octets(delimiter);
        if (mark.isEmpty()) {
            return characters(value).stream()
                    .map(part -> StringMethods.like(value, part))
                    .toList();
        }
        String text = StringMethods.octets(value);
        List<Object> parts = new ArrayList<>();
        int from = 0;
        for (int to = text.indexOf(mark); to >= 0; to = text.indexOf(mark, from)) {
            parts.add(StringMethods.fromOctets(value, text.substring(from, to)));
            from = to + mark.length();
        }
        parts.add(StringMethods.fromOctets(value, text.substring(from)));
        return parts;
    }

    /** Empty parts are left out. */
    static Object where(@Nullable Object value, Transform isDelimiter) {
        if (value instanceof List) {
            return parts(Values.array(value), isDelimiter).stream()
                    .filter(part -> !part.isEmpty())
                    .toList();
        }
        return parts(characters(value), isDelimiter).stream()
                .filter(part -> !part.isEmpty())
                .map(part -> StringMethods.like(value, String.join("", part)))
                .toList();
    }

    private static List<String> characters(@Nullable Object value) {
        return Values.string(value).codePoints().mapToObj(Character::toString).toList();
    }

    private static <T extends @Nullable Object> List<List<T>> parts(List<T> elements, Transform isDelimiter) {
        List<List<T>> parts = new ArrayList<>();
        int from = 0;
        for (int i = 0; i <= elements.size(); i++) {
            if (i == elements.size() || isDelimiter.test(elements.get(i))) {
                parts.add(new ArrayList<>(elements.subList(from, i)));
                from = i + 1;
            }
        }
        return parts;
    }
}
