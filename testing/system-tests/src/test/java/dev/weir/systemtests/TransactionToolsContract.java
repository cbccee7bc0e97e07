package dev.weir.systemtests;

import static org.apache.kafka.common.protocol.Errors.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.AbortTransactionSpec;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.message.ListTransactionsRequestData;
import org.apache.kafka.common.message.ListTransactionsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What tools are told of transactions. {@link TransactionContract} builds on it, so that both share one broker. */
abstract class TransactionToolsContract extends SharedBroker {
    static final int HOUR_MILLIS = 3_600_000;

    WireSession session;
    WireTopic topic;
    String group;

    @BeforeEach
    void newTopic() throws IOException {
        session = new WireSession(broker.bootstrapServers());
        topic = WireTopic.create(session, uniqueName());
        group = uniqueName();
    }

    @AfterEach
    void disconnect() throws IOException {
        session.close();
    }

    WireProducer producer(Dialect dialect) {
        return successor(new WireProducer(topic, uniqueName(), dialect), dialect);
    }

    WireProducer successor(WireProducer of, Dialect dialect) {
        WireProducer producer = new WireProducer(topic, of.transactionalId, dialect);
        assertThat(producer.initialise(HOUR_MILLIS)).isEqualTo(NONE);
        return producer;
    }

    WireProducer producerThatWrote(Dialect dialect, String... values) {
        WireProducer producer = producer(dialect);
        assertThat(producer.write(0, values)).isEqualTo(NONE);
        return producer;
    }

    @Test
    void toolsSeeProducersAndTransactions() {
        topic.write(0, "a");
        WireProducer producer = producer(Dialect.VERSION_2);
        assertThat(producer.describe().transactionState()).isEqualTo("Empty");
        assertThat(producer.describe().transactionStartTimeMs()).isEqualTo(-1);
        long beganMillis = System.currentTimeMillis();
        producer.write(0, "b", "c");

        var open = producer.describe();
        assertThat(open.transactionState()).isEqualTo("Ongoing");
        assertThat(open.transactionTimeoutMs()).isEqualTo(HOUR_MILLIS);
        assertThat(open.transactionStartTimeMs()).isBetween(beganMillis, System.currentTimeMillis());
        assertThat(open.topics().find(topic.name()).partitions()).containsExactly(0);
        assertThat(topic.producers(0))
                .extracting("producerId", "producerEpoch", "lastSequence", "coordinatorEpoch", "currentTxnStartOffset")
                .containsExactly(tuple(producer.id, 0, 1, -1, 1L));

        producer.commit();
        assertThat(producer.describe().topics()).isEmpty();
        assertThat(topic.producers(0))
                .extracting("producerEpoch", "lastSequence", "currentTxnStartOffset")
                .containsExactly(tuple(1, -1, -1L));
    }

    @Test
    void anAdministratorAbortsAnOpenTransaction() throws Exception {
        WireProducer producer = producerThatWrote(Dialect.VERSION_2, "first");
        producer.commit();
        producer.write(0, "stuck");
        topic.write(0, "behind");
        var partition = new TopicPartition(topic.name(), 0);
        int coordinatorEpoch = topic.producers(0).get(0).coordinatorEpoch();
        try (Admin admin = broker.clients().admin()) {
            AdminContract.assertRefused(
                    admin.abortTransaction(
                                    new AbortTransactionSpec(partition, producer.id, (short) 0, coordinatorEpoch))
                            .all(),
                    InvalidProducerEpochException.class);
            assertThat(topic.readCommitted(0)).containsExactly("0:first", "1:COMMIT");

            admin.abortTransaction(new AbortTransactionSpec(partition, producer.id, producer.epoch, coordinatorEpoch))
                    .all()
                    .get();
        }
        assertThat(topic.readCommitted(0)).containsExactly("0:first", "1:COMMIT", "3:behind", "4:ABORT");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void transactionsAreListedByFilter(int version) {
        WireProducer open = producerThatWrote(Dialect.VERSION_2, "a");
        WireProducer empty = producer(Dialect.VERSION_2);
        Supplier<ListTransactionsRequestData> both =
                () -> new ListTransactionsRequestData().setProducerIdFilters(List.of(open.id, empty.id));
        Function<ListTransactionsRequestData, ListTransactionsResponseData> list =
                request -> session.call(request, version, ListTransactionsResponseData.class);

        assertThat(list.apply(both.get()).transactionStates())
                .extracting("transactionalId", "transactionState")
                .containsExactlyInAnyOrder(
                        tuple(open.transactionalId, "Ongoing"), tuple(empty.transactionalId, "Empty"));
        var filtered = list.apply(both.get().setStateFilters(List.of("Ongoing", "Dead", "Asleep")));
        assertThat(filtered.transactionStates()).extracting("producerId").containsExactly(open.id);
        assertThat(filtered.unknownStateFilters()).containsExactly("Asleep");
        if (version >= 1) {
            assertThat(list.apply(both.get().setStateFilters(List.of("Ongoing")).setDurationFilter(HOUR_MILLIS))
                            .transactionStates())
                    .isEmpty();
        }
        if (version >= 2) {
            String tail = empty.transactionalId.substring(2);
            assertThat(list.apply(both.get().setTransactionalIdPattern("t." + tail))
                            .transactionStates())
                    .hasSize(1);
            assertThat(list.apply(both.get().setTransactionalIdPattern(tail)).transactionStates())
                    .isEmpty();
            assertThat(list.apply(both.get().setTransactionalIdPattern("(")).errorCode())
                    .isEqualTo(Errors.INVALID_REGULAR_EXPRESSION.code());
        }
    }
}
