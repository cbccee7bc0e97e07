package dev.weir.bloblang.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Section;
import dev.weir.bloblang.value.Values;
import java.nio.charset.StandardCharsets;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

final class StringMethods {
    private StringMethods() {}

    static Section section() {
        Section s = new Section("Strings");
        Param part = Param.string("value");
        s.add("uppercase", "In upper case.")
                .method((value, args) -> like(value, mapPoints(value, Character::toUpperCase)));
        s.add("lowercase", "In lower case.")
                .method((value, args) -> like(value, mapPoints(value, Character::toLowerCase)));
        s.add("capitalize", "With the first letter of each word in title case.")
                .method((value, args) -> like(value, capitalize(Values.string(value))));
        s.add("format", "Fills in Go's `fmt` verbs, such as `%v`, `%05d` and `%.2f`.", Param.variadic("values"))
                .prepared(args -> value -> Printf.format(Values.string(value), args.array(0)));
        s.add("has_prefix", "Whether it starts with this.", part)
                .method((value, args) -> octets(value).startsWith(octets(args.get(0))));
        s.add("has_suffix", "Whether it ends with this.", part)
                .method((value, args) -> octets(value).endsWith(octets(args.get(0))));
        s.add("index_of", "The byte offset of this part, or -1.", part)
                .method((value, args) -> (long) octets(value).indexOf(octets(args.get(0))));
        s.add(
                        "trim",
                        "Without white space, or these characters, at either end.",
                        Param.string("cutset").optional())
                .method((value, args) -> like(value, trim(Values.string(value), args.has(0) ? args.string(0) : null)));
        s.add("replace_all", "With every `old` replaced.", Param.string("old"), Param.string("new"))
                .method((value, args) ->
                        fromOctets(value, octets(value).replace(octets(args.get(0)), octets(args.get(1)))));
        s.alias("replace", "replace_all");
        return s;
    }

    /** One character to a byte, so that string operations count as Go does and leave binary data whole. */
    static String octets(@Nullable Object value) {
        return new String(Values.bytes(value), StandardCharsets.ISO_8859_1);
    }

    static Object fromOctets(@Nullable Object original, String octets) {
        byte[] bytes = octets.getBytes(StandardCharsets.ISO_8859_1);
        return original instanceof byte[] ? bytes : new String(bytes, UTF_8);
    }

    /** Methods give bytes for bytes. */
    static Object like(@Nullable Object original, String text) {
        return original instanceof byte[] ? text.getBytes(UTF_8) : text;
    }

    /** Go changes case a character at a time, so that, unlike in Java, a sharp s stays one letter. */
    private static String mapPoints(@Nullable Object value, IntUnaryOperator change) {
        String text = Values.string(value);
        StringBuilder out = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            out.appendCodePoint(change.applyAsInt(text.codePointAt(i)));
        }
        return out.toString();
    }

    private static String capitalize(String text) {
        StringBuilder out = new StringBuilder(text.length());
        boolean inWord = false;
        for (int point : text.codePoints().toArray()) {
            out.appendCodePoint(inWord ? point : Character.toTitleCase(point));
            inWord =
                    Character.isLetterOrDigit(point) || point == '_' || (point > 0x7f && !Character.isSpaceChar(point));
        }
        return out.toString();
    }

    private static String trim(String text, @Nullable String cutset) {
        IntPredicate cut = point -> cutset == null
                ? Character.isWhitespace(point) || Character.isSpaceChar(point)
                : cutset.indexOf(point) >= 0;
        int from = 0;
        int to = text.length();
        while (from < to && cut.test(text.codePointAt(from))) {
            from = text.offsetByCodePoints(from, 1);
        }
        while (from < to && cut.test(text.codePointBefore(to))) {
            to = text.offsetByCodePoints(to, -1);
        }
        return text.substring(from, to);
    }
}
