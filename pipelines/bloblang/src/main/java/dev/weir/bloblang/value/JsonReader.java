package dev.weir.bloblang.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses JSON straight into values. */
public final class JsonReader {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MappingLimits.MAX_DEPTH)
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private final JsonParser parser;
    private final MemoryBudget budget = MemoryBudget.current();
    private final boolean keepsDigits;

    private JsonReader(JsonParser parser, boolean keepsDigits) {
        this.parser = parser;
        this.keepsDigits = keepsDigits;
    }

    /** Unless it {@code keepsDigits}, a number with a fraction or an exponent becomes a float. */
    public static @Nullable Object read(byte[] json, boolean keepsDigits) {
        try (JsonParser parser = parserOf(json)) {
            JsonToken first = parser.nextToken();
            if (first == null) {
                throw new EvaluationFailure("invalid JSON: the content is empty");
            }
            Object value = new JsonReader(parser, keepsDigits).value(first);
            if (parser.nextToken() != null) {
                throw new EvaluationFailure("invalid JSON: there is more than one document");
            }
            return value;
        } catch (IOException e) {
            throw invalid(e);
        }
    }

    public static List<@Nullable Object> readAll(byte[] json) {
        try (JsonParser parser = parserOf(json)) {
            JsonReader reader = new JsonReader(parser, true);
            List<@Nullable Object> documents = new ArrayList<>();
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                reader.budget.charge(Weights.ELEMENT);
                documents.add(reader.value(token));
            }
            return documents;
        } catch (IOException e) {
            throw invalid(e);
        }
    }

    private static JsonParser parserOf(byte[] json) throws IOException {
        // One string may be the whole document, and the parser builds it before it can be charged.
        MemoryBudget.current().require(json.length);
        int mark = BYTE_ORDER_MARK.length;
        int from = json.length >= mark && Arrays.equals(json, 0, mark, BYTE_ORDER_MARK, 0, mark) ? mark : 0;
        return FACTORY.createParser(json, from, json.length - from);
    }

    private static EvaluationFailure invalid(IOException cause) {
        if (!(cause instanceof JsonProcessingException e)) {
            return new EvaluationFailure("invalid JSON: " + cause.getMessage());
        }
        JsonLocation at = e.getLocation();
        String place = at == null ? "" : " at " + new SourcePosition(at.getLineNr(), at.getColumnNr());
        return new EvaluationFailure("invalid JSON" + place + ": " + e.getOriginalMessage());
    }

    private @Nullable Object value(JsonToken token) throws IOException {
        return switch (token) {
            case START_OBJECT -> object();
            case START_ARRAY -> array();
            // As in Go, an escape for half of a surrogate pair gives U+FFFD. It must not pass for a raw byte.
            case VALUE_STRING -> budget.charged(Utf8.toValid(parser.getText()));
            case VALUE_NUMBER_INT -> budget.charged(integer());
            case VALUE_NUMBER_FLOAT -> budget.charged(fraction());
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            case VALUE_NULL -> null;
            default -> throw new EvaluationFailure("invalid JSON: unexpected " + token);
        };
    }

    private Object integer() throws IOException {
        if (parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
            return parser.getBigIntegerValue();
        }
        long number = parser.getLongValue();
        return number == 0 && parser.getTextLength() > 1 ? JsonNumber.NEGATIVE_ZERO : Long.valueOf(number);
    }

    private Object fraction() throws IOException {
        if (keepsDigits) {
            return new JsonNumber(parser.getText());
        } else if (Double.isInfinite(parser.getDoubleValue())) {
            throw new EvaluationFailure("the number " + parser.getText() + " does not fit a float");
        }
        return parser.getDoubleValue();
    }

    private Object object() throws IOException {
        String key = nextKey();
        if (key == null) {
            return Collections.emptyMap();
        }
        @Nullable Object[] fields = new Object[2 * SmallObject.MAX_FIELDS];
        int length = 0;
        for (; key != null && length < fields.length; key = nextKey()) {
            length = SmallObject.put(fields, length, key, value(parser.nextToken()));
        }
        SmallObject small = budget.charged(new SmallObject(Arrays.copyOf(fields, length)));
        if (key == null) {
            return small;
        }
        Map<String, @Nullable Object> object = budget.charged(new HashMap<>(small));
        for (; key != null; key = nextKey()) {
            budget.charge(Weights.FIELD + Weights.shallow(key));
            object.put(key, value(parser.nextToken()));
        }
        return object;
    }

    private @Nullable String nextKey() throws IOException {
        String key = parser.nextFieldName();
        return key == null ? null : Utf8.toValid(key);
    }

    private Object array() throws IOException {
        JsonToken token = parser.nextToken();
        if (token == JsonToken.END_ARRAY) {
            return Collections.emptyList();
        }
        ArrayList<@Nullable Object> array = budget.charged(new ArrayList<>(2));
        for (; token != JsonToken.END_ARRAY; token = parser.nextToken()) {
            budget.charge(Weights.ELEMENT);
            array.add(value(token));
        }
        return array;
    }
}
