package dev.weir.bloblang.format;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Weights;
import java.util.ArrayList;
import java.util.List;

/** Reads CSV as Go does: blank lines are skipped, and every row has as many fields as the first. */
public final class Csv {
    private final String text;
    private final char delimiter;
    private final boolean lazyQuotes;
    private final MemoryBudget budget = MemoryBudget.current();
    private int at;

    private Csv(String text, char delimiter, boolean lazyQuotes) {
        this.text = (text.startsWith("\uFEFF") ? text.substring(1) : text).replace("\r\n", "\n");
        this.delimiter = delimiter;
        this.lazyQuotes = lazyQuotes;
    }

    /** {@code lazyQuotes} takes a quote that is out of place as an ordinary character */
    public static List<List<String>> rows(String text, char delimiter, boolean lazyQuotes) {
        return new Csv(text, delimiter, lazyQuotes).rows();
    }

    private List<List<String>> rows() {
        List<List<String>> rows = new ArrayList<>();
        for (; at < text.length(); at++) {
            if (text.charAt(at) == '\n') {
                continue;
            }
            List<String> row = budget.charged(new ArrayList<>(List.of(budget.charged(field()))));
            while (isAt(delimiter)) {
                at++;
                budget.charge(Weights.ELEMENT);
                row.add(budget.charged(field()));
            }
            if (!rows.isEmpty() && row.size() != rows.get(0).size()) {
                throw mistake("there are " + row.size() + " fields, where the first row has "
                        + rows.get(0).size());
            }
            rows.add(row);
        }
        return rows;
    }

    private String field() {
        if (isAt('"')) {
            return quotedField();
        }
        int from = at;
        for (; !isAtEndOfField(); at++) {
            if (isAt('"') && !lazyQuotes) {
                throw mistake("a field that is not quoted has a quote in it");
            }
        }
        return text.substring(from, at);
    }

    private String quotedField() {
        StringBuilder field = new StringBuilder();
        at++;
        while (at < text.length()) {
            char next = text.charAt(at++);
            if (next == '"') {
                if (isAtEndOfField()) {
                    return field.toString();
                } else if (isAt('"')) {
                    at++;
                } else if (!lazyQuotes) {
                    throw mistake("a field goes on after its closing quote");
                }
            }
            field.append(next);
        }
        if (!lazyQuotes) {
            throw mistake("a quote is never closed");
        }
        return field.toString();
    }

    private boolean isAt(char wanted) {
        return at < text.length() && text.charAt(at) == wanted;
    }

    private boolean isAtEndOfField() {
        return at == text.length() || isAt(delimiter) || isAt('\n');
    }

    private EvaluationFailure mistake(String what) {
        long line = 1 + text.chars().limit(at).filter(next -> next == '\n').count();
        return new EvaluationFailure("invalid CSV on line " + line + ": " + what);
    }
}
