package dev.weir.connectors.javascript;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.weir.pipeline.api.Message;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * JavaScript reads 19.90 as 19.9, rounds long fractions, and puts keys such as "10" first. This gives what a script left
 * alone its form back.
 */
final class OriginalJson {
    static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** A float holds any decimal of so many digits. */
    private static final int EXACT_DIGITS = 15;

    /** A number, true, false or null, as it was written. The other values are strings, lists and maps. */
    private record Literal(String text, boolean isNumber) {
        boolean isInteger() {
            return isNumber && text.chars().allMatch(c -> c == '-' || Character.isDigit(c));
        }

        double rounded() {
            return Double.parseDouble(text) + 0.0;
        }
    }

    /** The fractions that a float may not hold, by what a script sees of them, so that they are also known after a move. */
    private final Map<Double, Set<Literal>> longFractions = new HashMap<>();

    private OriginalJson() {}

    /** Unless it is {@code forced}, a message that would say the same keeps its bytes. */
    static Message replace(Message message, String json, boolean forced) throws IOException {
        String before = message.text();
        if (json.equals(before)) {
            return message;
        }
        OriginalJson forms = new OriginalJson();
        Object original;
        try {
            original = forms.parse(before);
        } catch (JsonProcessingException notJson) {
            return message.withText(json);
        }
        String after = forms.write(new OriginalJson().parse(json), original);
        return !forced && after.equals(forms.write(original, original)) ? message : message.withText(after);
    }

    private Object parse(String json) throws IOException {
        try (JsonParser parser = FACTORY.createParser(json)) {
            return parser.nextToken() == null ? "" : valueAt(parser);
        }
    }

    private Object valueAt(JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_OBJECT) {
            Map<String, Object> fields = new LinkedHashMap<>();
            while (parser.nextToken() != JsonToken.END_OBJECT) {
                String name = parser.currentName();
                parser.nextToken();
                fields.put(name, valueAt(parser));
            }
            return fields;
        } else if (token == JsonToken.START_ARRAY) {
            List<Object> elements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(valueAt(parser));
            }
            return elements;
        } else if (token == JsonToken.VALUE_STRING) {
            return parser.getText();
        }
        Literal literal = new Literal(parser.getText(), token.isNumeric());
        if (token == JsonToken.VALUE_NUMBER_FLOAT && literal.text().length() > EXACT_DIGITS) {
            longFractions
                    .computeIfAbsent(literal.rounded(), unused -> new LinkedHashSet<>())
                    .add(literal);
        }
        return literal;
    }

    private String write(Object value, Object original) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            write(value, original, out);
        }
        return text.toString();
    }

    private void write(@Nullable Object value, @Nullable Object original, JsonGenerator out) throws IOException {
        if (value instanceof Map<?, ?> fields) {
            Map<?, ?> before = original instanceof Map<?, ?> map ? map : Map.of();
            out.writeStartObject();
            for (Object name : namesOf(fields, before)) {
                out.writeFieldName((String) name);
                write(fields.get(name), before.get(name), out);
            }
            out.writeEndObject();
        } else if (value instanceof List<?> elements) {
            List<?> before = original instanceof List<?> list ? list : List.of();
            out.writeStartArray();
            for (int i = 0; i < elements.size(); i++) {
                write(elements.get(i), i < before.size() ? before.get(i) : null, out);
            }
            out.writeEndArray();
        } else if (value instanceof Literal literal) {
            out.writeRawValue(formOf(literal, original).text());
        } else {
            out.writeString((String) value);
        }
    }

    /** A script cannot choose the place of a key that is an integer, so an object with one keeps the order that it had. */
    private static Set<?> namesOf(Map<?, ?> fields, Map<?, ?> before) {
        if (fields.isEmpty() || !new Literal((String) fields.keySet().iterator().next(), true).isInteger()) {
            return fields.keySet();
        }
        Set<Object> names = new LinkedHashSet<>(before.keySet());
        names.retainAll(fields.keySet());
        names.addAll(fields.keySet());
        return names;
    }

    /** Large integers are exact in a script, so one that differs from its neighbour was changed. */
    private Literal formOf(Literal value, @Nullable Object original) {
        if (!value.isNumber()) {
            return value;
        }
        boolean isLarge = value.isInteger() && value.text().length() > EXACT_DIGITS;
        if (original instanceof Literal before
                && before.isNumber()
                && !(isLarge && before.isInteger())
                && Double.compare(before.rounded(), value.rounded()) == 0) {
            return before;
        }
        Set<Literal> moved = longFractions.getOrDefault(value.rounded(), Set.of());
        return moved.size() == 1 && !value.isInteger() ? moved.iterator().next() : value;
    }
}
