package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

/** librdkafka, which speaks the original transaction protocol. */
class KcatTransactionInterop extends SharedBroker {
    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }

    @Test
    void itTakesOverAnOpenTransactionCommitsItsOwnAndReadsOnlyThat() throws Exception {
        Program kcat = Program.of("kcat", "-q", "-b", broker.bootstrapServers(), "-t", "quakes", "-p", "0");
        try (var session = new WireSession(broker.bootstrapServers())) {
            var abandoned = new WireProducer(WireTopic.create(session, "quakes"), "loader", Dialect.ORIGINAL);
            abandoned.initialise(600_000);
            assertThat(abandoned.write(0, "abandoned")).isEqualTo(Errors.NONE);

            kcat.with("-P", "-X", "transactional.id=loader")
                    .run(Earthquakes.text())
                    .orThrow();
            WireSession.poll(
                    abandoned::describe, state -> state.transactionState().equals("CompleteCommit"));
        }

        assertThat(kcat.with("-C", "-e").run().orThrow()).isEqualTo(Earthquakes.text());
        assertThat(kcat.with("-C", "-e", "-X", "isolation.level=read_uncommitted")
                        .run()
                        .orThrow())
                .isEqualTo("abandoned\n" + Earthquakes.text());
    }
}
