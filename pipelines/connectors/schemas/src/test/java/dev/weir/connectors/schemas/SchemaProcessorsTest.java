package dev.weir.connectors.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.message.BinaryMessageEncoder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaProcessorsTest {
    private static final String AVRO = "[\"null\", \"bytes\"]";

    @TempDir
    Path directory;

    private final ComponentTester tester = new ComponentTester();

    @AfterEach
    void close() {
        tester.close();
    }

    private Message run(String yaml, byte[] content) throws InterruptedException {
        return tester.processor(yaml)
                .process(List.of(Message.of(content)))
                .get(0)
                .get(0);
    }

    @Test
    void avroGoesBothWaysInEachEncoding() throws Exception {
        ByteBuffer single = new BinaryMessageEncoder<ByteBuffer>(GenericData.get(), new Schema.Parser().parse(AVRO))
                .encode(ByteBuffer.wrap(new byte[] {'a'}));
        Path file = Files.writeString(directory.resolve("a.avsc"), "\uFEFF" + AVRO + "\r\n");
        for (var form : Map.of(
                        "textual",
                        "{\"bytes\":\"a\"}".getBytes(UTF_8),
                        "binary",
                        new byte[] {2, 2, 'a'},
                        "single",
                        single.array())
                .entrySet()) {
            String config = "avro: {schema_path: 'file://" + file + "', encoding: " + form.getKey() + ", operator: %s}";
            Message json = run(config.formatted("to_json"), form.getValue());
            assertThat(json.text()).isEqualTo("{\"bytes\":\"YQ==\"}");
            assertThat(run(config.formatted("from_json"), json.bytes()).bytes()).isEqualTo(form.getValue());
        }
        assertThat(run("avro: {schema: '\"int\"', encoding: single, operator: to_json}", single.array())
                        .error())
                .contains("header");
    }

    @Test
    void protobufIsFoundAmongTheFiles() throws Exception {
        Files.writeString(
                Files.createDirectory(directory.resolve("shop")).resolve("item.proto"),
                "syntax = 'proto3'; package shop; message Item { int32 in_stock = 1; }");
        Files.writeString(
                directory.resolve("box.proto"),
                "syntax = 'proto3'; import 'google/protobuf/any.proto'; message Box { google.protobuf.Any content = 1; }");
        String config = "protobuf: {import_paths: ['" + directory + "'], %s}";
        String json = "{\"content\":{\"@type\":\"type.googleapis.com/shop.Item\",\"inStock\":3}}";
        byte[] box = run(config.formatted("message: Box, operator: from_json"), json.getBytes(UTF_8))
                .bytes();
        assertThat(box).endsWith(8, 3);
        assertThat(run(config.formatted("message: Box, operator: to_json"), box).text())
                .isEqualTo(json);
        assertThat(run(
                                config.formatted(
                                        "message: shop.Item, operator: to_json, use_proto_names: true, emit_unpopulated: true"),
                                new byte[0])
                        .text())
                .isEqualTo("{\"in_stock\":0}");
        assertThatThrownBy(() -> tester.processor(config.formatted("message: Item, operator: to_json")))
                .hasMessageContaining("none of the 2 .proto files");
    }

    @Test
    void jsonSchemaFlagsAndChangesNothing() throws Exception {
        String config = "json_schema: {schema: '{\"required\": [\"id\"]}'}";
        Message good = run(config, "{ \"id\": 1.0 }".getBytes(UTF_8));
        assertThat(good.error()).isNull();
        assertThat(good.text()).isEqualTo("{ \"id\": 1.0 }");
        assertThat(run(config, "{}".getBytes(UTF_8)).error()).contains("'id'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            json_schema: {}                                       | exactly one of schema and schema_path
            json_schema: {schema_path: missing.json}              | cannot read missing.json
            avro: {operator: to_json, schema: '"text"'}           | not valid Avro
            avro: {operator: to_json, schema_path: 'http://a/b'}  | a schema is not fetched
            schema_registry_decode: {url: 'localhost:8081'}       | looks like http://HOST:PORT
            """)
    void aBadConfigIsRefusedWithTheCause(String yaml, String message) {
        assertThatThrownBy(() -> tester.processor(yaml)).hasMessageContaining(message);
    }
}
