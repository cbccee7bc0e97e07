package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Checkout;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.client.RegistryRecords;
import dev.weir.schemas.client.SubjectVersion;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Confluent's serializers register and evolve a schema in each format. Weir reads their records, and they read Weir's. */
class RegistryClientsInterop extends SharedBroker {
    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }

    static Stream<Arguments> clients() {
        Path installed = Provided.installed("schemas");
        Path sources = Checkout.root().resolve("testing/system-tests/src/test/clients");
        return Stream.of(
                        Named.of("Python", Program.of(installed + "/python/bin/python", sources + "/registry.py")),
                        Named.of(
                                "Node.js",
                                Program.of("node", sources + "/registry.cjs")
                                        .withVariable("NODE_PATH", installed + "/node_modules")))
                .flatMap(client -> Stream.of(SchemaFormat.values()).map(format -> arguments(client, format)));
    }

    @ParameterizedTest
    @MethodSource("clients")
    void recordsGoBothWaysThroughAnEvolution(Program client, SchemaFormat format) throws Exception {
        String url = await().ignoreExceptions()
                .until(
                        () -> WeirProcess.httpUrl(broker) + "/registry",
                        found -> RegistryTest.clientOf(found).subjects() != null);
        String topic = uniqueName();
        Program run = client.with(url, topic, format.name());
        List<String> written = run.with("write").run().orThrow().lines().toList();
        assertThat(written).hasSize(3).endsWith("refused 409");
        assertThat(RegistryTest.clientOf(url).versions(topic + "-value")).containsExactly(1, 2);

        var records = new RegistryRecords(RegistryTest.clientOf(url), JsonForm.PLAIN);
        assertThat(written.subList(0, 2))
                .map(hex -> new String(records.decode(HexFormat.of().parseHex(hex)), UTF_8).replace(" ", ""))
                .containsExactly("{\"id\":1}", "{\"id\":2,\"note\":\"größer\"}");

        byte[] own = records.bySubject(topic + "-value", SubjectVersion.LATEST)
                .encode("{\"id\": 3, \"note\": \"é\"}".getBytes(UTF_8));
        assertThat(run.with("read", written.get(1), HexFormat.of().formatHex(own))
                        .run()
                        .orThrow()
                        .lines())
                .containsExactly("2 größer", "3 é");
    }
}
