package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** Transactions of the stock client across {@code kill -9}. */
class TransactionCrashTest extends SharedBroker {
    private static final String GROUP = "copier";

    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory, "--set", "journal_checkpoint_bytes=100000");
    }

    @Test
    void eachTransactionIsWholeOrAbsentAndNoneIsHeldUp() throws Exception {
        List<TopicPartition> partitions = broker.clients().createTopic("ledger", 4, Map.of("write.caching", "true"));
        var ended = new AtomicInteger();
        var stop = new AtomicBoolean();
        CompletableFuture<List<String>> load =
                CompletableFuture.supplyAsync(() -> transactUntil(stop, partitions, ended));
        try {
            for (int kills = 0; kills <= 3; kills++) {
                if (kills > 0) {
                    broker.kill();
                    broker.start();
                }
                int target = ended.get() + 60;
                await().atMost(Topics.PATIENCE)
                        .pollInterval(Duration.ofMillis(3))
                        .until(() -> load.isDone() || ended.get() >= target);
            }
        } finally {
            stop.set(true);
        }
        List<String> committed = load.get();

        Map<String, Object> config =
                Map.of("group.id", GROUP, "isolation.level", "read_committed", "fetch.max.wait.ms", 10);
        try (var consumer = broker.clients().consumer(config)) {
            for (TopicPartition partition : partitions) {
                consumer.assign(List.of(partition));
                consumer.seek(partition, 0);
                assertThat(Topics.take(consumer, committed.size()))
                        .map(Topics::value)
                        .isEqualTo(committed);
                // One record and one marker for each transaction, however often a restart sent the marker again.
                assertThat(consumer.endOffsets(List.of(partition))).containsValue(2L * ended.get());
            }
            assertThat(consumer.committed(Set.of(partitions.get(0))).values())
                    .map(offset -> Long.toString(offset.offset()))
                    .containsExactly(committed.get(committed.size() - 1));
        }
    }

    /** Aborts every third transaction, ends on a commit, and returns the numbers of those that it committed. */
    @SuppressWarnings("FutureReturnValueIgnored") // A record that fails makes its transaction fail.
    private List<String> transactUntil(AtomicBoolean stop, List<TopicPartition> partitions, AtomicInteger ended) {
        List<String> committed = new ArrayList<>();
        try (var producer = broker.clients().producer(Map.of("transactional.id", "ledger"));
                var member = broker.clients().consumer(Map.of("group.id", GROUP))) {
            producer.initTransactions();
            for (int number = 0; !stop.get() || number % 3 != 0; number = ended.incrementAndGet()) {
                String value = Integer.toString(number);
                producer.beginTransaction();
                partitions.forEach(partition -> producer.send(
                        new ProducerRecord<>(partition.topic(), partition.partition(), null, value.getBytes(UTF_8))));
                producer.flush();
                producer.sendOffsetsToTransaction(
                        Map.of(partitions.get(0), new OffsetAndMetadata(number)), member.groupMetadata());
                if (number % 3 == 0) {
                    producer.abortTransaction();
                } else {
                    producer.commitTransaction();
                    committed.add(value);
                }
            }
        }
        return committed;
    }
}
