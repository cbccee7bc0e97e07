package dev.weir.systemtests.stored;

import static dev.weir.systemtests.stored.Node.bytes;
import static org.apache.kafka.common.IsolationLevel.READ_COMMITTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.systemtests.Topics;
import dev.weir.systemtests.Wire;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.requests.EndTxnRequest;

/**
 * A commit whose marker has not reached its group, so that its offset is still pending. An open transaction would not
 * do: it times out, and an abort leaves nothing of its offsets to check.
 */
final class DecidedTransaction implements Content {
    private static final OffsetAndMetadata PENDING = new OffsetAndMetadata(1, "pending");

    /** Under both names it is in one of three coordinator lanes, and the transactional ids are in the others. */
    static String group(String name) {
        return name + "-payers";
    }

    /** Leaves it open, for {@link #decide}. */
    @Override
    public void write(Node node, String name) throws Exception {
        TopicPartition payments =
                node.clients.createTopic(name + "-payments", 1, Map.of()).get(0);
        var producer =
                node.clients.producer(Map.of("transactional.id", name + "-clerk", "transaction.timeout.ms", 600_000));
        node.closeAfterKill(() -> producer.close(Duration.ZERO));
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(payments.topic(), bytes("paid"))).get();
        try (var consumer = node.clients.consumer(Map.of("group.id", group(name)))) {
            producer.sendOffsetsToTransaction(Map.of(payments, PENDING), consumer.groupMetadata());
        }
    }

    /** For a cluster in which the group's lane is offline. */
    static void decide(Cluster cluster, String name) throws Exception {
        String id = name + "-clerk";
        Node.soon().until(() -> {
            TransactionDescription transaction = cluster.first
                    .admin
                    .describeTransactions(List.of(id))
                    .description(id)
                    .get();
            if (transaction.state() == TransactionState.ONGOING) {
                var commit = new EndTxnRequestData()
                        .setTransactionalId(id)
                        .setProducerId(transaction.producerId())
                        .setProducerEpoch((short) transaction.producerEpoch())
                        .setCommitted(true);
                new Wire(cluster.processes.node(transaction.coordinatorId()).bootstrapServers())
                        .exchange(new EndTxnRequest.Builder(commit, true).build());
            }
            return transaction.state() == TransactionState.PREPARE_COMMIT;
        });
    }

    @Override
    public void check(Node node, String name) throws Exception {
        var payments = new TopicPartition(name + "-payments", 0);
        // A consumer waits for offsets that a transaction has left pending.
        try (var consumer = node.clients.consumer(Map.of("group.id", group(name)))) {
            assertThat(consumer.committed(Set.of(payments))).containsEntry(payments, PENDING);
        }
        assertThat(node.read(payments, READ_COMMITTED)).map(Topics::value).containsExactly("paid");
    }
}
