package dev.weir.connectors.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetProcessorsTest {
    private final ComponentTester tester = new ComponentTester();

    @AfterEach
    void close() {
        tester.close();
    }

    private List<Message> run(String yaml, List<Message> batch) throws InterruptedException {
        return tester.processor(yaml).process(batch).get(0);
    }

    private List<String> rowsOf(Message file) throws InterruptedException {
        return run("parquet_decode: {handle_logical_types: v2}", List.of(file)).stream()
                .map(row -> row.error() == null ? row.text() : row.error())
                .toList();
    }

    private List<Message> encode(String column, String value) throws InterruptedException {
        return run(
                "parquet_encode: {schema: [{name: a, " + column + "}]}", List.of(Message.of("{\"a\":" + value + "}")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            type: BOOLEAN                                            | true
            type: INT8                                               | -128
            type: INT64                                              | 9223372036854775807
            type: FLOAT                                              | 0.1
            type: DOUBLE                                             | "NaN"
            type: DECIMAL64, decimal_precision: 18, decimal_scale: 2 | -9999999999999999.90
            type: UTF8                                               | "größer"
            type: UTF8, optional: true                               | null
            type: JSON                                               | {"b":[1,null]}
            type: UUID                                               | "00112233-4455-6677-8899-aabbccddeeff"
            type: TIMESTAMP                                          | "1969-12-31T23:59:59.999999999Z"
            type: INT32, repeated: true                              | [1,2]
            fields: [{name: b, fields: [{name: c, type: INT32}]}]    | {"b":{"c":1}}
            type: LIST, fields: [{name: element, type: INT32, optional: true}]       | [1,null]
            type: LIST, fields: [{name: element, type: INT32}]                       | []
            type: MAP, fields: [{name: key, type: UTF8}, {name: value, type: INT32}] | {"b":1}
            """)
    void aValueComesBackExactly(String column, String value) throws Exception {
        assertThat(rowsOf(encode(column, value).get(0))).containsExactly("{\"a\":" + value + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            type: INT8                                              | 128
            type: INT32                                             | 2147483648
            type: INT64                                             | 1.5
            type: INT64                                             | 1e999999999
            type: FLOAT                                             | 1e39
            type: DECIMAL32, decimal_precision: 4, decimal_scale: 2 | 0.001
            type: DECIMAL32, decimal_precision: 4, decimal_scale: 2 | 100
            type: TIMESTAMP                                         | "2300-01-01T00:00:00Z"
            type: UTF8                                              | 1
            type: UTF8                                              | null
            type: UUID                                              | "00"
            type: INT32, repeated: true                             | 1
            type: MAP, fields: [{name: key, type: UTF8}, {name: value, type: INT32}] | [1]
            """)
    void whatAColumnCannotHoldIsFlaggedAndUnchanged(String column, String value) throws Exception {
        assertThat(encode(column, value)).singleElement().satisfies(message -> {
            assertThat(message.error()).contains("at /a");
            assertThat(message.text()).isEqualTo("{\"a\":" + value + "}");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"uncompressed", "snappy", "gzip", "zstd", "lz4raw"})
    void badMessagesStayOutOfTheFileAndSpoilNoOther(String codec) throws Exception {
        List<Message> results = run(
                "parquet_encode: {default_compression: " + codec
                        + ", schema: [{name: a, type: INT32}, {name: b, type: BYTE_ARRAY}]}",
                List.of(
                        Message.of("{\"a\":0,\"b\":\"x\"}").withError("earlier"),
                        Message.of("{\"a\":1,\"b\":\"x\",\"c\":0}"),
                        Message.of("{\"a\":2}"),
                        Message.of("no"),
                        Message.of("").withStructured(Map.of("a", 3L, "b", new byte[] {-1}))));
        assertThat(results).map(message -> message.error() != null).containsExactly(false, true, true, true);
        assertThat(rowsOf(results.get(0))).containsExactly("{\"a\":1,\"b\":\"eA==\"}", "{\"a\":3,\"b\":\"/w==\"}");
    }

    @Test
    void eachAvroSchemaOfABatchGetsAFile() throws Exception {
        String first = """
                {"type": "record", "name": "R", "fields": [{"name": "either", "type": ["int", "string"]}, {"name": "next", "type": ["null", "R"]}, {"name": "raw", "type": "bytes"}]}""";
        String second = """
                {"type": "record", "name": "R", "fields": [{"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 30, "scale": 2}}]}""";
        String nested = "{\"either\":\"a\",\"next\":{\"either\":1,\"next\":null,\"raw\":\"\"},\"raw\":\"AP8=\"}";
        String price = "{\"price\":-1234567890123456789012345678.90}";
        List<Message> results = run(
                "parquet_encode: {schema_metadata: s}",
                List.of(
                        Message.of(nested).withMetadata("s", first),
                        Message.of(price).withMetadata("s", second),
                        Message.of("{\"price\":1,\"added\":2}").withMetadata("s", second),
                        Message.of(price)));
        assertThat(rowsOf(results.get(0))).containsExactly(nested);
        assertThat(rowsOf(results.get(1))).containsExactly(price);
        assertThat(results.get(0).metadata()).isEmpty();
        assertThat(results.get(2).error()).contains("/added: there is no such column");
        assertThat(results.get(3).error()).contains("holds no Avro schema");
    }

    @Test
    void aDamagedFileIsFlaggedAndSoIsOneThatExpandsTooFar() throws Exception {
        byte[] file = encode("type: UTF8", "\"some text\"").get(0).bytes();
        assertThat(rowsOf(Message.of(Arrays.copyOf(file, file.length - 1))))
                .singleElement()
                .asString()
                .contains("not a Parquet file");
        file[new String(file, ISO_8859_1).indexOf("some text")]++;
        assertThat(rowsOf(Message.of(file))).singleElement().asString().contains("CRC");

        Message row = Message.of("").withStructured(Map.of("a", "x".repeat(100_000)));
        Message small = run("parquet_encode: {schema: [{name: a, type: UTF8}]}", Collections.nCopies(700, row))
                .get(0);
        assertThat(rowsOf(small)).singleElement().asString().contains("raise pipeline.max_bytes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                       | exactly one of schema and schema_metadata
            {schema: [{name: a}]}                                    | has no type
            {schema: [{name: a, type: DECIMAL32}]}                   | decimal_precision from 1 to 9
            {schema: [{name: a, type: LIST}]}                        | is a LIST
            {schema: [{name: a, type: INT32}, {name: a, type: UTF8}]} | a name of its own
            """)
    void aBadSchemaIsRefusedByLint(String config, String message) {
        assertThatThrownBy(() -> tester.processor("parquet_encode: " + config)).hasMessageContaining(message);
    }
}
