package dev.weir.connectors.javascript;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.weir.bloblang.Json;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.ConfigException;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JavaScriptProcessorTest {
    private final ComponentTester tester = new ComponentTester();

    @AfterEach
    void close() {
        tester.close();
    }

    /** In these tests {@code $} stands for {@code benthos.v0_msg_}. */
    private Processor processor(String code, String timeout) {
        return tester.processor("javascript: {timeout: %s, code: %s}"
                .formatted(timeout, new String(Json.write(code.replace("$", "benthos.v0_msg_")), UTF_8)));
    }

    private static List<Message> run(Processor processor, String... texts) throws InterruptedException {
        return processor.process(Stream.of(texts).map(Message::of).toList()).get(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '~', textBlock = """
        $set_string($as_string() + '!') # é😀 # é😀!
        const it = $as_structured(); it.n = 1; delete it.b; $set_structured(it) # {"z":1,"b":2,"a":3} # {"z":1,"a":3,"n":1}
        $as_structured().n = 1 # {"z":9007199254740993,"10":19.90,"2":[1e3,-0,1e999]} # {"z":9007199254740993,"10":19.90,"2":[1e3,-0,1e999],"n":1}
        $as_structured().a # { "a": 1.0 } # { "a": 1.0 }
        $set_structured($as_structured()) # { "a": 1.0 } # {"a":1.0}
        $as_structured().reverse() # [9007199254740992,9007199254740993] # [9007199254740993,9007199254740992]
        const {id, p} = $as_structured(); $set_structured([id + 1n, '' + id, p]) # {"id":18446744073709551615,"p":0.12345678901234567890} # [18446744073709551616,"18446744073709551615",0.12345678901234567890]
        $as_structured().a = 2; $set_string($as_string() + '!') # {"a":1} # {"a":2}!
        $set_structured('text') # not json # "text"
        const all = []; for (const n of [1, 2]) { const twice = n * 2; all.push(() => twice) } $set_structured(all.map(f => f())) # x # [2,4]
        class A { b = 1 } $set_structured({...new A()}) # x # {"b":1}
        (async () => { await 1; $set_string(await Promise.resolve('later')) })() # x # later
        $set_structured([typeof java, typeof Packages, typeof Javy, typeof java_invoke]) # x # ["undefined","undefined","undefined","undefined"]
        """)
    void givesItsResultForEachMessage(String code, String input, String expected) throws InterruptedException {
        assertThat(run(processor(code, "5m"), input, input)).hasSize(2).allSatisfy(result -> {
            assertThat(result.error()).isNull();
            assertThat(result.text()).isEqualTo(expected);
        });
    }

    @Test
    void bytesThatAreNotUtf8AndMetadataPassThrough() throws InterruptedException {
        byte[] bytes = {(byte) 0xff, 0, 'a'};
        Message result = processor("""
                $set_string($as_string());
                $set_meta('copy', $get_meta('n'));
                $set_meta('has', [$exists_meta('n'), $exists_meta('other')]);
                $set_meta('gone', null);
                console.log('%s is', 'this', {a: 1})""", "5m")
                .process(List.of(Message.of(bytes, Map.of("n", 7L, "gone", "x"))))
                .get(0)
                .get(0);
        assertThat(result.bytes()).isEqualTo(bytes);
        assertThat(result.metadata()).isEqualTo(Map.of("n", 7L, "copy", "7", "has", List.of(true, false)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '~', textBlock = """
        throw new Error('no') # Error: no (line 2)
        $get_meta('absent') # no metadata 'absent'
        $as_structured() # SyntaxError
        $as_structured() # (line 2)
        JSON.parse(was) # (line 2)
        $set_structured(undefined) # undefined
        require('absent') # cannot find the module 'absent'
        (function f() { f() })() # calls itself too deeply
        for (const all = []; ; ) all.push(new ArrayBuffer(1 << 22)) # pipeline.max_bytes
        new ArrayBuffer(2e9) # pipeline.max_bytes
        (async () => { await 1; throw new Error('late') })() # late (line 2)
        """)
    void aFailureFlagsOnlyItsMessageAndLeavesItAsItCame(String failing, String error) throws InterruptedException {
        List<Message> results = run(
                processor(
                        "const was = $as_string(); $set_string('changed');\nif (was == 'bad') { " + failing + " }",
                        "5m"),
                "bad",
                "good");
        assertThat(results).extracting(Message::text).containsExactly("bad", "changed");
        assertThat(results.get(0).error()).contains(error);
        assertThat(results.get(1).error()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"for (;;) try { for (;;); } catch {}", "/(a+)+b/.test('a'.repeat(99))"})
    void aScriptWithoutEndIsStoppedAndItsThreadEnds(String code) throws InterruptedException {
        assertThat(run(processor(code, "500ms"), "x").get(0).error()).contains("timeout of 500ms");
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("weir-javascript")) {
                thread.join(60_000);
                assertThat(thread.isAlive()).isFalse();
            }
        }
    }

    @Test
    void requireFindsFilesPackagesAndGlobalFolders(@TempDir Path folder) throws Exception {
        Map<String, String> files = Map.of(
                "app/main.js",
                        "\uFEFFbenthos.v0_msg_set_structured([require('./near').n++, require('pack'), require('far')])",
                "app/near.js", "exports.n = 1 // no line break",
                "node_modules/pack/package.json", "{\"main\": \"lib\"}",
                "node_modules/pack/lib/index.js", "module.exports = require('../data')",
                "node_modules/pack/data.json", "{\"a\": true}",
                "global/far.js", "module.exports = 'far'");
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.createDirectories(folder.resolve(file.getKey()).getParent());
            Files.writeString(folder.resolve(file.getKey()), file.getValue());
        }
        assertThat(run(
                        tester.processor(
                                "javascript: {timeout: 5m, file: '%s/app/main.js', global_folders: ['%1$s/global']}"
                                        .formatted(folder)),
                        "",
                        ""))
                .extracting(Message::text)
                .containsExactly("[1,{\"a\":true},\"far\"]", "[2,{\"a\":true},\"far\"]");
    }

    @Test
    void fetchGivesTheResponseUnlessThatHasNoEnd() throws IOException, InterruptedException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String sent = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            exchange.sendResponseHeaders(201, 0);
            try (OutputStream body = exchange.getResponseBody()) {
                body.write((exchange.getRequestMethod()
                                + exchange.getRequestHeaders().get("X-A")
                                + sent)
                        .getBytes(UTF_8));
                while (sent.equals("endless")) {
                    body.write(new byte[1 << 16]);
                }
            }
        });
        server.start();
        try {
            List<Message> results = run(
                    processor(
                            "const {status, body} = benthos.v0_fetch('http://127.0.0.1:%d', {'X-A': 'b'}, 'PUT', $as_string()); $set_string(status + body)"
                                    .formatted(server.getAddress().getPort()),
                            "5m"),
                    "é",
                    "endless");
            assertThat(results.get(0).text()).isEqualTo("201PUT[b]é");
            assertThat(results.get(1).error()).contains("raise pipeline.max_bytes");
        } finally {
            server.stop(0);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '~', textBlock = """
        {code: "1;\\nlet let = ;"} # (line 2)
        {} # either code or file
        {code: '1', file: a.js} # either code or file
        """)
    void lintFindsAScriptThatCannotRun(String fields, String error) {
        assertThatThrownBy(() -> tester.processor("javascript: " + fields))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(error);
    }
}
