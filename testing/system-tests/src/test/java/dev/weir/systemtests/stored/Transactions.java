package dev.weir.systemtests.stored;

import static dev.weir.systemtests.stored.Node.bytes;
import static org.apache.kafka.common.IsolationLevel.READ_COMMITTED;
import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.systemtests.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** A committed, an aborted and an open transaction, each with a record in two partitions and an offset. */
final class Transactions implements Content {
    @Override
    public void write(Node node, String name) throws Exception {
        node.clients.createTopic(name + "-ledger", 2, Map.of());
        var producer =
                node.clients.producer(Map.of("transactional.id", name + "-teller", "transaction.timeout.ms", 600_000));
        node.closeAfterKill(() -> producer.close(Duration.ZERO));
        producer.initTransactions();
        begin(node, producer, name, "committed", 1);
        producer.commitTransaction();
        begin(node, producer, name, "aborted", 2);
        producer.abortTransaction();
        begin(node, producer, name, "open", 3);
    }

    private static void begin(Node node, Producer<byte[], byte[]> producer, String name, String value, long offset)
            throws Exception {
        producer.beginTransaction();
        for (int partition = 0; partition < 2; partition++) {
            producer.send(new ProducerRecord<>(name + "-ledger", partition, null, bytes(value)))
                    .get();
        }
        try (var consumer = node.clients.consumer(Map.of("group.id", name + "-tellers"))) {
            producer.sendOffsetsToTransaction(
                    Map.of(ledger(name, 0), new OffsetAndMetadata(offset)), consumer.groupMetadata());
        }
    }

    @Override
    public void check(Node node, String name) throws Exception {
        // Whether the open one has timed out depends on the date. A successor aborts it if it has not.
        try (var successor = node.clients.producer(Map.of("transactional.id", name + "-teller"))) {
            successor.initTransactions();
        }
        assertThat(node.admin
                        .describeTransactions(List.of(name + "-teller"))
                        .description(name + "-teller")
                        .get()
                        .producerEpoch())
                .isEqualTo(4);
        for (int partition = 0; partition < 2; partition++) {
            assertThat(node.read(ledger(name, partition), READ_UNCOMMITTED))
                    .map(Topics::value)
                    .containsExactly("committed", "aborted", "open");
            assertThat(node.read(ledger(name, partition), READ_COMMITTED))
                    .map(Topics::value)
                    .containsExactly("committed");
            assertThat(node.offset(ledger(name, partition), OffsetSpec.latest()))
                    .as("three records and three markers")
                    .isEqualTo(6);
        }
        // A consumer waits for offsets that a transaction has left pending.
        try (var consumer = node.clients.consumer(Map.of("group.id", name + "-tellers"))) {
            assertThat(consumer.committed(Set.of(ledger(name, 0)))
                            .get(ledger(name, 0))
                            .offset())
                    .isEqualTo(1);
        }
        assertThat(node.lag(name + "-tellers", ledger(name, 0)).required("lag").asLong(-1))
                .as("lag, which counts neither markers nor aborted records")
                .isZero();
    }

    private static TopicPartition ledger(String name, int partition) {
        return new TopicPartition(name + "-ledger", partition);
    }
}
