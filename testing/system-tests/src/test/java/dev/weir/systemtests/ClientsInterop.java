package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Checkout;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Clients in other languages create a topic, write to it, read it in a group and commit. */
class ClientsInterop extends SharedBroker {
    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }

    static Stream<Named<Program>> clients() {
        Path installed = Provided.installed("clients");
        Path sources = Checkout.root().resolve("testing/system-tests/src/test/clients");
        return Stream.of(
                Named.of("confluent-kafka", Program.of(installed + "/python/bin/python", sources + "/confluent.py")),
                Named.of("kafka-python", Program.of("/usr/bin/python3", sources + "/pure_python.py")),
                Named.of(
                        "kafkajs",
                        Program.of("node", sources + "/kafkajs.cjs")
                                .withVariable("NODE_PATH", installed + "/node_modules")),
                Named.of("Sarama", Program.of(installed + "/sarama")));
    }

    @ParameterizedTest
    @MethodSource("clients")
    void theEarthquakesComeBackAsTheyWent(Program client) throws Exception {
        String topic = uniqueName();

        String read = client.with(broker.bootstrapServers(), topic)
                .run(Earthquakes.text())
                .orThrow();

        assertThat(read).isEqualTo(Earthquakes.text());
        assertThat(Topics.committed(broker.clients(), topic))
                .isGreaterThanOrEqualTo(Earthquakes.lines().size());
    }
}
