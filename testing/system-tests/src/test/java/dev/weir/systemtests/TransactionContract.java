package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.IsolationLevel.READ_COMMITTED;
import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;
import static org.apache.kafka.common.protocol.Errors.INVALID_PRODUCER_EPOCH;
import static org.apache.kafka.common.protocol.Errors.INVALID_TXN_STATE;
import static org.apache.kafka.common.protocol.Errors.NONE;
import static org.apache.kafka.common.protocol.Errors.PRODUCER_FENCED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The answers to transactional requests that Weir and Apache Kafka must both give. */
abstract class TransactionContract extends TransactionToolsContract {
    private static final String EVERY_DIALECT = "dev.weir.systemtests.Dialect#all";
    private static final String BOTH_PROTOCOLS = "dev.weir.systemtests.Dialect#newestOfEach";

    @ParameterizedTest
    @MethodSource(EVERY_DIALECT)
    void recordsAndOffsetsCommitAndAbortTogether(Dialect dialect) {
        WireProducer producer = producerThatWrote(dialect, "a", "b");
        assertThat(producer.write(1, "c")).isEqualTo(NONE);
        assertThat(producer.sendOffset(group, 0, 5)).isEqualTo(NONE);
        assertThat(topic.readCommitted(0)).isEmpty();
        assertThat(topic.read(0, 0, READ_UNCOMMITTED, 1)).containsExactly("0:a", "1:b");
        assertThat(topic.committed(group, 0, false)).isEqualTo("-1");
        assertThat(topic.committed(group, 0, true)).isEqualTo("UNSTABLE_OFFSET_COMMIT");
        assertThat(topic.committed(group, 1, true)).isEqualTo("-1");
        assertThat(producer.commit()).isEqualTo(NONE);

        assertThat(producer.write(0, "d")).isEqualTo(NONE);
        assertThat(producer.sendOffset(group, 0, 9)).isEqualTo(NONE);
        assertThat(producer.abort()).isEqualTo(NONE);
        topic.write(0, "e");

        assertThat(topic.readCommitted(0)).containsExactly("0:a", "1:b", "2:COMMIT", "4:ABORT", "5:e");
        assertThat(topic.readCommitted(1)).containsExactly("0:c", "1:COMMIT");
        assertThat(topic.committed(group, 0, true)).isEqualTo("5");
        assertThat(producer.epoch).isEqualTo((short) (dialect.raisesEpochs() ? 2 : 0));
    }

    @ParameterizedTest
    @MethodSource(EVERY_DIALECT)
    void aNewInstanceAbortsAndFencesTheOld(Dialect dialect) {
        WireProducer old = producerThatWrote(dialect, "zombie");
        old.sendOffset(group, 0, 5);

        WireProducer next = successor(old, dialect);

        assertThat(next.id).isEqualTo(old.id);
        assertThat(next.epoch).isEqualTo((short) 2);
        assertThat(topic.readCommitted(0)).containsExactly("1:ABORT");
        assertThat(topic.committed(group, 0, true)).isEqualTo("-1");
        assertThat(old.produce(0, "late")).isEqualTo(INVALID_PRODUCER_EPOCH);
        assertThat(old.produce(1, "elsewhere")).isEqualTo(INVALID_PRODUCER_EPOCH);
        assertThat(old.commitOffset(old.offsetCommit(group, 0, 6))).isEqualTo(INVALID_PRODUCER_EPOCH);
        assertThat(old.addPartitions(1))
                .containsExactly(dialect.target() < 2 ? INVALID_PRODUCER_EPOCH : PRODUCER_FENCED);
        assertThat(old.commit())
                .isEqualTo(dialect.versionOf(ApiKeys.END_TXN) < 2 ? INVALID_PRODUCER_EPOCH : PRODUCER_FENCED);
        if (dialect.target() >= 3) {
            assertThat(old.resume()).isEqualTo(dialect.target() < 4 ? INVALID_PRODUCER_EPOCH : PRODUCER_FENCED);
        }
    }

