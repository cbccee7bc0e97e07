package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.Transform;
import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Slices;
import dev.weir.bloblang.value.SlowSteps;
import dev.weir.bloblang.value.Values;
import dev.weir.bloblang.value.Weights;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts strings, bytes and arrays into parts. Empty parts are kept. */
final class Splitting {
    private final MemoryBudget budget = MemoryBudget.current();
    private final List<@Nullable Object> parts = new ArrayList<>();
    private final boolean emptyAsNull;

    private Splitting(boolean emptyAsNull) {
        this.emptyAsNull = emptyAsNull;
    }

    /** An empty delimiter gives the characters. */
    static Object at(@Nullable Object value, @Nullable Object delimiter, boolean emptyAsNull) {
        if (value instanceof List) {
            return where(value, element -> Comparison.equal(delimiter, element));
        }
        Splitting splitting = new Splitting(emptyAsNull);
        String mark = StringMethods.octets(delimiter);
        if (mark.isEmpty()) {
            Values.string(value)
                    .codePoints()
                    .forEach(point -> splitting.add(StringMethods.like(value, Character.toString(point)), false));
            return splitting.parts;
        }
        String text = StringMethods.octets(value);
        SlowSteps.beforeSearch(text, mark);
        int from = 0;
        for (int to = text.indexOf(mark); to >= 0; to = text.indexOf(mark, from)) {
            splitting.add(StringMethods.fromOctets(value, text.substring(from, to)), from == to);
            from = to + mark.length();
        }
        splitting.add(StringMethods.fromOctets(value, text.substring(from)), from == text.length());
        return splitting.parts;
    }

    /** The query is given each character of a string, each byte as a number, or each element. */
    static Object where(@Nullable Object value, Transform isDelimiter) {
        Splitting splitting = new Splitting(false);
        int length = value instanceof String text ? text.length() : Slices.length(value);
        int from = 0;
        for (int at = 0; at < length; ) {
            Object item =
                    value instanceof String text ? Character.toString(text.codePointAt(at)) : Slices.element(value, at);
            int next = at + (value instanceof String && item instanceof String character ? character.length() : 1);
            if (isDelimiter.apply(item) instanceof Boolean found && found) {
                splitting.add(part(value, from, at), false);
                from = next;
            }
            at = next;
        }
        splitting.add(part(value, from, length), false);
        return splitting.parts;
    }

    private static Object part(@Nullable Object value, int from, int to) {
        return value instanceof String text ? text.substring(from, to) : Slices.slice(value, (long) from, (long) to, 1);
    }

    private void add(Object part, boolean isEmpty) {
        budget.charge(Weights.ELEMENT + Weights.shallow(part));
        parts.add(isEmpty && emptyAsNull ? null : part);
    }
}
