package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.junit.jupiter.api.Test;

class ShareGroupTest extends ShareGroupContract {
    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }

    @Test
    void lagTellsWhatWaitsWhatIsInFlightAndWhatCameAgain() throws Exception {
        write(0, 10);
        var member = member("share.acquire.mode=record_limit", "max.poll.records=4");
        var records = next(member);
        member.acknowledge(records.get(1), AcknowledgeType.REJECT);
        assertThat(acknowledge(member, records.subList(2, 4), AcknowledgeType.RELEASE))
                .isEmpty();
        CliFixture cli = new CliFixture(broker);
        assertThat(cli.out("lag --group %s --format json", group))
                .contains("\"lag\":9,", "\"waiting\":8,\"in_flight\":1,\"redeliveries\":2,\"given_up\":1,")
                .containsPattern("\"wait_seconds\":(?!0\\.0,)\\d");
        assertThat(cli.out("lag --group %s", group)).contains("8 waiting, 1 in flight, 2 redeliveries, 1 given up");
        assertThat(cli.out("group describe %s", group)).containsPattern(group + " +0 +0 +10 +10 +8 +1 +2 +1 ");
    }
}
