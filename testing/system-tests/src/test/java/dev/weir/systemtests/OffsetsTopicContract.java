package dev.weir.systemtests;

import static dev.weir.systemtests.OffsetsTopicReader.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a monitor that reads {@code __consumer_offsets} relies on. */
abstract class OffsetsTopicContract extends SharedBroker {
    private Admin admin;
    private String group;
    private TopicPartition partition;
    private String key;

    /** Kafka has the topic only once a group has committed. */
    @BeforeEach
    void commitOnce() throws Exception {
        admin = broker.clients().admin();
        group = uniqueName();
        partition = broker.clients().createTopic(uniqueName(), 1, Map.of()).get(0);
        key = group + "/" + partition;
        commit(1, "first");
    }

    @AfterEach
    void closeAdmin() {
        admin.close();
    }

    private void commit(long offset, String metadata) throws Exception {
        admin.alterConsumerGroupOffsets(group, Map.of(partition, new OffsetAndMetadata(offset, metadata)))
                .all()
                .get();
    }

    @Test
    void aReaderGetsWhatWasCommittedAndThenEveryCommitAndRemoval() throws Exception {
        try (var reader = new OffsetsTopicReader(broker.clients())) {
            reader.readToTheEnd();
            assertThat(reader.current).containsEntry(key, "1 first");

            commit(2, "größer");
            commit(3, "");
            admin.deleteConsumerGroupOffsets(group, Set.of(partition)).all().get();

            reader.readUntil(current -> assertThat(current).doesNotContainKey(key));
            assertThat(reader.history)
                    .filteredOn(line -> line.startsWith(key))
                    .containsExactly(key + "=1 first", key + "=2 größer", key + "=3 ", key + "=null");
        }
    }

    @Test
    void deletingATopicRemovesItsCommitsUnderItsName() throws Exception {
        try (var reader = new OffsetsTopicReader(broker.clients())) {
            reader.readUntil(current -> assertThat(current).containsKey(key));
            admin.deleteTopics(List.of(partition.topic())).all().get();
            reader.readUntil(current -> assertThat(current).doesNotContainKey(key));
        }
    }

    @Test
    void aClassicGroupShowsWhoOwnsWhatUntilItIsDeleted() throws Exception {
        try (var reader = new OffsetsTopicReader(broker.clients())) {
            try (var member = broker.clients().consumer(Map.of("group.id", group, "client.id", "owner"))) {
                member.subscribe(List.of(partition.topic()));
                reader.readUntil(current -> {
                    member.poll(Duration.ofMillis(10));
                    assertThat(current).containsEntry(group, "owner=[" + partition + "]");
                });
            }
            reader.readUntil(current -> assertThat(current).containsEntry(group, ""));

            admin.deleteConsumerGroups(List.of(group)).all().get();
            reader.readUntil(current -> assertThat(current).doesNotContainKeys(group, key));
        }
    }

    @Test
    void aTransactionsOffsetsShowOnlyOnceItHasCommitted() {
        try (var reader = new OffsetsTopicReader(broker.clients());
                var member = broker.clients().consumer(Map.of("group.id", group));
                var producer = broker.clients().producer(Map.of("transactional.id", group))) {
            reader.readToTheEnd();
            producer.initTransactions();
            producer.beginTransaction();
            producer.sendOffsetsToTransaction(Map.of(partition, new OffsetAndMetadata(5)), member.groupMetadata());
            producer.abortTransaction();
            producer.beginTransaction();
            producer.sendOffsetsToTransaction(Map.of(partition, new OffsetAndMetadata(6)), member.groupMetadata());
            reader.readToTheEnd();
            assertThat(reader.current).containsEntry(key, "1 first");

            producer.commitTransaction();
            reader.readUntil(current -> assertThat(current).containsEntry(key, "6 "));
            assertThat(reader.history).doesNotContain(key + "=5 ");
        }
    }

    @Test
    void aReaderFromTheEndGetsOnlyWhatComesLater() throws Exception {
        try (var reader = new OffsetsTopicReader(broker.clients())) {
            reader.consumer.endOffsets(reader.consumer.assignment()).forEach(reader.consumer::seek);
            commit(2, "later");
            reader.readUntil(current -> assertThat(current).containsKey(key));
            assertThat(reader.history).filteredOn(line -> line.startsWith(key)).containsExactly(key + "=2 later");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void aGroupSubscribesToItAndCommitsInIt(String protocol) throws Exception {
        try (var member = broker.clients().consumer(Map.of("group.id", "reads-" + group, "group.protocol", protocol))) {
            member.subscribe(List.of(TOPIC));
            var last = await().pollInSameThread()
                    .until(() -> member.poll(Duration.ofMillis(100)), records -> !records.isEmpty());
            member.commitSync(last.nextOffsets());

            assertThat(admin.listConsumerGroupOffsets("reads-" + group)
                            .partitionsToOffsetAndMetadata()
                            .get())
                    .isEqualTo(last.nextOffsets());
        }
    }

    @Test
    void itIsAnInternalCompactedTopicThatTakesNoRecords() throws Exception {
        assertThat(admin.listTopics().names().get()).doesNotContain(TOPIC);
        assertThat(admin.listTopics(new ListTopicsOptions().listInternal(true))
                        .names()
                        .get())
                .contains(TOPIC);
        assertThat(admin.describeTopics(List.of(TOPIC))
                        .allTopicNames()
                        .get()
                        .get(TOPIC)
                        .isInternal())
                .isTrue();
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, TOPIC);
        assertThat(admin.describeConfigs(List.of(resource))
                        .all()
                        .get()
                        .get(resource)
                        .get("cleanup.policy")
                        .value())
                .isEqualTo("compact");
        var first = new TopicPartition(TOPIC, 0);
        assertThat(admin.describeProducers(List.of(first)).all().get()).containsKey(first);

        assertThatThrownBy(admin.createTopics(List.of(new NewTopic(TOPIC, 1, (short) 1)))
                        .all()::get)
                .hasCauseInstanceOf(TopicExistsException.class);
        try (var producer = broker.clients().producer(Map.of())) {
            assertThatThrownBy(producer.send(new ProducerRecord<>(TOPIC, new byte[1], new byte[1]))::get)
                    .hasCauseInstanceOf(InvalidTopicException.class);
        }
    }
}
