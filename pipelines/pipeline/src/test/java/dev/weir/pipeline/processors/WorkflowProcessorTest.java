package dev.weir.pipeline.processors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.ConfigException;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkflowProcessorTest {
    private static final String CHAIN = """
        workflow:
          branches:
            a: {request_map: root = this.tens, processors: [mapping: root = this + 1], result_map: root.sum = this}
            b: {request_map: 'root = if this.n == 0 { deleted() } else { this.n }', processors: [mapping: root = this * 10], result_map: root.tens = this}
        """;

    private final Phaser together = new Phaser(2);
    private final ComponentTester tester =
            new ComponentTester(Component.processor("meet", "", Type.block(), (config, context) -> batch -> {
                together.awaitAdvanceInterruptibly(together.arrive());
                return List.of(batch);
            }));

    @AfterEach
    void close() {
        tester.close();
    }

    private List<Message> run(String yaml, String... texts) throws InterruptedException {
        return tester.processor(yaml)
                .process(Stream.of(texts).map(Message::of).toList())
                .get(0);
    }

    @Test
    void theDocumentSaysWhatBecameOfEachBranch() throws InterruptedException {
        List<Message> results = run(CHAIN, "{\"n\":2}", "{\"n\":0,\"tens\":5}", "{\"n\":\"x\",\"tens\":1}");
        assertThat(results).allMatch(message -> message.error() == null);
        assertThat(results.get(0).text())
                .isEqualTo("{\"meta\":{\"workflow\":{\"succeeded\":[\"a\",\"b\"]}},\"n\":2,\"sum\":21,\"tens\":20}");
        assertThat(results.get(1).text()).contains("{\"skipped\":[\"b\"],\"succeeded\":[\"a\"]}", "\"sum\":6");
        assertThat(results.get(2).text()).contains("{\"failed\":{\"b\":\"processors failed: ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        {"succeeded":["b"]} # 2
        {"skipped":["b"]} # 2
        {"apply":["a"]} # 2
        {"apply":["a","b"],"skipped":["b"]} # 31
        {"failed":{"b":"no"}} # 31
        """)
    void aSecondPassRepeatsOnlyWhatIsLeft(String earlier, String sum) throws InterruptedException {
        Object result = run(CHAIN, "{\"n\":3,\"tens\":1,\"meta\":{\"workflow\":%s}}".formatted(earlier))
                .get(0)
                .structured();
        assertThat(Json.toText(Json.get(result, "sum"))).isEqualTo(sum);
        assertThat(Json.toText(Json.get(result, "meta.workflow.previous"))).isEqualTo(earlier);
    }

    @Test
    void withoutAPathAFailureFlagsTheMessage() throws InterruptedException {
        assertThat(run(CHAIN + "  meta_path: ''", "{\"n\":\"x\"}", "{\"n\":1}"))
                .extracting(Message::error)
                .containsExactly("workflow branches failed: [a b]", null);
        assertThat(run(CHAIN, "[1]", "text")).allMatch(message -> message.error() != null);
    }

    @Test
    void theBranchesOfATierRunAtOnce() throws InterruptedException {
        assertThat(run("""
        workflow:
          meta_path: ''
          branches:
            a: {request_map: root = this, processors: [meet: {}], result_map: root.a = this.keys()}
            b: {request_map: root = this, processors: [meet: {}], result_map: root.b = this.keys()}
        """, "{\"n\":1}").get(0).text()).isEqualTo("{\"a\":[\"n\"],\"b\":[\"n\"],\"n\":1}");
    }

    /** By their names alone, the reader would come first. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        root = this.doc.x # root.doc.x = 7
        root = doc.x.number() # root.doc = {"x": 7}
        root = this.doc.(y | x) # root.doc.x = 7
        root = this.doc.get("x") # root.doc.x = 7
        root = match this.doc { _ => this.x } # root.doc.x = 7
        root = json("doc.x") # root = {"doc": {"x": 7}}
        root = @k # meta k = 7
        root = metadata("k") # meta = {"k": 7}
        """)
    void aBranchWaitsForWhatItReads(String request, String result) throws InterruptedException {
        assertThat(run("""
        workflow:
          branches:
            a: {request_map: '%s', processors: [], result_map: root.got = this}
            b: {processors: [], result_map: '%s'}
        """.formatted(request, result), "{}").get(0).text()).contains("\"got\":7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        order: [] # wait for each other
        order: [[a]] # order lacks the branches [b]
        order: [[a], [], [b]] # an empty tier
        order: [[a], [b, a]] # 'a' twice
        order: [[a, b, c]] # 'c' is neither
        """)
    void aWrongOrderIsRefused(String order, String reason) {
        assertThatThrownBy(() -> run("""
        workflow:
          %s
          branches:
            a: {request_map: root = this.b, processors: [], result_map: root.a = this}
            b: {request_map: root = this.a, processors: [], result_map: root.b = this}
        """.formatted(order), "{}"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(reason);
    }
}
