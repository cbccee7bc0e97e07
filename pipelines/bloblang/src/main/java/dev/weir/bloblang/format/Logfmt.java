package dev.weir.bloblang.format;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Quoting;
import dev.weir.bloblang.value.Weights;
import java.util.HashMap;
import java.util.Map;

/** Pairs of the form {@code key=value} or {@code key="a value"}. A key alone is true. */
public final class Logfmt {
    private static final String ESCAPES = "\"\\/nrtbf";
    private static final String ESCAPED = "\"\\/\n\r\t\b\f";

    private final String text;
    private int at;

    private Logfmt(String text) {
        this.text = text;
    }

    public static Map<String, Object> read(String text) {
        Logfmt in = new Logfmt(text);
        Map<String, Object> pairs = new HashMap<>();
        while (in.at < text.length()) {
            String key = in.until("= \t");
            if (key.isEmpty()) {
                in.at++;
            } else {
                Object value = !in.take('=') ? true : in.take('"') ? in.quoted(key) : in.until(" \t");
                MemoryBudget.current().charge(Weights.FIELD + Weights.shallow(key) + Weights.shallow(value));
                pairs.put(key, value);
            }
        }
        return pairs;
    }

    private boolean take(char wanted) {
        boolean found = at < text.length() && text.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private String until(String ends) {
        int start = at;
        while (at < text.length() && ends.indexOf(text.charAt(at)) < 0) {
            at++;
        }
        return text.substring(start, at);
    }

    private String quoted(String key) {
        StringBuilder value = new StringBuilder(until("\"\\"));
        while (take('\\') && at < text.length()) {
            char next = text.charAt(at++);
            int escape = ESCAPES.indexOf(next);
            value.append(escape < 0 ? "\\" + next : ESCAPED.substring(escape, escape + 1))
                    .append(until("\"\\"));
        }
        if (!take('"')) {
            throw new EvaluationFailure("the value of " + Quoting.excerpt(key) + " lacks its closing quote");
        }
        return value.toString();
    }
}
