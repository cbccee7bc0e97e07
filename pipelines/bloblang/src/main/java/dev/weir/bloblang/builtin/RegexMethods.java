package dev.weir.bloblang.builtin;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.weir.bloblang.call.BuiltinSection;
import dev.weir.bloblang.call.CallArguments;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Transform;
import dev.weir.bloblang.value.MappingLimits;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Patterns;
import dev.weir.bloblang.value.SlowSteps;
import dev.weir.bloblang.value.Utf8;
import dev.weir.bloblang.value.Values;
import dev.weir.bloblang.value.Weights;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** RE2 has Go's syntax, and takes linear time whatever the message holds. */
final class RegexMethods {
    private static final Pattern REFERENCE = Pattern.compile("\\$(?:\\$|(\\w+)|\\{(\\w+)\\})");

    private RegexMethods() {}

    static BuiltinSection section() {
        BuiltinSection s = new BuiltinSection("Regular expressions");
        Param pattern = Param.string("pattern");
        s.add("re_match", "Whether the pattern matches anywhere.", pattern)
                .example("this.id.re_match('^[a-z]+[0-9]$')", "true")
                .prepared(matching((match, value) -> match.find()));
        s.add(
                        "re_replace_all",
                        "With every match replaced. `$1` and `${name}` stand for groups.",
                        pattern,
                        Param.string("value"))
                .example("this.id.re_replace_all('([a-z]+)([0-9])', '$2-$1')", "'1-ak'")
                .prepared(args -> {
                    Pattern compiled = Patterns.compile(args.string(0));
                    Function<Matcher, String> replacement = replacement(compiled, args.string(1));
                    return value -> replace(compiled, Values.string(value), replacement);
                });
        s.alias("re_replace", "re_replace_all");
        s.add("re_find_all", "Every match.", pattern)
                .example("'m2 m35'.re_find_all('[0-9]+')", "['2','35']")
                .prepared(matching(all((match, value) -> match.group())));
        s.add("re_find_all_submatch", "For every match, it and its groups.", pattern)
                .example("'m2 k3'.re_find_all_submatch('([a-z])[0-9]')", "[['m2','m'],['k3','k']]")
                .prepared(matching(all((match, value) -> IntStream.rangeClosed(0, match.groupCount())
                        .mapToObj(index -> group(match, index))
                        .toList())));
        s.add("re_find_object", "The first match and its groups, by name or else by number.", pattern)
                .example("this.id.re_find_object('(?P<net>[a-z]+)')", "{'0':'ak','net':'ak'}")
                .prepared(matching((match, value) -> match.find() ? groups(match, value) : Map.of()));
        s.add("re_find_all_object", "The same, for every match.", pattern)
                .example("'m2 k3'.re_find_all_object('(?P<n>[0-9])')", "[{'0':'2','n':'2'},{'0':'3','n':'3'}]")
                .prepared(matching(all(RegexMethods::groups)));
        return s;
    }

    /** Makes a result of a matcher, and of the string or bytes that it runs on. */
    private interface Reader {
        Object read(Matcher match, @Nullable Object value);
    }

    private static Function<CallArguments, Transform> matching(Reader reader) {
        return args -> {
            Pattern pattern = Patterns.compile(args.string(0));
            return value -> reader.read(pattern.matcher(SlowSteps.watched(Values.string(value))), value);
        };
    }

    private static Reader all(Reader reader) {
        return (matcher, value) -> {
            MemoryBudget budget = MemoryBudget.current();
            List<Object> found = new ArrayList<>();
            forEachMatch(matcher, () -> {
                Object match = reader.read(matcher, value);
                budget.charge(Weights.ELEMENT + Weights.deep(match, MemoryBudget.LIMIT));
                found.add(match);
            });
            return found;
        };
    }

    /** As in Benthos, the groups of bytes are bytes. */
    private static Object groups(Matcher match, @Nullable Object value) {
        Map<String, Object> groups = new HashMap<>();
        Map<String, Integer> named = match.pattern().namedGroups();
        named.forEach((name, index) -> groups.put(name, StringMethods.like(value, group(match, index))));
        for (int index = 0; index <= match.groupCount(); index++) {
            if (!named.containsValue(index)) {
                groups.put(Integer.toString(index), StringMethods.like(value, group(match, index)));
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
        Matcher matcher = pattern.matcher(SlowSteps.watched(text));
        StringBuilder out = new StringBuilder();
        forEachMatch(matcher, () -> {
            matcher.appendReplacement(out, "");
            out.append(replacement.apply(matcher));
            MappingLimits.checkTextLength(out.length());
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
        if (index < 0 || index > match.groupCount() || match.start(index) < 0) {
            return "";
        }
        // Nested groups each copy the text.
        MemoryBudget.current().require((double) (match.end(index) - match.start(index)) * match.groupCount());
        return match.group(index);
    }
}
