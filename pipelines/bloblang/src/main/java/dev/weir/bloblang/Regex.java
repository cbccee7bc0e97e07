package dev.weir.bloblang;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.Patterns;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A regular expression as Bloblang has them: in Go's syntax, and matched in linear time. */
public final class Regex {
    private record Groups(List<Map.Entry<String, Integer>> names, Optional<BacktrackingMatcher> quick) {}

    private final Pattern pattern;
    private volatile @Nullable Groups groups;

    private Regex(Pattern pattern) {
        this.pattern = pattern;
    }

    /** Throws {@link BloblangException} if it is malformed, or repeats so much that it could exhaust memory. */
    public static Regex compile(String source) {
        try {
            return new Regex(Patterns.compile(source));
        } catch (EvaluationFailure failure) {
            throw BloblangException.of(failure);
        }
    }

    /** Whether it matches anywhere in the text. */
    public boolean isFoundIn(String text) {
        return matching(() -> pattern.matcher(text).find());
    }

    /** Where its matches begin. */
    public List<Integer> startsIn(String text) {
        return matching(() -> {
            List<Integer> starts = new ArrayList<>();
            for (Matcher matcher = pattern.matcher(text); matcher.find(); ) {
                starts.add(matcher.start());
            }
            return starts;
        });
    }

    /** What each named group has taken in the first match, by name in the order of the pattern. Empty if there is no match. */
    public Optional<Map<String, String>> namedGroupsIn(String text) {
        Groups known = groups;
        if (known == null) {
            known = new Groups(
                    pattern.namedGroups().entrySet().stream()
                            .sorted(Map.Entry.comparingByValue())
                            .toList(),
                    BacktrackingMatcher.of(pattern.pattern()));
            groups = known;
        }
        List<Map.Entry<String, Integer>> names = known.names();
        return known.quick()
                .map(quick -> quick.find(text, this::find))
                .orElseGet(() -> find(text))
                .map(byNumber -> {
                    Map<String, String> byName = new LinkedHashMap<>();
                    names.forEach(
                            name -> byName.put(name.getKey(), requireNonNullElse(byNumber.apply(name.getValue()), "")));
                    return byName;
                });
    }

    private Optional<IntFunction<@Nullable String>> find(String text) {
        Matcher matcher = pattern.matcher(text);
        return matching(matcher::find)
                ? Optional.of(number -> matching(() -> Optional.ofNullable(matcher.group(number)))
                        .orElse(null))
                : Optional.empty();
    }

    private static <T> T matching(Supplier<T> work) {
        try {
            return work.get();
        } catch (StackOverflowError e) {
            // The matcher takes a frame for each optional part in a row.
            throw BloblangException.of(new EvaluationFailure("the pattern has too many optional parts"));
        }
    }

    @Override
    public String toString() {
        return pattern.pattern();
    }
}
