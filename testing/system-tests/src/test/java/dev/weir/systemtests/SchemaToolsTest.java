package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.cli.WeirCommand;
import dev.weir.cli.terminal.StopRequest;
import dev.weir.cli.terminal.Terminal;
import dev.weir.embedded.Weir;
import dev.weir.harness.Ports;
import dev.weir.harness.Program;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code weir schema}, and records with a schema in the command and the console. */
class SchemaToolsTest {
    private static final String ORDER =
            "{\"type\":\"record\",\"name\":\"Order\",\"fields\":[{\"name\":\"id\",\"type\":\"long\"}%s]}";

    @TempDir
    Path directory;

    private Weir weir;

    @BeforeEach
    void start() {
        weir = Weir.builder().http("127.0.0.1:0").set("shards", "1").start();
    }

    @AfterEach
    void stop() {
        weir.close();
    }

    private Program.Result run(String line, String input) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        var terminal = new Terminal(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                out,
                new PrintStream(err, true, UTF_8),
                () -> false,
                Map.of("WEIR_BROKERS", weir.bootstrapServers(), "WEIR_REGISTRY", weir.httpUrl() + "/registry"),
                new StopRequest());
        int exitCode = WeirCommand.run(terminal, line.split(" "));
        return new Program.Result(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    }

    private String out(String line) {
        return run(line, "").orThrow();
    }

    private void registerOrder() {
        run("schema create orders-value - --type avro", ORDER.formatted("")).orThrow();
    }

    @Test
    void schemasAreCreatedCheckedListedAndDeleted() throws Exception {
        Path money = Files.writeString(
                directory.resolve("money.proto"),
                "\uFEFFsyntax = \"proto3\";\r\nmessage Money { int64 cents = 1; }\r\n");
        assertThat(out("schema create money " + money + " --format json"))
                .isEqualTo("[{\"subject\":\"money\",\"version\":1,\"id\":1}]\n");
        run(
                        "schema create bill - --type protobuf --reference money.proto=money:1",
                        "import 'money.proto'; message Bill { optional Money sum = 1; }")
                .orThrow();
        registerOrder();

        Program.Result refused = run(
                "schema check orders-value - --type avro", ORDER.formatted(",{\"name\":\"note\",\"type\":\"string\"}"));
        assertThat(refused.exitCode()).isOne();
        assertThat(refused.err()).contains("the field 'note'");
        assertThat(run("schema check orders-value - --type avro", ORDER.formatted(""))
                        .orThrow())
                .contains("true");
        assertThat(out("schema list"))
                .containsPattern("bill +1 +2 +protobuf\nmoney +1 +1 +protobuf\norders-value +1 +3 +avro");
        assertThat(out("schema get orders-value"))
                .isEqualTo(out("schema get --id 3"))
                .isEqualTo(ORDER.formatted("") + "\n");
        assertThat(out("schema get bill --format json")).contains("\"name\":\"money.proto\"");

        assertThat(run("schema delete bill", "").err()).contains("--yes");
        assertThat(run("schema delete money -y", "").err()).contains("Another schema refers to");
        out("schema delete bill -y");
        out("schema delete bill --schema-version 1 --permanent -y");
        assertThat(run("schema get --id 2", "").err()).contains("not found");
        assertThat(run("schema list --registry http://127.0.0.1:" + Ports.free(), "")
                        .err())
                .contains("Cannot reach the schema registry");
    }

    @Test
    void theCommandWritesAndReadsRecordsAsJson() {
        registerOrder();
        Program.Result produced =
                run("topic produce orders --subject orders-value --key-field id", "{\"id\": 1}\n{\"id\": \"two\"}\n");
        assertThat(produced.exitCode()).isOne();
        assertThat(produced.err()).contains("at /id");
        assertThat(out("topic consume orders -e")).isEqualTo("\0\0\0\0\1\2\n");

        run("topic produce orders", "plain\n").orThrow();
        Program.Result consumed = run("topic consume orders -e --decode -f %k=%v", "");
        assertThat(consumed.out()).isEqualTo("1={\"id\":1}\n");
        assertThat(consumed.err()).contains("Cannot decode offset 1 of partition 0");
    }

    @Test
    void theConsoleWritesShowsAndSearchesRecordsAsJson() throws Exception {
        var console = new ConsoleClient(weir.httpUrl());
        out("topic create orders");
        assertThat(console.refusal("produce", Map.of("topic", "orders", "subject", "orders-value", "value", "{}")))
                .startsWith("404");
        registerOrder();
        console.post(
                "produce", Map.of("topic", "orders", "subject", "orders-value", "value", "{\"id\": 9007199254740993}"));
        console.post("produce", Map.of("topic", "orders", "value", "\0\0\0\0\7 no such id"));
        assertThat(console.refusal("produce", Map.of("topic", "orders", "subject", "orders-value", "value", "{}")))
                .startsWith("400")
                .contains("/id");

        JsonNode records = console.get("records?topic=orders").get("records");
        assertThat(records.at("/0/value/decoded/text").asText()).isEqualTo("{\"id\":9007199254740993}");
        assertThat(records.at("/0/value/decoded/schema_id").asInt()).isOne();
        assertThat(records.at("/1/value").has("decoded")).isFalse();
        run("schema create notes - --type json", "{}").orThrow();
        console.post("produce", Map.of("topic", "orders", "subject", "notes", "value", "[1]"));
        assertThat(console.get("records?topic=orders&from=2")
                        .at("/records/0/value/decoded/text")
                        .asText())
                .isEqualTo("[1]");
        for (String search : List.of("text=740993", "filter=this.id%3E1")) {
            assertThat(console.get("search?topic=orders&" + search).findValuesAsText("offset"))
                    .containsExactly("0");
        }
    }
}
