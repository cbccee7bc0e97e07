package dev.weir.broker.group.consumer;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import java.util.List;

/** Subscriptions by regular expression, in RE2's syntax, which matches in linear time. */
final class TopicPatterns {
    /** A counted repeat is compiled by copying, so a short pattern can make a huge program. */
    private static final double MAX_PROGRAM_SIZE = 500_000;

    private static final Pattern REPEAT = Pattern.compile("(\\)?)\\{(?:\\d*,)?(\\d+),?\\}");

    private TopicPatterns() {}

    /** Throws {@link IllegalArgumentException}, saying what is wrong with it. */
    static Pattern compile(String regex) {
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
        if (regex.length() > 4096 || regex.length() * nested * longest > MAX_PROGRAM_SIZE) {
            throw new IllegalArgumentException("it is too long, or repeats too much");
        }
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(e.getDescription(), e);
        }
    }

    static List<Topic> matching(String regex, Catalog catalog) {
        Pattern pattern = compile(regex);
        return catalog.topics().stream()
                .filter(topic -> pattern.matches(topic.name()))
                .toList();
    }
}
