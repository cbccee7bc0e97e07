package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.BuiltinSection;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MappingLimits;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Quoting;
import dev.weir.bloblang.value.Slices;
import dev.weir.bloblang.value.SlowSteps;
import dev.weir.bloblang.value.Utf8;
import dev.weir.bloblang.value.Values;
import dev.weir.bloblang.value.Weights;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

final class StringMethods {
    private StringMethods() {}

    static BuiltinSection section() {
        BuiltinSection s = new BuiltinSection("Strings");
        Param part = Param.string("value");
        s.add("uppercase", "In upper case.")
                .example("'Nuuk'.uppercase()", "'NUUK'")
                .method((value, args) -> like(value, mapPoints(value, Character::toUpperCase)));
        s.add(
                        "unicode_segments",
                        "Cut into each `grapheme`, `word` or `sentence`. The last two follow Java's rules.",
                        Param.string("segmentation_type"))
                .example("'Go on. Stop.'.unicode_segments('sentence')", "['Go on. ','Stop.']")
                .method((value, args) -> TextSegments.of(Values.string(value), args.string(0)));
        s.add("lowercase", "In lower case.")
                .example("'Nuuk'.lowercase()", "'nuuk'")
                .method((value, args) -> like(value, mapPoints(value, Character::toLowerCase)));
        s.add("capitalize", "With the first letter of each word in title case, and the rest in lower case.")
                .example("'SAN JOSÉ-north'.capitalize()", "'San José-North'")
                .method((value, args) -> like(value, TitleCase.of(Values.string(value))));
        s.add("format", "Fills in Go's `fmt` verbs, such as `%v`, `%05d` and `%.2f`.", Param.variadic("values"))
                .example("'%s: %05.1f'.format(this.id, this.mag)", "'ak1: 002.5'")
                .prepared(args -> value -> Printf.format(Values.string(value), args.array(0)));
        s.add("has_prefix", "Whether it starts with this.", part)
                .example("this.id.has_prefix('ak')", "true")
                .method((value, args) -> octets(value).startsWith(octets(args.get(0))));
        s.add("has_suffix", "Whether it ends with this.", part)
                .example("this.id.has_suffix('ak')", "false")
                .method((value, args) -> octets(value).endsWith(octets(args.get(0))));
        s.add("index_of", "The byte offset of this part, or -1.", part)
                .example("'né-1'.index_of('-')", "3")
                .method((value, args) -> (long) indexOf(octets(value), octets(args.get(0))));
        s.add(
                        "trim",
                        "Without white space, or these characters, at either end.",
                        Param.string("cutset").optional())
                .example("[' a '.trim(), '--a-'.trim('-')]", "['a','a']")
                .method((value, args) -> like(value, trim(Values.string(value), args.has(0) ? args.string(0) : null)));
        s.add("replace_all", "With every `old` replaced.", Param.string("old"), Param.string("new"))
                .example("'a-b-c'.replace_all('-', '+')", "'a+b+c'")
                .method((value, args) -> replace(value, args.get(0), args.get(1)));
        s.alias("replace", "replace_all");
        s.add("replace_all_many", "With each of `[old, new, ...]` replaced in turn.", Param.array("values"))
                .example("'<b>'.replace_all_many(['<', '(', '>', ')'])", "'(b)'")
                .method((value, args) -> replaceMany(value, args.array(0)));
        s.alias("replace_many", "replace_all_many");
        s.add("trim_prefix", "Without this at its start.", Param.string("prefix"))
                .example("this.id.trim_prefix('ak')", "'1'")
                .method((value, args) -> {
                    String text = octets(value);
                    String prefix = octets(args.get(0));
                    return text.startsWith(prefix) ? fromOctets(value, text.substring(prefix.length())) : value;
                });
        s.add("trim_suffix", "Without this at its end.", Param.string("suffix"))
                .example("'a.csv'.trim_suffix('.csv')", "'a'")
                .method((value, args) -> {
                    String text = octets(value);
                    String suffix = octets(args.get(0));
                    return text.endsWith(suffix)
                            ? fromOctets(value, text.substring(0, text.length() - suffix.length()))
                            : value;
                });
        s.add("repeat", "This many times over.", Param.integer("count"))
                .example("'ab'.repeat(3)", "'ababab'")
                .method((value, args) -> fromOctets(value, repeat(octets(value), args.integer(0))));
        s.add("reverse", "The characters, bytes or elements backwards.")
                .example("'née'.reverse()", "'eén'")
                .method((value, args) -> value instanceof String text
                        ? Utf8.rejoined(new StringBuilder(text).reverse().toString())
                        : Slices.slice(value, null, null, -1));
        s.add("quote", "As a Go string literal.")
                .example("'ak'.quote()", "'\\'ak\\''")
                .method((value, args) -> Quoting.quote(Values.string(value)));
        s.add("unquote", "The text of a Go string literal.")
                .example("'`ak`'.unquote()", "'ak'")
                .method((value, args) -> Quoting.unquote(Values.string(value)));
        s.add("filepath_join", "The strings of an array as one clean path.")
                .example("['/data/', 'old/..', 'a.csv'].filepath_join()", "'/data/a.csv'")
                .method((value, args) -> joinPath(Values.array(value)));
        s.add("filepath_split", "The directory, with its slash, and the file name.")
                .example("'/data/a.csv'.filepath_split()", "['/data/','a.csv']")
                .method((value, args) -> {
                    String path = Values.string(value);
                    int name = path.lastIndexOf('/') + 1;
                    return List.of(path.substring(0, name), path.substring(name));
                });
        return s;
    }

