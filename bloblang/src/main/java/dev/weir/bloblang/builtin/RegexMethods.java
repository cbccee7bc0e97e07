package dev.weir.bloblang.builtin;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.weir.bloblang.call.Args;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Section;
import dev.weir.bloblang.call.Transform;
import dev.weir.bloblang.value.Limits;
import dev.weir.bloblang.value.Patterns;
import dev.weir.bloblang.value.Utf8;
import dev.weir.bloblang.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;

/** RE2 has Go's syntax, and takes linear time whatever the message holds. */
final class RegexMethods {
    private static final Pattern REFERENCE = Pattern.compile("\\$(?:\\$|(\\w+)|\\{(\\w+)\\})");

    private RegexMethods() {}

    static Section section() {
        Section s = new Section("Regular expressions");
        Param pattern = Param.string("pattern");
        s.add("re_match", "Whether the pattern matches anywhere.", pattern).prepared(matching(Matcher::find));
        s.add(
                        "re_replace_all",
                        "With every match replaced. `$1` and `${name}` stand for groups.",
                        pattern,
                        Param.string("value"))
                .prepared(args -> {
                    Pattern compiled = Patterns.compile(args.string(0));
                    Function<Matcher, String> replacement = replacement(compiled, args.string(1));
                    return value -> StringMethods.like(value, replace(compiled, Values.string(value), replacement));
                });
        s.alias("re_replace", "re_replace_all");
        s.add("re_find_all", "Every match.", pattern).prepared(matching(all(Matcher::group)));
        s.add("re_find_all_submatch", "For every match, it and its groups.", pattern)
                .prepared(matching(all(match -> IntStream.rangeClosed(0, match.groupCount())
                        .mapToObj(index -> group(match, index))
                        .toList())));
        s.add("re_find_object", "The first match and its groups, by name or else by number.", pattern)
                .prepared(matching(match -> match.find() ? groups(match) : Map.of()));
        s.add("re_find_all_object", "The same, for every match.", pattern)
                .prepared(matching(all(RegexMethods::groups)));
        return s;
    }

    private static Function<Args, Transform> matching(Function<Matcher, Object> reader) {
        return args -> {
            Pattern pattern = Patterns.compile(args.string(0));
            return value -> reader.apply(pattern.matcher(Values.string(value)));
        };
    }

    private static Function<Matcher, Object> all(Function<Matcher, Object> reader) {
        return matcher -> {
            List<Object> found = new ArrayList<>();
            forEachMatch(matcher, () -> found.add(reader.apply(matcher)));
            return found;
        };
    }

    private static Object groups(Matcher match) {
        Map<String, String> groups = new HashMap<>();
        Map<String, Integer> named = match.pattern().namedGroups();
        named.forEach((name, index) -> groups.put(name, group(match, index)));
        for (int index = 0; index <= match.groupCount(); index++) {
            if (!named.containsValue(index)) {
                groups.put(Integer.toString(index), group(match, index));
            }
        }
        return groups;
    }

    /** Go ignores an empty match right after another match. */
    private static void forEachMatch(Matcher matcher, Runnable action) {
        int previousEnd = -1;
        while (matcher.find()) {
            if (matcher.end() != previousEnd) {
                action.run();
            }
            previousEnd = matcher.end();
        }
    }

    private static String replace(Pattern pattern, String text, Function<Matcher, String> replacement) {
        Matcher matcher = pattern.matcher(text);
        StringBuilder out = new StringBuilder();
        forEachMatch(matcher, () -> {
            matcher.appendReplacement(out, "");
            out.append(replacement.apply(matcher));
            Limits.checkTextLength(out.length());
        });
        return Utf8.rejoined(matcher.appendTail(out).toString());
    }

    private static Function<Matcher, String> replacement(Pattern pattern, String template) {
        if (!template.contains("$")) {
            return match -> template;
        }
        return match -> replace(REFERENCE, template, reference -> {
            String name = group(reference, 1) + group(reference, 2);
            if (name.isEmpty()) {
                return "$";
            }
            boolean numbered = name.length() < 9 && name.chars().allMatch(Character::isDigit);
            return group(
                    match,
                    numbered ? Integer.parseInt(name) : pattern.namedGroups().getOrDefault(name, -1));
        });
    }

    private static String group(Matcher match, int index) {
        return index < 0 || index > match.groupCount() ? "" : Objects.requireNonNullElse(match.group(index), "");
    }
}
