package dev.weir.bloblang.builtin;

import java.util.Locale;

/** Title case by Unicode's word boundaries, as Go has it: "o'neil" and "a.b" are one word, and "a-b" is two. */
final class TitleCase {
    /** One of these may stand inside a word, but two in a row end it. */
    private static final String INSIDE_WORDS =
            "'.:\u00B7\u0387\u05F4\u2018\u2019\u2024\u2027\uFE13\uFE52\uFE55\uFF07\uFF0E\uFF1A";

    private TitleCase() {}

    static String of(String text) {
        StringBuilder out = new StringBuilder(text.length());
        int wordStart = -1;
        boolean afterPunctuation = false;
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            int point = text.codePointAt(at);
            boolean punctuation = INSIDE_WORDS.indexOf(point) >= 0;
            if (wordStart >= 0 && (punctuation ? afterPunctuation : !continuesWord(point))) {
                appendWord(out, text.substring(wordStart, at));
                wordStart = -1;
            } else if (wordStart < 0 && isCased(point)) {
                wordStart = at;
            }
            if (wordStart < 0) {
                out.appendCodePoint(point);
            }
            afterPunctuation = punctuation;
        }
        if (wordStart >= 0) {
            appendWord(out, text.substring(wordStart));
        }
        return out.toString();
    }

    private static void appendWord(StringBuilder out, String word) {
        String first = Character.toString(word.codePointAt(0));
        // A ligature or a sharp s becomes two letters, of which only the first is a capital.
        String upper = first.toUpperCase(Locale.ROOT);
        out.appendCodePoint(Character.toTitleCase(upper.codePointAt(0)))
                .append(upper.substring(upper.offsetByCodePoints(0, 1)).toLowerCase(Locale.ROOT))
                // The whole word is lowered, since a sigma's form depends on its place in it.
                .append(word.toLowerCase(Locale.ROOT)
                        .substring(first.toLowerCase(Locale.ROOT).length()));
    }

    private static boolean isCased(int point) {
        return Character.isLowerCase(point) || Character.isUpperCase(point) || Character.isTitleCase(point);
    }

    private static boolean continuesWord(int point) {
        return switch (Character.getType(point)) {
            case Character.NON_SPACING_MARK,
                    Character.COMBINING_SPACING_MARK,
                    Character.ENCLOSING_MARK,
                    Character.FORMAT,
                    Character.CONNECTOR_PUNCTUATION -> true;
            default -> isCased(point) || (Character.isLetterOrDigit(point) && !Character.isIdeographic(point));
        };
    }
}
