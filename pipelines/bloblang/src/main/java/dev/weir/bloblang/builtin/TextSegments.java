package dev.weir.bloblang.builtin;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Weights;
import java.text.BreakIterator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The method {@code unicode_segments}. */
final class TextSegments {
    /** Java 17's iterator for characters parts emoji that are joined, and its patterns do not. */
    private static final Pattern GRAPHEME = Pattern.compile("\\X");

    private TextSegments() {}

    static List<String> of(String text, String kind) {
        List<String> segments = new ArrayList<>();
        if (kind.equals("grapheme")) {
            GRAPHEME.matcher(text).results().forEach(found -> add(segments, found.group()));
            return segments;
        }
        BreakIterator ends = switch (kind) {
            case "word" -> BreakIterator.getWordInstance(Locale.ROOT);
            case "sentence" -> BreakIterator.getSentenceInstance(Locale.ROOT);
            default -> throw new EvaluationFailure("the type must be grapheme, word or sentence");
        };
        ends.setText(text);
        for (int start = ends.first(), end = ends.next(); end != BreakIterator.DONE; start = end, end = ends.next()) {
            add(segments, text.substring(start, end));
        }
        return segments;
    }

    private static void add(List<String> segments, String segment) {
        MemoryBudget.current().charge(Weights.ELEMENT);
        segments.add(MemoryBudget.current().charged(segment));
    }
}
