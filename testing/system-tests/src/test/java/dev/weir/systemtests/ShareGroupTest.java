package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class ShareGroupTest extends ShareGroupContract {
    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }

    @Test
    void lagTellsWhatWaitsWhatIsInFlightAndWhatCameAgain() throws Exception {
        write(0, 10);
        try (var member = new WireShareSession(broker.clients(), group, group)) {
            member.join(group);
            assertThat(member.take(4)).hasSize(4);
            assertThat(member.acknowledge(AcknowledgeType.REJECT, 1, 1)).isEqualTo(Errors.NONE);
            assertThat(member.acknowledge(AcknowledgeType.RELEASE, 2, 3)).isEqualTo(Errors.NONE);
            CliFixture cli = new CliFixture(broker);
            assertThat(cli.out("lag --group %s --format json", group))
                    .contains("\"lag\":9,", "\"waiting\":8,\"in_flight\":1,\"redeliveries\":2,\"given_up\":1,")
                    .containsPattern("\"wait_seconds\":(?!0\\.0,)\\d");
            assertThat(cli.out("lag --group %s", group)).contains("8 waiting, 1 in flight, 2 redeliveries, 1 given up");
            assertThat(cli.out("group describe %s", group)).containsPattern(group + " +0 +0 +10 +10 +8 +1 +2 +1 ");
        }
    }
}
