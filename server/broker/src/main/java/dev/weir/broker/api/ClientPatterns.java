package dev.weir.broker.api;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;

/** Regular expressions that clients send, in RE2's syntax. They run on a shard, so each must be cheap. */
public final class ClientPatterns {
    private static final int MAX_LENGTH = 4096;

    /** A counted repeat is compiled by copying, so a short pattern can make a huge program. */
    private static final double MAX_ESTIMATED_SIZE = 500_000;

    /** Matching may take a stack frame for each instruction, and 5,000 of them overflow a default stack. */
    private static final int MAX_PROGRAM_SIZE = 2048;

    /** After a group or an empty quotation, a repeat may multiply another. */
    private static final Pattern REPEAT = Pattern.compile("(\\)|\\\\E|)\\{(?:\\d*,)?(\\d+),?\\}");

    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[msU]*i");

    /** RE2/J 1.8 loops for ever on the case of U+1C80 to U+1C88, also within a range. */
    private static final Pattern MAY_NOT_FOLD = Pattern.compile("[^\\x00-\\x{1C7F}]|\\\\x\\{");

    private ClientPatterns() {}

    /** Throws {@link IllegalArgumentException}, saying what is wrong with it. */
    public static Pattern compile(String regex) {
        if (IGNORES_CASE.matcher(regex).find() && MAY_NOT_FOLD.matcher(regex).find()) {
            throw new IllegalArgumentException(
                    "with (?i), it may hold neither \\x{...} nor a character from U+1C80 on");
        }
        if (regex.length() <= MAX_LENGTH && estimatedSize(regex) <= MAX_ESTIMATED_SIZE) {
            try {
                Pattern pattern = Pattern.compile(regex);
                if (pattern.programSize() <= MAX_PROGRAM_SIZE) {
                    return pattern;
                }
            } catch (PatternSyntaxException e) {
                throw new IllegalArgumentException(e.getDescription(), e);
            }
        }
        throw new IllegalArgumentException("it is too long, or repeats too much");
    }

    private static double estimatedSize(String regex) {
        double nested = 1;
        double longest = 1;
        for (Matcher repeat = REPEAT.matcher(regex); repeat.find(); ) {
            double count = Math.max(1, Double.parseDouble(repeat.group(2)));
            if (repeat.group(1).isEmpty()) {
                longest = Math.max(longest, count);
            } else {
                nested *= count;
            }
        }
        return regex.length() * nested * longest;
    }
}
