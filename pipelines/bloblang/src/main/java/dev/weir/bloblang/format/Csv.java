package dev.weir.bloblang.format;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Weights;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Reads CSV as Go does: blank lines are skipped, and every row has as many fields as the first. */
public final class Csv {
    private Csv() {}

    /** {@code lazyQuotes} takes a quote that is out of place as an ordinary character */
    public static List<List<String>> rows(String text, char delimiter, boolean lazyQuotes) {
        MemoryBudget budget = MemoryBudget.current();
        // Before the parser builds a row, which may be all of the text.
        budget.require((double) Weights.FIELD
                * text.chars().filter(next -> next == delimiter).count());
        String bare = text.startsWith("\uFEFF") ? text.substring(1) : text;
        String lines = bare.replace("\r\n", "\n");
        // Among line feeds a carriage return is data, as in Go, but the parser would end a row there.
        char returnStandIn = lines.contains("\n") && lines.contains("\r") ? unusedIn(lines + delimiter) : '\r';
        lines = (lines.endsWith("\r") ? lines.substring(0, lines.length() - 1) : lines).replace('\r', returnStandIn);
        CSVFormat format = CSVFormat.DEFAULT
                .builder()
                .setDelimiter(delimiter)
                .setLenientEof(lazyQuotes)
                .get();
        List<List<String>> rows = new ArrayList<>();
        try (CSVParser parser =
                CSVParser.parse(lazyQuotes ? withStrayQuotesDoubled(lines, delimiter) : lines, format)) {
            try {
                for (CSVRecord record : parser) {
                    if (!rows.isEmpty() && record.size() != rows.get(0).size()) {
                        throw mistake(
                                parser,
                                "there are " + record.size() + " fields, where the first row has "
                                        + rows.get(0).size());
                    }
                    record.forEach(field -> budget.charge(Weights.ELEMENT + Weights.shallow(field)));
                    rows.add(budget.charged(record.stream()
                            .map(field -> field.replace(returnStandIn, '\r'))
                            .toList()));
                }
            } catch (UncheckedIOException malformed) {
                throw mistake(
                        parser,
                        String.valueOf(malformed.getMessage()).contains("EOF")
                                ? "a quote is never closed"
                                : "a field goes on after its closing quote");
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return rows;
    }

    private static char unusedIn(String text) {
        BitSet used = new BitSet();
        text.chars().forEach(used::set);
        int unused = used.nextClearBit('\uE000');
        if (unused >= '\uFFFE') {
            throw new EvaluationFailure("invalid CSV: it has a carriage return that ends no line");
        }
        return (char) unused;
    }

    /** Go's lazy quotes: a quoted field ends only at a quote that a delimiter or the end of a line follows. */
    private static String withStrayQuotesDoubled(String text, char delimiter) {
        StringBuilder strict = new StringBuilder();
        boolean quoted = false;
        for (int at = 0; at < text.length(); at++) {
            strict.append(text.charAt(at));
            if (text.charAt(at) != '"') {
                continue;
            }
            if (!quoted) {
                quoted = isBoundary(text, at - 1, delimiter);
            } else if (isBoundary(text, at + 1, delimiter)) {
                quoted = false;
            } else {
                strict.append('"');
                at += text.charAt(at + 1) == '"' ? 1 : 0;
            }
        }
        return strict.toString();
    }

    private static boolean isBoundary(String text, int at, char delimiter) {
        return at < 0 || at == text.length() || text.charAt(at) == delimiter || text.charAt(at) == '\n';
    }

    private static EvaluationFailure mistake(CSVParser parser, String what) {
        return new EvaluationFailure("invalid CSV on line " + parser.getCurrentLineNumber() + ": " + what);
    }
}
