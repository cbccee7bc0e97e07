package dev.weir.bloblang;

import dev.weir.bloblang.value.SlowSteps;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Java's own matcher, which finds groups many times as fast as RE2/J does. It is used only where the two agree: for plain
 * syntax, on a line of ASCII, and for a number of steps that keeps the time linear.
 */
final class BacktrackingMatcher {
    private static final int STEPS_PER_CHAR = 100;

    /** Literals, classes with no class within, escapes that mean the same to both, and groups without flags. */
    private static final Pattern PLAIN = Pattern.compile(
            "(?:%1$s|\\[\\^?+(?:%1$s|[ -Z^-~&&[^&]]|&(?!&))++]|\\(\\?:|\\(\\?P<\\w+>|\\((?!\\?)|\\{\\d+,?\\d*}|[ -~&&[^\\\\\\[({]])*+"
                    .formatted("\\\\[dDsSwWb\\p{Punct} ]"));

    /** An atom or a mark of a group, and any repeat after it. */
    private static final Pattern TOKEN =
            Pattern.compile("(\\\\.|\\[(?:\\\\.|[^]])*+]|\\(\\?P<\\w+>|\\(\\?:|.)((?:[*+?]|\\{[\\d,]+})*+)");

    private static final Set<String> ASSERTIONS = Set.of("^", "$", "\\b");

    private final Pattern pattern;

    private BacktrackingMatcher(Pattern pattern) {
        this.pattern = pattern;
    }

    /** Empty if the source, which RE2/J has accepted, is not plain. Groups keep their numbers. */
    static Optional<BacktrackingMatcher> of(String source) {
        if (!PLAIN.matcher(source).matches() || repeatsInDoubt(source)) {
            return Optional.empty();
        }
        try {
            return Optional.of(new BacktrackingMatcher(Pattern.compile(
                    TOKEN.matcher(source).replaceAll(token -> token.group().startsWith("(?P") ? "(" : "$0"))));
        } catch (PatternSyntaxException notInJava) {
            return Optional.empty();
        }
    }

    /** The two differ in how often a group repeats that can match nothing, and in what a group within a repeated one keeps. */
    private static boolean repeatsInDoubt(String source) {
        Deque<OpenGroup> enclosing = new ArrayDeque<>();
        OpenGroup group = new OpenGroup();
        for (Matcher token = TOKEN.matcher(source); token.find(); ) {
            String atom = token.group(1);
            String repeat = token.group(2);
            boolean isOptional = repeat.startsWith("*") || repeat.startsWith("?") || repeat.startsWith("{0");
            if (atom.startsWith("(")) {
                enclosing.push(group);
                group = new OpenGroup();
                group.hasName = atom.startsWith("(?P");
            } else if (atom.equals("|")) {
                group.earlierMayBeEmpty |= group.mayBeEmpty;
                group.mayBeEmpty = true;
            } else if (atom.equals(")")) {
                boolean mayBeEmpty = group.mayBeEmpty || group.earlierMayBeEmpty;
                if ((mayBeEmpty || group.hasName) && !repeat.isEmpty() && !repeat.startsWith("?")) {
                    return true;
                }
                enclosing.element().hasName |= group.hasName;
                group = enclosing.pop();
                group.mayBeEmpty &= mayBeEmpty || isOptional;
            } else {
                group.mayBeEmpty &= isOptional || ASSERTIONS.contains(atom);
            }
        }
        return false;
    }

    private static final class OpenGroup {
        boolean hasName;

        /** Its current alternative, so far. */
        boolean mayBeEmpty = true;

        boolean earlierMayBeEmpty;
    }

    /** The groups of the first match by their numbers, or what the other matcher says where this one cannot. */
    Optional<IntFunction<@Nullable String>> find(
            String text, Function<String, Optional<IntFunction<@Nullable String>>> other) {
        for (int i = 0; i < text.length(); i++) {
            if ((text.charAt(i) < ' ' && text.charAt(i) != '\t') || text.charAt(i) > '~') {
                return other.apply(text);
            }
        }
        try {
            long steps = STEPS_PER_CHAR * (text.length() + 10L);
            Matcher matcher = pattern.matcher(SlowSteps.watched(text, steps + 1, () -> {
                throw new OutOfSteps();
            }));
            return matcher.find() ? Optional.of(matcher::group) : Optional.empty();
        } catch (OutOfSteps | StackOverflowError tooMuch) {
            return other.apply(text);
        }
    }

    private static final class OutOfSteps extends RuntimeException {
        private static final long serialVersionUID = 1;

        OutOfSteps() {
            super(null, null, false, false);
        }
    }
}
