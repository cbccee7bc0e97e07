package dev.weir.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.schemas.parser.SchemaParser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.RandomData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroCodecTest {
    private static final String EVERYTHING = """
            {"type": "record", "name": "All", "namespace": "shop", "fields": [
              {"name": "flag", "type": "boolean"}, {"name": "small", "type": "int"}, {"name": "large", "type": "long"},
              {"name": "single", "type": "float"}, {"name": "twice", "type": "double"}, {"name": "text", "type": "string"},
              {"name": "raw", "type": "bytes"}, {"name": "hash", "type": {"type": "fixed", "name": "Hash", "size": 4}},
              {"name": "colour", "type": {"type": "enum", "name": "Colour", "symbols": ["RED", "GREEN"]}},
              {"name": "list", "type": {"type": "array", "items": ["null", "long", "string", "Hash"]}},
              {"name": "byName", "type": {"type": "map", "values": "Colour"}},
              {"name": "next", "type": ["null", "All"]}]}""";

    private static RecordCodec codec(String schema, JsonForm form) {
        return SchemaParser.parse(SchemaFormat.AVRO, schema).codec(form);
    }

    private static String toJson(RecordCodec codec, byte[] record) {
        return new String(codec.toJson(ByteBuffer.wrap(record)), UTF_8);
    }

    private static byte[] binaryOf(Schema schema, Object datum) throws IOException {
        var bytes = new ByteArrayOutputStream();
        new GenericDatumWriter<>(schema).write(datum, EncoderFactory.get().directBinaryEncoder(bytes, null));
        return bytes.toByteArray();
    }

    @Test
    void theLibraryAgreesInBothDirections() throws IOException {
        Schema schema = new Schema.Parser().parse(EVERYTHING);
        RecordCodec codec = codec(EVERYTHING, JsonForm.STANDARD);
        var reader = new GenericDatumReader<>(schema);
        for (Object datum : new RandomData(schema, 200, 1)) {
            byte[] record = binaryOf(schema, datum);
            Object expected = reader.read(null, DecoderFactory.get().binaryDecoder(record, null));
            String json = toJson(codec, record);
            assertThat(reader.read(null, DecoderFactory.get().jsonDecoder(schema, json)))
                    .isEqualTo(expected);
            assertThat(codec.fromJson(json.getBytes(UTF_8))).isEqualTo(record);
        }
    }

    private static RecordCodec withDefault(String type, String value) {
        return codec(
                "{'type':'record','name':'R','fields':[{'name':'a','type':%s,'default':%s}]}"
                        .formatted(type, value)
                        .replace('\'', '"'),
                JsonForm.of(JsonForm.Option.LOGICAL_TYPES));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'long'                                                             | 9007199254740993 | 9007199254740993
            'double'                                                           | 'NaN'            | "NaN"
            'bytes'                                                            | 'ÿ'              | "/w=="
            ['double','long']                                                  | 1                | {"double":1.0}
            {'type':'bytes','logicalType':'decimal','precision':4,'scale':2}   | '1'              | 0.49
            {'type':'record','name':'S','fields':[{'name':'b','type':['null','int'],'default':null}]} | {} | {"b":null}
            """)
    void aDefaultMeansWhatTheSpecificationSays(String type, String value, String json) {
        RecordCodec codec = withDefault(type, value);
        assertThat(toJson(codec, codec.fromJson("{}".getBytes(UTF_8)))).isEqualTo("{\"a\":" + json + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'int'  | 5000000000 | its default is not of its type
            'long' | 1.5        | its default is not of its type
            'R'    | {}         | default for the field 'a' never ends
            """)
    void aDefaultThatCannotBeWrittenExactlyIsRefused(String type, String value, String reason) {
        assertThatThrownBy(() -> withDefault(type, value).fromJson("{}".getBytes(UTF_8)))
                .isInstanceOf(RecordMismatch.class)
                .hasMessageContaining(reason);
    }

    @Test
    void defaultsCannotBlowASmallRecordUp() {
        RecordCodec codec = codec("""
                {"type": "array", "items": {"type": "record", "name": "R", "fields": [{"name": "a", "type": "string", "default": "%s"}]}}""".formatted("x".repeat(500_000)), JsonForm.PLAIN);
        assertThatThrownBy(() -> codec.fromJson(("[" + "{},".repeat(99) + "{}]").getBytes(UTF_8)))
                .isInstanceOf(RecordMismatch.class)
                .hasMessageContaining("defaults");
    }

    @Test
    void aDamagedRecordIsRefusedAndNeverCrashes() throws IOException {
        Schema schema = new Schema.Parser().parse(EVERYTHING);
        RecordCodec codec = codec(EVERYTHING, JsonForm.PLAIN);
        Random random = new Random(2);
        for (Object datum : new RandomData(schema, 500, 2)) {
            byte[] record = binaryOf(schema, datum);
            assertThatThrownBy(() -> toJson(codec, Arrays.copyOf(record, random.nextInt(record.length))))
                    .isInstanceOf(RecordMismatch.class);
            record[random.nextInt(record.length)] = (byte) random.nextInt();
            try {
                assertThat(ExactJson.readRecord(codec.toJson(ByteBuffer.wrap(record)))
                                .isObject())
                        .isTrue();
            } catch (RecordMismatch refused) {
                assertThat(refused).hasMessageContaining("Avro");
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "long"                                                              | 9223372036854775807              | feffffffffffffffff01
            "bytes"                                                             | "AP8="                           | 0400ff
            "double"                                                            | "NaN"                            | 000000000000f87f
            "double"                                                            | -0.0                             | 0000000000000080
            "string"                                                            | "\\"é\\n"                        | 0822c3a90a
            ["null","float","long"]                                             | 16777217                         | 0482808010
            {"type":"bytes","logicalType":"decimal","precision":22,"scale":2}   | 92233720368547758079.10          | 1401f3ffffffffffffffa6
            {"type":"fixed","name":"d","size":3,"logicalType":"decimal","precision":5,"scale":2} | -0.01           | ffffff
            {"type":"int","logicalType":"date"}                                 | "1969-12-31"                     | 01
            {"type":"int","logicalType":"time-millis"}                          | "00:00:00.001"                   | 02
            {"type":"long","logicalType":"timestamp-micros"}                    | "1969-12-31T23:59:59.999999Z"    | 01
            {"type":"long","logicalType":"timestamp-nanos"}                     | "1970-01-01T00:00:00.000000001Z" | 02
            {"type":"long","logicalType":"local-timestamp-millis"}              | "1970-01-01T00:00:01"            | d00f
            """)
    void valuesComeThroughExactly(String schema, String json, String hex) {
        RecordCodec codec = codec(schema, JsonForm.PLAIN);
        assertThat(HexFormat.of().formatHex(codec.fromJson(json.getBytes(UTF_8))))
                .isEqualTo(hex);
        assertThat(toJson(codec, HexFormat.of().parseHex(hex))).isEqualTo(json);
    }

    @Test
    void aUnionNamesALogicalTypeAsBenthosDoes() {
        RecordCodec codec =
                codec("[\"null\", {\"type\": \"long\", \"logicalType\": \"timestamp-millis\"}]", JsonForm.STANDARD);
        assertThat(toJson(codec, new byte[] {2, 6})).isEqualTo("{\"long.timestamp-millis\":3}");
        assertThat(codec.fromJson("{\"long\": 3}".getBytes(UTF_8))).containsExactly(2, 6);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "int"                                                            | {"a": 2147483648}                  | at /a: expected int
            "long"                                                           | {"a": 1.5}                         | at /a: expected long
            "long"                                                           | {"a": 1e999999999}                 | at /a: expected long
            "float"                                                          | {"a": 1e39}                        | at /a: expected float
            {"type":"bytes","logicalType":"decimal","precision":4,"scale":2} | {"a": 1.234}                       | expected decimal(4, 2)
            {"type":"bytes","logicalType":"decimal","precision":4,"scale":2} | {"a": 100}                         | expected decimal(4, 2)
            {"type":"long","logicalType":"timestamp-millis"}                 | {"a": "2020-01-01T00:00:00.0001Z"} | at /a: expected long.timestamp-millis
            {"type":"array","items":"int"}                                   | {"a": [1, "2"]}                    | at /a/1: expected int
            "int"                                                            | {}                                 | at /a: the field is missing
            "int"                                                            | {"a": 1, "b": 2}                   | at /b: R has no such field
            "int"                                                            | {"a": 1} x                         | not JSON
            """)
    void whatATypeCannotHoldIsRefusedWithItsPlace(String type, String json, String message) {
        RecordCodec codec = codec(
                "{\"type\":\"record\",\"name\":\"R\",\"fields\":[{\"name\":\"a\",\"type\":" + type + "}]}",
                JsonForm.PLAIN);
        assertThatThrownBy(() -> codec.fromJson(json.getBytes(UTF_8)))
                .isInstanceOf(RecordMismatch.class)
                .hasMessageContaining(message);
    }

    @Test
    void aMissingFieldGetsItsDefault() {
        RecordCodec codec = codec("""
                {"type": "record", "name": "R", "fields": [
                  {"name": "a", "type": ["null", "int"], "default": null}, {"name": "b", "type": "string", "default": "x"}]}""", JsonForm.PLAIN);
        assertThat(toJson(codec, codec.fromJson("{}".getBytes(UTF_8)))).isEqualTo("{\"a\":null,\"b\":\"x\"}");
    }

    @Test
    void aFewBytesCannotStandForEndlessWork() {
        assertThatThrownBy(() -> toJson(
                        codec("{\"type\":\"array\",\"items\":\"null\"}", JsonForm.PLAIN),
                        HexFormat.of().parseHex("feffffffffffffff7f00")))
                .hasMessageContaining("as JSON it would take more than");
        byte[] deep = new byte[100_000];
        Arrays.fill(deep, (byte) 2);
        RecordCodec list = codec(
                "{\"type\":\"record\",\"name\":\"L\",\"fields\":[{\"name\":\"next\",\"type\":[\"null\",\"L\"]}]}",
                JsonForm.PLAIN);
        assertThatThrownBy(() -> toJson(list, deep)).hasMessageContaining("nested more than 200 deep");
    }

    @Test
    void theDeepestRecordFitsInHalfOfAThreadsStack() throws Exception {
        RecordCodec list = codec(
                "{\"type\":\"record\",\"name\":\"L\",\"fields\":[{\"name\":\"next\",\"type\":[\"null\",\"L\"]}]}",
                JsonForm.PLAIN);
        String deepest =
                "{\"next\":".repeat(SchemaLimits.MAX_RECORD_DEPTH) + "null" + "}".repeat(SchemaLimits.MAX_RECORD_DEPTH);
        // Frames grow and shrink as the methods are compiled, so it is done many times.
        var rounds = new FutureTask<>(() -> IntStream.range(0, 300)
                .mapToObj(round -> toJson(list, list.fromJson(deepest.getBytes(UTF_8))))
                .distinct()
                .toList());
        new Thread(null, rounds, "half", 512 << 10).start();
        assertThat(rounds.get()).containsExactly(deepest);
        assertThatThrownBy(() -> list.fromJson(("{\"next\":" + deepest + "}").getBytes(UTF_8)))
                .hasMessageContaining("nesting depth (201)");
    }
}
