package dev.weir.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** JSON trees in which a number keeps its digits. */
public final class ExactJson {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();
    private static final JsonFactory RECORDS = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(SchemaLimits.MAX_RECORD_DEPTH)
                    .build())
            .build();

    private ExactJson() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static ArrayNode array() {
        return MAPPER.createArrayNode();
    }

    /** Reads exactly one document. If it cannot, it throws what {@code refusal} makes of the reason. */
    public static JsonNode read(byte[] json, Function<String, RuntimeException> refusal) {
        return read(MAPPER.getFactory(), json, refusal);
    }

    private static JsonNode read(JsonFactory parsers, byte[] json, Function<String, RuntimeException> refusal) {
        try (JsonParser parser = new Decimals(parsers.createParser(json))) {
            JsonNode tree = MAPPER.readTree(parser);
            if (tree == null) {
                throw refusal.apply("it is empty");
            }
            return tree;
        } catch (JsonProcessingException malformed) {
            var place = malformed.getLocation();
            throw refusal.apply(malformed
                            .getOriginalMessage()
                            .replaceFirst(" \\((start marker|bound as|for \\w+ starting).*", "")
                    + (place == null ? "" : " at line " + place.getLineNr() + ", column " + place.getColumnNr()));
        } catch (IOException | NumberFormatException malformed) {
            throw refusal.apply(String.valueOf(malformed.getMessage()));
        }
    }

    public static JsonNode readSchema(String text) {
        return read(text.getBytes(UTF_8), reason -> new InvalidSchema("The schema is not JSON: " + reason));
    }

    public static JsonNode readRecord(byte[] json) {
        return read(RECORDS, json, reason -> new RecordMismatch("The record is not JSON: " + reason));
    }

    /** A copy in which the keys of every object are in alphabetical order. */
    public static JsonNode sorted(JsonNode json) {
        if (json.isObject()) {
            Map<String, JsonNode> fields = new TreeMap<>();
            json.properties().forEach(field -> fields.put(field.getKey(), sorted(field.getValue())));
            return object().setAll(fields);
        }
        return json.isArray()
                ? array().addAll(json.valueStream().map(ExactJson::sorted).toList())
                : json;
    }

    /** Makes every fraction a BigDecimal, except a negative zero, which only a double can be. */
    private static final class Decimals extends JsonParserDelegate {
        Decimals(JsonParser parser) {
            super(parser);
        }

        @Override
        public NumberTypeFP getNumberTypeFP() throws IOException {
            boolean isNegativeZero = getText().startsWith("-0") && new BigDecimal(getText()).signum() == 0;
            return isNegativeZero ? NumberTypeFP.DOUBLE64 : NumberTypeFP.BIG_DECIMAL;
        }
    }
}
