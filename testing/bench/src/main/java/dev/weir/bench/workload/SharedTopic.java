package dev.weir.bench.workload;

import static java.util.Objects.requireNonNull;

import dev.weir.harness.Clients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * A topic that is written steadily, read by a group of each protocol whose members come and go, and trimmed behind the
 * slower group.
 */
final class SharedTopic implements AutoCloseable {
    private static final int RECORD_BYTES = 1000;
    private static final Duration WRITE_PERIOD = Duration.ofMillis(20);
    private static final int RECORDS_A_WRITE = 40;
    private static final Duration TRIM_PERIOD = Duration.ofSeconds(5);
    private static final List<Duration> MEMBER_LIVES = List.of(Duration.ofSeconds(7), Duration.ofSeconds(11));
    private static final Duration TIME_TO_CATCH_UP = Duration.ofMinutes(1);

    private final Clients clients;
    private final RecordScript script;
    private final ScriptWriter writer;
    private final Admin admin;
    private final List<Group> groups = List.of(new Group("classic"), new Group("consumer"));

    SharedTopic(Clients clients) throws ExecutionException, InterruptedException {
        this.clients = clients;
        script = new RecordScript(clients.createTopic("shared", BulkWorkload.PARTITIONS, Map.of()), RECORD_BYTES);
        writer = new ScriptWriter(clients, script, Map.of());
        admin = clients.admin();
    }

    void startOn(BackgroundTasks chores) {
        chores.start(WRITE_PERIOD, () -> writer.write(RECORDS_A_WRITE));
        chores.start(TRIM_PERIOD, this::trim);
        for (Group group : groups) {
            for (Duration life : MEMBER_LIVES) {
                chores.start(life.plusSeconds(1), () -> group.readAsNewMember(life, () -> false));
            }
        }
    }

    /** Call it once the chores have finished. Returns how many records there were. */
    int checkThatEveryRecordWasRead() {
        for (Group group : groups) {
            group.readAsNewMember(TIME_TO_CATCH_UP, () -> group.seenCount() == writer.sent());
            if (group.seenCount() != writer.sent()) {
                throw new IllegalStateException("The %s group read %d of %d records"
                        .formatted(group.protocol, group.seenCount(), writer.sent()));
            }
        }
        return writer.sent();
    }

    private void trim() throws ExecutionException, InterruptedException {
        List<Map<TopicPartition, OffsetAndMetadata>> commits = new ArrayList<>();
        for (Group group : groups) {
            commits.add(admin.listConsumerGroupOffsets(group.protocol)
                    .partitionsToOffsetAndMetadata()
                    .get());
        }
        Map<TopicPartition, RecordsToDelete> cuts = new HashMap<>();
        for (TopicPartition partition : script.partitions()) {
            long slowest = commits.stream()
                    .map(ofGroup -> ofGroup.get(partition))
                    .mapToLong(commit -> commit == null ? 0 : commit.offset())
                    .min()
                    .orElseThrow();
            cuts.put(partition, RecordsToDelete.beforeOffset(slowest));
        }
        for (var cut : admin.deleteRecords(cuts).lowWatermarks().entrySet()) {
            if (cut.getValue().get().lowWatermark()
                    < requireNonNull(cuts.get(cut.getKey())).beforeOffset()) {
                throw new IllegalStateException(cut.getKey() + " was not trimmed as far as was asked");
            }
        }
    }

    @Override
    public void close() {
        writer.close();
        admin.close(Duration.ZERO);
    }

    /** It is named after its protocol. A rebalance may repeat records, so it keeps which ones it has seen. */
    private final class Group {
        private final String protocol;
        private final BitSet seen = new BitSet();

        Group(String protocol) {
            this.protocol = protocol;
        }

        void readAsNewMember(Duration life, BooleanSupplier isDone) {
            long endNanos = System.nanoTime() + life.toNanos();
            try (var member = clients.consumer(Map.of(
                    ConsumerConfig.GROUP_ID_CONFIG,
                    protocol,
                    ConsumerConfig.GROUP_PROTOCOL_CONFIG,
                    protocol,
                    ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
                    true,
                    ConsumerConfig.AUTO_COMMIT_INTERVAL_MS_CONFIG,
                    500))) {
                member.subscribe(List.of("shared"));
                while (System.nanoTime() - endNanos < 0 && !isDone.getAsBoolean()) {
                    member.poll(Duration.ofMillis(200)).forEach(record -> see(script.check(record)));
                }
            }
        }

        private synchronized void see(int number) {
            seen.set(number);
        }

        synchronized int seenCount() {
            return seen.cardinality();
        }
    }
}