    @ParameterizedTest
    @MethodSource(BOTH_PROTOCOLS)
    void anotherProcessMayCommitAndRepeatTheCommit(Dialect dialect) {
        WireProducer original = producerThatWrote(dialect, "a");

        assertThat(original.copy().commit()).isEqualTo(NONE);
        assertThat(original.copy().commit()).isEqualTo(NONE);
        assertThat(original.copy().abort()).isEqualTo(INVALID_TXN_STATE);
        assertThat(topic.readCommitted(0)).containsExactly("0:a", "1:COMMIT");
    }

    @Test
    void inVersion2ADelayedRequestDoesNotTouchTheNextTransaction() {
        WireProducer producer = producerThatWrote(Dialect.VERSION_2, "first");
        WireProducer delayed = producer.copy();
        producer.commit();
        producer.write(0, "second");

        assertThat(delayed.commit()).isEqualTo(PRODUCER_FENCED);
        assertThat(delayed.produce(0, "late")).isEqualTo(INVALID_PRODUCER_EPOCH);
        assertThat(producer.abort()).isEqualTo(NONE);
        assertThat(topic.readCommitted(0)).containsExactly("0:first", "1:COMMIT", "3:ABORT");
    }

    @ParameterizedTest
    @MethodSource(BOTH_PROTOCOLS)
    void endingWhatNeverBegan(Dialect dialect) {
        WireProducer producer = producer(dialect);

        assertThat(producer.commit()).isEqualTo(INVALID_TXN_STATE);
        assertThat(producer.abort()).isEqualTo(dialect.raisesEpochs() ? NONE : INVALID_TXN_STATE);
        assertThat(producer.epoch).isEqualTo((short) (dialect.raisesEpochs() ? 1 : 0));
        producer.id++;
        assertThat(producer.abort()).isEqualTo(Errors.INVALID_PRODUCER_ID_MAPPING);
        assertThat(producer.produce(0, "a")).isEqualTo(Errors.INVALID_PRODUCER_ID_MAPPING);
    }

