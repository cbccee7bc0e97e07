package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.MachineFaults;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real node is started once with its clock a year ahead. */
class WrongClockTest {
    private BrokerProcess node;

    private record Kinds(
            TopicPartition expiring, TopicPartition compacted, TopicPartition tiered, TopicPartition kept) {
        List<TopicPartition> all() {
            return List.of(expiring, compacted, tiered, kept);
        }
    }

    private TopicPartition create(String name, Map<String, String> settings) throws Exception {
        return node.clients().createTopic(name, 1, settings).get(0);
    }

    private Kinds createKinds(String prefix) throws Exception {
        return new Kinds(
                create(prefix + "-expiring", Map.of("retention.ms", "2000")),
                create(prefix + "-compacted", Map.of("cleanup.policy", "compact", "max.compaction.lag.ms", "1000")),
                create(prefix + "-tiered", Map.of("remote.storage.enable", "true", "local.retention.ms", "1000")),
                create(prefix + "-kept", Map.of()));
    }

    private void writeToEach(Kinds topics) throws Exception {
        try (var producer = node.clients().producer(Map.of())) {
            for (TopicPartition partition : topics.all()) {
                producer.send(new ProducerRecord<>(partition.topic(), "key".getBytes(UTF_8), new byte[1]))
                        .get();
            }
        }
    }

    private static long offsetOf(Admin admin, TopicPartition partition, OffsetSpec spec) throws Exception {
        return admin.listOffsets(Map.of(partition, spec))
                .partitionResult(partition)
                .get()
                .offset();
    }

    private void awaitAllOfThreeRecordsHandled(Admin admin, Kinds topics, String group) throws Exception {
        admin.alterConsumerGroupOffsets(group, Map.of(topics.kept(), new OffsetAndMetadata(1)))
                .all()
                .get();
        await().atMost(Topics.PATIENCE).untilAsserted(() -> {
            assertThat(offsetOf(admin, topics.expiring(), OffsetSpec.earliest()))
                    .isEqualTo(3);
            assertThat(offsetOf(admin, topics.tiered(), OffsetSpec.earliestLocal()))
                    .isEqualTo(3);
            var fetched = new Wire(node.bootstrapServers()).fetch(topics.compacted(), 0);
            assertThat(((MemoryRecords) fetched.records()).records())
                    .map(record -> record.offset())
                    .containsExactly(2L);
            String lag = new CliFixture(node.bootstrapServers(), "", false).out("lag --format json --group " + group);
            assertThat(lag.replaceAll("\\s", "")).containsPattern("\"wait_seconds\":[1-9]\\d?[.,]");
        });
        assertThat(offsetOf(admin, topics.kept(), OffsetSpec.earliest())).isZero();
        assertThat(offsetOf(admin, topics.tiered(), OffsetSpec.earliest())).isZero();
    }

    @Test
    void nothingIsDeletedEarlyAndEverythingWorksOnceTheClockIsRight(@TempDir Path directory) throws Exception {
        node = WeirProcess.serve(
                MachineFaults.preloadedInto(WeirProcess.fromClassPath(), directory),
                directory,
                "--set=log_retention_check_interval_ms=50",
                "--set=log_compaction_interval_ms=50",
                "--set=cloud_storage_url=file://" + directory.resolve("store"));
        try (BrokerProcess running = node;
                Admin admin = node.clients().admin()) {
            MachineFaults machine = new MachineFaults(running);
            running.start();
            Kinds old = createKinds("old");
            for (Duration ahead : List.of(Duration.ofDays(365), Duration.ZERO)) {
                writeToEach(old);
                // Retention has looked by now.
                Thread.sleep(500);
                running.kill();
                machine.shiftClock(ahead);
                running.start();
                Thread.sleep(500);
            }
            writeToEach(old);
            Kinds fresh = createKinds("new");
            for (int record = 0; record < 3; record++) {
                writeToEach(fresh);
            }

            awaitAllOfThreeRecordsHandled(admin, old, "old");
            awaitAllOfThreeRecordsHandled(admin, fresh, "new");
            assertThat(running.log()).contains("What was written later counts as written now");
        }
    }
}