    /** One character to a byte, so that string operations count as Go does and leave binary data whole. */
    static String octets(@Nullable Object value) {
        return new String(Values.bytes(value), StandardCharsets.ISO_8859_1);
    }

    static Object fromOctets(@Nullable Object original, String octets) {
        byte[] bytes = octets.getBytes(StandardCharsets.ISO_8859_1);
        return original instanceof byte[] ? bytes : octets.isEmpty() ? "" : Utf8.decode(bytes);
    }

    static int indexOf(String text, String part) {
        SlowSteps.beforeSearch(text, part);
        return text.indexOf(part);
    }

    /** Methods give bytes for bytes. */
    static Object like(@Nullable Object original, String text) {
        return original instanceof byte[] ? Utf8.encode(text) : text;
    }

    private static Object replace(@Nullable Object value, @Nullable Object old, @Nullable Object replacement) {
        // An empty part stands between characters, and must not come between the bytes of one.
        boolean whole = octets(old).isEmpty();
        String text = whole ? Values.string(value) : octets(value);
        String part = octets(old);
        String other = whole ? Values.string(replacement) : octets(replacement);
        SlowSteps.beforeSearch(text, part);
        double matches = part.isEmpty()
                ? text.length() + 1
                : (double) (text.length() - text.replace(part, "").length()) / part.length();
        MappingLimits.checkTextLength(text.length() + matches * (other.length() - part.length()));
        if (!whole) {
            return fromOctets(value, text.replace(part, other));
        }
        StringBuilder out = new StringBuilder(other);
        text.codePoints().forEach(point -> out.appendCodePoint(point).append(other));
        return like(value, Utf8.rejoined(out.toString()));
    }

    private static @Nullable Object replaceMany(@Nullable Object value, List<@Nullable Object> pairs) {
        if (pairs.size() % 2 != 0) {
            throw new EvaluationFailure("each value to replace needs a replacement");
        }
        Object result = value;
        for (int i = 0; i < pairs.size(); i += 2) {
            result = replace(result, pairs.get(i), pairs.get(i + 1));
        }
        return result;
    }

    private static String repeat(String text, long count) {

        MappingLimits.checkTextLength((double) text.length() * count);
        return text.isEmpty() || count < 0 ? "" : text.repeat((int) count);
    }

    private static String joinPath(List<@Nullable Object> parts) {
        MappingLimits.checkTextLength(
                parts.stream().mapToDouble(part -> Weights.shallow(part)).sum());
        String joined = parts.stream()
                .map(Values::string)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("/"));
        boolean rooted = joined.startsWith("/");
        MemoryBudget.current()
                .require((double) Weights.TEXT
                        * joined.chars().filter(next -> next == '/').count());
        Deque<String> kept = new ArrayDeque<>();
        for (String segment : joined.split("/", -1)) {
            if (segment.equals("..") && !kept.isEmpty() && !kept.getLast().equals("..")) {
                kept.removeLast();
            } else if (!segment.isEmpty() && !segment.equals(".") && !(rooted && segment.equals(".."))) {
                kept.add(segment);
            }
        }
        String clean = (rooted ? "/" : "") + String.join("/", kept);
        return clean.isEmpty() && !joined.isEmpty() ? "." : clean;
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

    private static String trim(String text, @Nullable String cutset) {
        IntPredicate cut = point -> cutset == null
                ? (point >= '\t' && point <= '\r') || point == 0x85 || Character.isSpaceChar(point)
                : isAmong(cutset, point);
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

    private static boolean isAmong(String characters, int point) {
        SlowSteps.checkTime();
        return characters.codePoints().anyMatch(member -> member == point);
    }
}
