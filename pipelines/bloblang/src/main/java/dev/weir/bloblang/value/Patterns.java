package dev.weir.bloblang.value;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Compiles regular expressions, which may come from a message, once it is clear that they are safe to compile. */
public final class Patterns {
    /** A counted repeat is compiled by copying, so a short pattern can make a huge program. */
    private static final double MAX_SIZE = 100_000;

    private static final int MAX_NESTING = 200;
    /** A quotation, an escape, a class, a counted repeat with its upper bound, or any one character. */
    private static final Pattern TOKEN = Pattern.compile("(?s)\\\\Q.*?(?:\\\\E|$)|\\\\[pPx]\\{[^}]*\\}?|\\\\."
            + "|\\[\\^?\\]?(?:\\[:\\^?[a-z]+:\\]|\\\\.|[^\\]\\\\])*\\]?|\\(\\?[imsU-]*\\)|\\{(?:\\d+,)?(\\d+),?\\}|.");

    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[msU]*i");
    /** RE2/J 1.8 loops for ever on the case of U+1C80 to U+1C88, also within a range. */
    private static final Pattern MAY_NOT_FOLD = Pattern.compile(
            "[\\x{1C80}-\\x{1C88}]|[\\x00-\\x{1C88}]-\\\\?[^\\x00-\\x{1C7F}]|\\\\x\\{0*1[cC]8|-\\\\x\\{0*[1-9a-fA-F]\\w{3}");

    private Patterns() {}

    public static Pattern compile(String regex) {
        if (regex.length() > MAX_SIZE || sizeOf(regex) > MAX_SIZE) {
            throw new EvaluationFailure("the pattern is too long, or repeats too much");
        }
        if (IGNORES_CASE.matcher(regex).find() && MAY_NOT_FOLD.matcher(regex).find()) {
            throw new EvaluationFailure(
                    "with (?i), a pattern cannot hold U+1C80 to U+1C88, or a range that may reach them");
        }
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new EvaluationFailure(String.valueOf(e.getMessage()));
        } catch (StackOverflowError e) {
            // The compiler takes two frames for each count of a repeat.
            throw new EvaluationFailure("the pattern repeats too much");
        }
    }

    /** Roughly how many instructions it compiles to. */
    private static double sizeOf(String regex) {
        Deque<Double> enclosing = new ArrayDeque<>();
        double size = 0;
        double lastAtom = 0;
        for (Matcher token = TOKEN.matcher(regex); token.find() && size <= MAX_SIZE; ) {
            String text = token.group();
            if (text.equals("(")) {
                if (enclosing.size() == MAX_NESTING) {
                    throw new EvaluationFailure("the pattern is nested more than " + MAX_NESTING + " deep");
                }
                enclosing.push(size);
                lastAtom = 0;
            } else if (text.equals(")") && !enclosing.isEmpty()) {
                size++;
                lastAtom = size - enclosing.pop();
            } else if (token.group(1) != null) {
                double copies = Math.max(1, Double.parseDouble(token.group(1)));
                size += lastAtom * (copies - 1);
                lastAtom *= copies;
            } else {
                // After what matches nothing by itself, a repeat still applies to the atom before.
                boolean isEmpty = text.startsWith("(?") || text.equals("\\Q\\E") || "*+?".contains(text);
                lastAtom = isEmpty ? lastAtom + 1 : 1;
                size += text.startsWith("\\Q") ? text.length() : 1;
            }
        }
        return size;
    }
}
