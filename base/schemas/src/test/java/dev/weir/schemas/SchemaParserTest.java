package dev.weir.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.schemas.parser.SchemaParser;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaParserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            AVRO     | ` `                                               | is empty
            AVRO     | {"type":                                          | not JSON
            AVRO     | {"type": "array", "items": "Missing"}             | Missing
            PROTOBUF | message A { optional Missing a = 1; }             | Missing
            PROTOBUF | message A { optional int32 a = 1; optional int32 b = 1; } | already been used
            PROTOBUF | import "other.proto";                             | not among its references
            JSON     | {"type": "text"}                                  | not valid JSON Schema
            JSON     | {"$ref": "#/definitions/missing"}                 | leads to no schema
            JSON     | {"allOf": [{"$ref": "#"}]}                        | leads back to itself
            """)
    void aBadSchemaIsRefusedWithTheCause(SchemaFormat format, String text, String message) {
        assertThatThrownBy(() -> SchemaParser.parse(format, text))
                .isInstanceOf(InvalidSchema.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(ints = {150, 20_000})
    void aDeepSchemaIsRefused(int depth) {
        Map.of(
                        SchemaFormat.AVRO,
                        "{\"type\":\"array\",\"items\":".repeat(depth) + "\"int\"" + "}".repeat(depth),
                        SchemaFormat.PROTOBUF,
                        "message A {".repeat(depth) + "}".repeat(depth),
                        SchemaFormat.JSON,
                        "{\"items\":".repeat(depth) + "true" + "}".repeat(depth))
                .forEach((format, text) -> assertThatThrownBy(() -> SchemaParser.parse(format, text))
                        .isInstanceOf(InvalidSchema.class)
                        .hasMessageMatching("(?s).*(deep|depth).*"));
    }

    @Test
    void aLargeSchemaIsRefusedAlsoIfItsTextIsShort() {
        assertThatThrownBy(() -> SchemaParser.parse(SchemaFormat.JSON, "{}" + " ".repeat(SchemaLimits.MAX_BYTES)))
                .hasMessageContaining("larger than");
        String doubled = "{\"type\":\"fixed\",\"name\":\"T0\",\"size\":1}";
        for (int i = 1; i < 40; i++) {
            doubled =
                    "{\"type\":\"record\",\"name\":\"T%d\",\"fields\":[{\"name\":\"a\",\"type\":%s},{\"name\":\"b\",\"type\":\"T%d\"}]}"
                            .formatted(i, doubled, i - 1);
        }
        String text = doubled;
        assertThatThrownBy(() -> SchemaParser.parse(SchemaFormat.AVRO, text)).hasMessageContaining("written out");
    }

    @Test
    void referencesAreFollowedUnlessTheyFormACycle() {
        var item = new SchemaReference("Item", "item", 1);
        var list =
                new SchemaText(SchemaFormat.AVRO, "\uFEFF{ \"items\": \"Item\", \"type\": \"array\" }", List.of(item));
        String fixed = "{\"type\":\"fixed\",\"name\":\"Item\",\"size\":1}";
        assertThat(SchemaParser.parse(list, reference -> new SchemaText(SchemaFormat.AVRO, fixed))
                        .canonicalText())
                .isEqualTo("{\"type\":\"array\",\"items\":\"Item\"}");
        assertThatThrownBy(() ->
                        SchemaParser.parse(list, reference -> new SchemaText(SchemaFormat.AVRO, fixed, List.of(item))))
                .hasMessageContaining("cycle");
    }
}