    @ParameterizedTest
    @CsvSource({"3, INVALID_TXN_STATE", "11, TRANSACTION_ABORTABLE"})
    void inTheOriginalProtocolOnlyWhatWasAddedMayBeWritten(int target, Errors error) {
        WireProducer producer = producer(new Dialect(false, target));
        assertThat(producer.addPartitions(0, 99))
                .containsExactly(Errors.OPERATION_NOT_ATTEMPTED, Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(producer.addPartitions(1)).containsExactly(NONE);

        assertThat(producer.produce(0, "a")).isEqualTo(error);
        assertThat(producer.commitOffset(producer.offsetCommit(group, 0, 1))).isEqualTo(error);
        producer.abort();
        assertThat(producer.produce(1, "late")).isEqualTo(error);
        assertThat(topic.readCommitted(0)).isEmpty();
        assertThat(topic.readCommitted(1)).containsExactly("0:ABORT");
    }

    @ParameterizedTest
    @MethodSource(BOTH_PROTOCOLS)
    void aTransactionThatTimesOutIsAbortedAndItsProducerMayResume(Dialect dialect) {
        WireProducer producer = new WireProducer(topic, uniqueName(), dialect);
        producer.initialise(2000);
        assertThat(producer.write(0, "slow")).isEqualTo(NONE);

        WireSession.poll(producer::describe, state -> state.transactionState().equals("CompleteAbort"));

        assertThat(producer.produce(0, "late")).isEqualTo(INVALID_PRODUCER_EPOCH);
        assertThat(producer.commit()).isEqualTo(dialect.raisesEpochs() ? INVALID_TXN_STATE : PRODUCER_FENCED);
        assertThat(producer.resume()).isEqualTo(NONE);
        assertThat(producer.epoch).isEqualTo((short) 1);
        producer.write(0, "again");
        producer.commit();
        assertThat(topic.readCommitted(0)).containsExactly("1:ABORT", "2:again", "3:COMMIT");
    }

    @Test
    void badIdsAndTimeoutsAreRefused() {
        WireProducer unknown = new WireProducer(topic, uniqueName(), Dialect.VERSION_2);
        assertThat(unknown.initialise(HOUR_MILLIS + 1)).isEqualTo(Errors.INVALID_TRANSACTION_TIMEOUT);
        assertThat(unknown.initialise(0)).isEqualTo(Errors.INVALID_TRANSACTION_TIMEOUT);
        assertThat(unknown.commit()).isEqualTo(Errors.INVALID_PRODUCER_ID_MAPPING);
        assertThat(unknown.describe().errorCode()).isEqualTo(Errors.TRANSACTIONAL_ID_NOT_FOUND.code());
        assertThat(new WireProducer(topic, "", Dialect.VERSION_2).initialise(1000))
                .isEqualTo(Errors.INVALID_REQUEST);
    }

    @Test
    void aBatchMustSayRightlyWhetherItIsInATransaction() {
        WireProducer producer = producerThatWrote(Dialect.VERSION_2, "a");
        SimpleRecord[] records = topic.recordsOf("b");
        var plain = MemoryRecords.withIdempotentRecords(Compression.NONE, producer.id, producer.epoch, 1, records);
        var gapped = MemoryRecords.withTransactionalRecords(Compression.NONE, producer.id, producer.epoch, 1, records);

        assertThat(topic.produce(null, 0, plain, 12)).isEqualTo(INVALID_TXN_STATE);
        assertThat(topic.produce(null, 0, gapped, 12)).isEqualTo(Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED);
        assertThat(topic.produce(producer.transactionalId, 1, gapped, 12))
                .isEqualTo(Errors.OUT_OF_ORDER_SEQUENCE_NUMBER);
    }

    @Test
    void theOldestOpenTransactionHoldsBackFetchAndListOffsets() {
        topic.write(0, "a");
        WireProducer older = producerThatWrote(Dialect.VERSION_2, "b");
        producerThatWrote(Dialect.VERSION_2, "c").commit();

        var fetched = topic.fetch(0, 2, READ_COMMITTED, 1 << 20);
        assertThat(List.of(fetched.lastStableOffset(), fetched.highWatermark())).containsExactly(1L, 4L);
        assertThat(fetched.errorCode()).isZero();
        assertThat(fetched.records().sizeInBytes()).isZero();
        assertThat(topic.listOffset(0, -1, READ_COMMITTED)).isEqualTo("1");
        long afterEveryRecord = WireTopic.FIRST_TIMESTAMP + WireTopic.TIMESTAMP_RANGE;
        assertThat(topic.listOffset(0, afterEveryRecord, READ_COMMITTED)).isEqualTo("-1");
        assertThat(topic.listOffset(0, afterEveryRecord, READ_UNCOMMITTED)).isEqualTo("3");

        older.abort();
        assertThat(topic.readCommitted(0)).containsExactly("0:a", "2:c", "3:COMMIT", "4:ABORT");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            # case,                          cut, while open, commits, stable, what is left
            inside an open one that commits, 2,   true,       true,    2,      2:c 3:d 4:COMMIT 5:e
            inside an open one that aborts,  2,   true,       false,   2,      4:ABORT 5:e
            all of an open one,              -1,  true,       false,   4,      4:ABORT 5:e
            inside a committed one,          1,   false,      true,    5,      1:b 2:c 3:d 4:COMMIT 5:e
            inside an aborted one,           1,   false,      false,   5,      4:ABORT 5:e
            between its batches,             3,   false,      false,   5,      4:ABORT 5:e
            at its marker,                   4,   false,      false,   5,      4:ABORT 5:e
            past its marker,                 5,   false,      false,   5,      5:e
            """)
    void deleteRecordsCuts(String name, long cut, boolean whileOpen, boolean commits, long stable, String left) {
        WireProducer producer = producerThatWrote(Dialect.ORIGINAL, "a", "b", "c");
        producer.write(0, "d");
        if (!whileOpen) {
            producer.end(commits);
        }
        topic.deleteRecords(0, cut);
        assertThat(topic.stableOffset(0)).as(name).isEqualTo(stable);
        assertThat(producer.end(commits)).isEqualTo(NONE);
        producer.write(0, "e");
        producer.commit();

        assertThat(topic.readCommitted(0)).containsExactly((left + " 6:COMMIT").split(" ", -1));
    }

    @Test
    void theOffsetThatArrivedLastStandsWhicheverCommitsLast() {
        WireProducer earlier = producer(Dialect.VERSION_2);
        WireProducer later = producer(Dialect.VERSION_2);
        earlier.sendOffset(group, 0, 10);
        later.sendOffset(group, 0, 20);
        earlier.sendOffset(group, 1, 11);
        topic.commit(group, 1, 21);
        later.commit();
        assertThat(topic.committed(group, 0, true)).isEqualTo("UNSTABLE_OFFSET_COMMIT");
        earlier.commit();

        assertThat(topic.committed(group, 0, true)).isEqualTo("20");
        assertThat(topic.committed(group, 1, true)).isEqualTo("21");
    }

    @Test
    void aTransactionalCommitThatNamesAMemberIsChecked() {
        WireProducer producer = producer(Dialect.VERSION_2);
        assertThat(producer.commitOffset(producer.offsetCommit(group, 0, 1).setGenerationIdOrMemberEpoch(1)))
                .isEqualTo(Errors.GROUP_ID_NOT_FOUND);
        try (var consumer = broker.clients().consumer(Map.of("group.id", group, "fetch.max.wait.ms", 10))) {
            topic.write(0, "a");
            consumer.subscribe(List.of(topic.name()));
            Topics.take(consumer, 1);
            String member = consumer.groupMetadata().memberId();
            int generation = consumer.groupMetadata().generationId();
            BiFunction<String, Integer, Errors> commitAs = (id, number) -> producer.commitOffset(
                    producer.offsetCommit(group, 0, 1).setMemberId(id).setGenerationIdOrMemberEpoch(number));

            assertThat(commitAs.apply(member, generation + 1)).isEqualTo(Errors.ILLEGAL_GENERATION);
            assertThat(commitAs.apply("stranger", generation)).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
            assertThat(commitAs.apply(member, generation)).isEqualTo(NONE);
            assertThat(commitAs.apply("", -1)).isEqualTo(NONE);
        }
    }

    @Test
    void deletingAGroupOrATopicDoesNotHoldItsTransactionUp() throws Exception {
        WireProducer producer = producerThatWrote(Dialect.VERSION_2, "a");
        producer.sendOffset(group, 0, 1);
        try (var admin = broker.clients().admin()) {
            admin.deleteConsumerGroups(List.of(group)).all().get();
            assertThat(topic.committed(group, 0, true)).isEqualTo("-1");
            admin.deleteTopics(List.of(topic.name())).all().get();
        }

        assertThat(producer.commit()).isEqualTo(NONE);
        assertThat(producer.describe().transactionState()).isEqualTo("CompleteCommit");
    }

    @Test
    void theJavaClientUsesVersion2AndIsFencedByItsSuccessor() throws Exception {
        Map<String, Object> config = Map.of("transactional.id", uniqueName());
        var partition = new TopicPartition(topic.name(), 0);
        try (var producer = broker.clients().producer(config);
                var successor = broker.clients().producer(config);
                var consumer = broker.clients()
                        .consumer(Map.of(
                                "group.id", group, "isolation.level", "read_committed", "fetch.max.wait.ms", 10))) {
            producer.initTransactions();
            for (int number = 0; number < 5; number++) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>(topic.name(), 0, null, ("v" + number).getBytes(UTF_8)))
                        .get();
                producer.sendOffsetsToTransaction(
                        Map.of(partition, new OffsetAndMetadata(number)), consumer.groupMetadata());
                if (number == 4) {
                    successor.initTransactions();
                    assertThatThrownBy(producer::commitTransaction).isInstanceOf(ProducerFencedException.class);
                } else if (number % 2 == 0) {
                    producer.abortTransaction();
                } else {
                    producer.commitTransaction();
                }
            }

            assertThat(consumer.committed(Set.of(partition)).get(partition).offset())
                    .isEqualTo(3);
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            assertThat(Topics.take(consumer, 2)).map(Topics::value).containsExactly("v1", "v3");
            assertThat(topic.producers(0)).extracting("producerEpoch").containsExactly(5);
        }
    }
}
