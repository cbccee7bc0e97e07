package dev.weir.bloblang.syntax;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.Quoting;
import dev.weir.bloblang.value.SourcePosition;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A position in source text. There is no separate lexer, because a dot or a line break means what its place says. */
final class SourceCursor {
    private static final int MAX_NESTING = 200;

    private final String text;
    private final int[] lineStarts;
    private int offset;
    private int nesting;

    /** That of the file which the text is from. Null if no file may be read. */
    final @Nullable Path directory;

    SourceCursor(String text, @Nullable Path directory) {
        this.directory = directory;
        this.text = text;
        this.lineStarts = IntStream.rangeClosed(0, text.length())
                .filter(i -> i == 0 || text.charAt(i - 1) == '\n')
                .toArray();
    }

    int offset() {
        return offset;
    }

    void moveTo(int newOffset) {
        offset = newOffset;
    }

    boolean atEnd() {
        return offset == text.length();
    }

    /** NUL at the end. */
    char peek() {
        return atEnd() ? '\0' : text.charAt(offset);
    }

    boolean isAt(String symbol) {
        return text.startsWith(symbol, offset);
    }

    boolean take(String symbol) {
        boolean found = isAt(symbol);
        offset += found ? symbol.length() : 0;
        return found;
    }

    void expect(String symbol) {
        if (!take(symbol)) {
            throw expected("'" + symbol + "'");
        }
    }

    /** Takes a whole word, and the spaces after it. */
    boolean takeKeyword(String keyword) {
        int start = offset;
        if (word().equals(keyword) && !isAt(".")) {
            skipSpaces();
            return true;
        }
        offset = start;
        return false;
    }

    /** Looks past line breaks, but stays put if the keyword is not there. */
    boolean takeElse() {
        int start = offset;
        if (skipBlank().takeKeyword("else")) {
            return true;
        }
        offset = start;
        return false;
    }

    String takeWhile(IntPredicate test) {
        int start = offset;
        while (!atEnd() && test.test(peek())) {
            offset++;
        }
        return text.substring(start, offset);
    }

    static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    static boolean isWordPart(int c) {
        return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    }

    /** Empty if none starts here. */
    String word() {
        return takeWhile(SourceCursor::isWordPart);
    }

    /** A word or a quoted string. */
    String name(String description) {
        return name(description, SourceCursor::isWordPart);
    }

    String name(String description, IntPredicate bare) {
        if (!isAt("\"") && !bare.test(peek())) {
            throw expected(description);
        }
        return isAt("\"") ? quoted() : takeWhile(bare);
    }

    String quoted() {
        int start = offset;
        if (take("\"\"\"")) {
            int end = text.indexOf("\"\"\"", offset);
            if (end < 0) {
                throw errorAt(start, "this string is never closed");
            }
            offset = end + 3;
            return text.substring(start + 3, end);
        }
        expect("\"");
        while (!take("\"")) {
            if (atEnd() || isAt("\n")) {
                throw errorAt(start, "this string is never closed");
            }
            offset = Math.min(text.length(), offset + (isAt("\\") ? 2 : 1));
        }
        return checkedAt(start, () -> Quoting.unescape(text.substring(start + 1, offset - 1)));
    }

    /** Skips spaces and a comment, up to the end of the line. */
    SourceCursor skipSpaces() {
        takeWhile(c -> c == ' ' || c == '\t' || c == '\r');
        if (isAt("#")) {
            takeWhile(c -> c != '\n');
        }
        return this;
    }

    SourceCursor skipBlank() {
        do {
            skipSpaces();
        } while (take("\n"));
        return this;
    }

    /** Reads items up to the closing symbol. A comma may follow the last one. */
    void commaSeparated(String closing, Runnable item) {
        while (!skipBlank().take(closing)) {
            item.run();
            if (!skipBlank().take(",") && !isAt(closing)) {
                throw expected("',' or '" + closing + "'");
            }
        }
    }

    <T> T nested(Supplier<T> parser) {
        if (nesting == MAX_NESTING) {
            throw errorAt(offset, "this is nested more than " + MAX_NESTING + " deep");
        }
        nesting++;
        try {
            return parser.get();
        } finally {
            nesting--;
        }
    }

    /** Reports a failure of work done at compile time as a mistake at that place. */
    <T> T checkedAt(int start, Supplier<T> work) {
        try {
            return work.get();
        } catch (EvaluationFailure failure) {
            throw errorAt(start, failure.reason());
        }
    }

    SourcePosition positionOf(int at) {
        int found = Arrays.binarySearch(lineStarts, at);
        int line = found >= 0 ? found : -found - 2;
        return new SourcePosition(line + 1, text.codePointCount(lineStarts[line], at) + 1);
    }

    SyntaxError errorAt(int at, String reason) {
        return new SyntaxError(reason, positionOf(at));
    }

    SyntaxError expected(String description) {
        String found = atEnd()
                ? "the end"
                : isAt("\n") ? "a line break" : "'" + Character.toString(text.codePointAt(offset)) + "'";
        return errorAt(offset, "expected " + description + ", but found " + found);
    }
}
