package dev.weir.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.schemas.parser.SchemaParser;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class JsonSchemaTest {
    private static void check(ParsedSchema schema, String json) {
        schema.codec(JsonForm.STANDARD).fromJson(json.getBytes(UTF_8));
    }

    @Test
    void aRecordIsCheckedThroughReferencesAndRecursion() {
        ParsedSchema schema = SchemaParser.parse(
                SchemaFormat.JSON, """
                {"type": "object", "properties": {"price": {"$ref": "money.json"}, "parts": {"type": "array", "items": {"$ref": "#"}}}}""", Map.of("money.json", "{\"type\": \"number\", \"multipleOf\": 0.01}"));
        check(schema, "{\"price\": 19.99, \"parts\": [{\"price\": 0.07}]}");
        assertThatThrownBy(() -> check(schema, "{\"parts\": [{\"price\": 0.001}]}"))
                .isInstanceOf(RecordMismatch.class)
                .hasMessageContaining("/parts/0/price");
    }

    @Test
    void theDraftIsThatWhichTheSchemaNames() {
        String tuple = "\"prefixItems\": [{\"type\": \"string\"}]}";
        check(SchemaParser.parse(SchemaFormat.JSON, "{" + tuple), "[1]");
        ParsedSchema newest = SchemaParser.parse(
                SchemaFormat.JSON, "{\"$schema\": \"https://json-schema.org/draft/2020-12/schema\", " + tuple);
        assertThatThrownBy(() -> check(newest, "[1]")).isInstanceOf(RecordMismatch.class);
    }

    @Test
    @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aCheckThatWouldTakeForEverIsRefused() {
        ParsedSchema doubling = SchemaParser.parse(SchemaFormat.JSON, """
                {"items": {"allOf": [{"$ref": "#"}, {"$ref": "#"}]}}""");
        check(doubling, "[[[1]]]");
        assertThatThrownBy(() -> check(doubling, "[".repeat(50) + "]".repeat(50)))
                .isInstanceOf(RecordMismatch.class)
                .hasMessageContaining("too many steps");

        ParsedSchema backtracking = SchemaParser.parse(SchemaFormat.JSON, "{\"pattern\": \"^(.*a){20}$\"}");
        assertThatThrownBy(() -> check(backtracking, '"' + "a".repeat(60) + "!\""))
                .isInstanceOf(RecordMismatch.class)
                .hasMessageContaining("the pattern '^(.*a){20}$' takes too many steps");
    }

    @Test
    void aPatternHasLookaheadsAndEndsOnlyAtTheEnd() {
        ParsedSchema schema = SchemaParser.parse(SchemaFormat.JSON, "{\"pattern\": \"^(?!b)[a-z]+$\"}");
        check(schema, '"' + "a".repeat(1_000_000) + '"');
        for (String text : new String[] {"\"ba\"", "\"a\\n\""}) {
            assertThatThrownBy(() -> check(schema, text)).hasMessageContaining("does not fit");
        }
    }

    @Test
    void nothingIsFetched() throws IOException {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String url = "http://127.0.0.1:" + server.getLocalPort() + "/x";
            assertThatThrownBy(() -> SchemaParser.parse(SchemaFormat.JSON, "{\"$ref\": \"" + url + "\"}"))
                    .hasMessageContaining("nothing is fetched");
            check(SchemaParser.parse(SchemaFormat.JSON, "{\"$schema\": \"" + url + "\"}"), "1");
            String dynamic =
                    "{\"$schema\": \"https://json-schema.org/draft/2020-12/schema\", \"$dynamicRef\": \"" + url + "\"}";
            assertThatThrownBy(() -> check(SchemaParser.parse(SchemaFormat.JSON, dynamic), "1"))
                    .isInstanceOfAny(InvalidSchema.class, RecordMismatch.class);
            server.setSoTimeout(1);
            assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }
}
