package dev.weir.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The values that a setting may take, and their form as text. */
public abstract class ValueType<T> {
    ValueType() {}

    public static ValueType<Integer> integer(int min) {
        return integer(min, Integer.MAX_VALUE);
    }

    public static ValueType<Integer> integer(int min, int max) {
        return new NumberType.OfInt(min, max);
    }

    public static ValueType<Long> longInteger(long min) {
        return longInteger(min, Long.MAX_VALUE);
    }

    public static ValueType<Long> longInteger(long min, long max) {
        return new NumberType.OfLong(min, max);
    }

    public static ValueType<Double> decimal(double min, double max) {
        return new NumberType.OfDouble(min, max);
    }

    public static ValueType<Boolean> bool() {
        return new ChoiceType<>("boolean", List.of("true", "false"), List.of(true, false));
    }

    public static ValueType<String> string() {
        return new StringType();
    }

    /** One of the enum's constants, spelled in lower case. */
    public static <E extends Enum<E>> ValueType<E> choice(Class<E> choices) {
        List<E> constants = List.of(choices.getEnumConstants());
        List<String> words = new ArrayList<>();
        for (E constant : constants) {
            words.add(constant.name().toLowerCase(Locale.ROOT));
        }
        return new ChoiceType<>("string", words, constants);
    }

    /** One of these words. Input may differ in case; the value is the word as given here. */
    public static ValueType<String> oneOf(String... words) {
        return new ChoiceType<>("string", List.of(words), List.of(words));
    }

    /** Elements separated by commas. Empty text is the empty list. */
    public static <E> ValueType<List<E>> list(ValueType<E> element) {
        return new ListType<>(element);
    }

    /** Empty text stands for no value. */
    public static <E> ValueType<Optional<E>> optional(ValueType<E> present) {
        return new OptionalType<>(present);
    }

    /** One of {@code int}, {@code long}, {@code double}, {@code boolean}, {@code string} and {@code list}. */
    public abstract String name();

    /** Completes the phrase "expected ...". */
    public abstract String expectation();

    /** The inverse of parsing. */
    public abstract String format(T value);

    /** Empty if the text, already stripped of blanks, is not a value of this type. */
    abstract Optional<T> parse(String text);
}
