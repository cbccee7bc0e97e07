package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.producer.ProducerRecord;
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

    @Test
    void theMarkersAmongFinishedRecordsHideNoneThatWait() throws Exception {
        try (var producer = broker.clients().producer(Map.of("transactional.id", group));
                var member = new WireShareSession(broker.clients(), group, group)) {
            producer.initTransactions();
            for (int sent = 0; sent < 20; sent++) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>(group, new byte[1])).get();
                producer.commitTransaction();
            }
            member.join(group);
            List<Long> taken = member.take(12);
            assertThat(taken).hasSize(12);
            for (long offset : taken.subList(1, 12)) {
                assertThat(member.acknowledge(AcknowledgeType.ACCEPT, offset, offset))
                        .isEqualTo(Errors.NONE);
            }
            CliFixture cli = new CliFixture(broker);
            await().untilAsserted(() -> assertThat(cli.out("lag --group %s --format json", group))
                    .contains("\"offset_lag\":40,\"lag\":9,", "\"waiting\":8,\"in_flight\":1,"));
        }
    }

    @Test
    void deletedRecordsAreNotInFlightAndThoseThatWereFinishedAreNoLoss() throws Exception {
        write(0, 10);
        try (var member = new WireShareSession(broker.clients(), group, group)) {
            member.join(group);
            assertThat(member.take(7)).hasSize(7);
            assertThat(member.acknowledge(AcknowledgeType.ACCEPT, 2, 4)).isEqualTo(Errors.NONE);
            admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(6)))
                    .all()
                    .get();
            assertThat(new CliFixture(broker).out("lag --group %s --format json", group))
                    .contains("\"lag\":4,", "\"deleted_unread\":3,\"waiting\":3,\"in_flight\":1,");
        }
    }
}
