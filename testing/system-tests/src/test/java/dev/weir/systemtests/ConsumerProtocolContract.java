package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.SubscriptionPattern;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupSubscribedToTopicException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code group.protocol=consumer} and OffsetDelete, through the stock client. */
abstract class ConsumerProtocolContract extends SharedBroker {
    private final List<Consumer<byte[], byte[]>> members = new ArrayList<>();
    private Admin admin;
    private String group;
    private List<TopicPartition> partitions;

    @BeforeEach
    void createTopic() throws Exception {
        admin = broker.clients().admin();
        group = uniqueName();
        partitions = broker.clients().createTopic(group, 4, Map.of());
        var quick = AdminContract.op(AlterConfigOp.OpType.SET, "consumer.heartbeat.interval.ms", "100");
        admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.GROUP, group), List.of(quick)))
                .all()
                .get();
    }

    @AfterEach
    void closeClients() {
        members.forEach(Consumer::close);
        members.clear();
        admin.close(Duration.ZERO);
    }

    private Consumer<byte[], byte[]> member(String... settings) {
        Map<String, Object> config =
                new HashMap<>(Map.of("group.protocol", "consumer", "group.id", group, "fetch.max.wait.ms", 20));
        Stream.of(settings).map(setting -> setting.split("=", 2)).forEach(pair -> config.put(pair[0], pair[1]));
        Consumer<byte[], byte[]> member = broker.clients().consumer(config);
        members.add(member);
        return member;
    }

    private Consumer<byte[], byte[]> subscribed(String... settings) {
        Consumer<byte[], byte[]> member = member(settings);
        member.subscribe(List.of(group));
        return member;
    }

    private void awaitShares(Integer... sizes) {
        await().atMost(Topics.PATIENCE)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(5))
                .untilAsserted(() -> {
                    members.forEach(member -> member.poll(Duration.ofMillis(5)));
                    assertThat(members)
                            .map(member -> member.assignment().size())
                            .containsExactly(sizes);
                });
    }

    private void close(Consumer<byte[], byte[]> member) {
        members.remove(member);
        member.close();
    }

    private ConsumerGroupDescription describe() throws Exception {
        return admin.describeConsumerGroups(List.of(group)).all().get().get(group);
    }

    @ParameterizedTest
    @ValueSource(strings = {"uniform", "range"})
    void membersShareAndHandOverPartitions(String assignor) throws Exception {
        var first = subscribed("group.remote.assignor=" + assignor);
        awaitShares(4);
        subscribed("group.remote.assignor=" + assignor);
        awaitShares(2, 2);

        ConsumerGroupDescription described = describe();
        assertThat(described.type()).isEqualTo(GroupType.CONSUMER);
        assertThat(described.groupState()).isEqualTo(GroupState.STABLE);
        assertThat(described.partitionAssignor()).isEqualTo(assignor);
        assertThat(described.members())
                .flatMap(member -> member.assignment().topicPartitions())
                .containsExactlyInAnyOrderElementsOf(partitions);
        assertThat(admin.listGroups(new ListGroupsOptions().withTypes(Set.of(GroupType.CONSUMER)))
                        .all()
                        .get())
                .map(GroupListing::groupId)
                .contains(group);

        close(first);
        admin.createPartitions(Map.of(group, NewPartitions.increaseTo(5))).all().get();
        awaitShares(5);
    }

    @ParameterizedTest
    @ValueSource(classes = {RangeAssignor.class, CooperativeStickyAssignor.class})
    void aRollingRestartChangesTheProtocolAndChangesItBack(Class<?> assignor) throws Exception {
        String[] classic = {
            "group.protocol=classic", "heartbeat.interval.ms=100", "partition.assignment.strategy=" + assignor.getName()
        };
        var first = subscribed(classic);
        var second = subscribed(classic);
        awaitShares(2, 2);

        close(first);
        first = subscribed();
        awaitShares(2, 2);
        assertThat(describe().type()).isEqualTo(GroupType.CONSUMER);
        assertThat(describe().members())
                .map(member -> member.upgraded().orElseThrow())
                .containsExactlyInAnyOrder(true, false);
        var remaining = second;
        // A cooperative member keeps its share while it joins again, but cannot commit then.
        await().atMost(Topics.PATIENCE)
                .pollInSameThread()
                .ignoreException(RebalanceInProgressException.class)
                .untilAsserted(() -> {
                    awaitShares(2, 2);
                    remaining.commitSync(
                            Map.of(remaining.assignment().iterator().next(), new OffsetAndMetadata(5)));
                });
        close(second);
        second = subscribed();
        awaitShares(2, 2);

        close(first);
        subscribed(classic);
        awaitShares(2, 2);
        close(second);
        subscribed(classic);
        await().atMost(Topics.PATIENCE).pollInSameThread().until(() -> {
            awaitShares(2, 2);
            return describe().type() == GroupType.CLASSIC;
        });
        assertThat(Topics.committed(broker.clients(), group)).isEqualTo(5);
    }

    @Test
    void aPatternFollowsTopicsThatComeAndGo() throws Exception {
        member().subscribe(new SubscriptionPattern(group + "(-more)?"));
        awaitShares(4);
        broker.clients().createTopic(group + "-more-not", 1, Map.of());
        broker.clients().createTopic(group + "-more", 2, Map.of());
        awaitShares(6);
        admin.deleteTopics(List.of(group)).all().get();
        awaitShares(2);
    }

    @Test
    void aStaticMemberGetsItsPartitionsBackAndCanBeRemoved() throws Exception {
        var first = subscribed("group.instance.id=one");
        subscribed();
        awaitShares(2, 2);
        Set<TopicPartition> share = first.assignment();
        close(first);
        var second = subscribed("group.instance.id=one");
        awaitShares(2, 2);
        assertThat(second.assignment()).isEqualTo(share);

        close(second);
        admin.removeMembersFromConsumerGroup(
                        group, new RemoveMembersFromConsumerGroupOptions(List.of(new MemberToRemove("one"))))
                .all()
                .get();
        awaitShares(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void offsetsAreDeletedOnlyForTopicsThatNobodyReads(String protocol) throws Exception {
        TopicPartition unread =
                broker.clients().createTopic(uniqueName(), 1, Map.of()).get(0);
        var member = subscribed("group.protocol=" + protocol);
        awaitShares(4);
        member.commitSync(Map.of(partitions.get(0), new OffsetAndMetadata(1), unread, new OffsetAndMetadata(10)));

        var result = admin.deleteConsumerGroupOffsets(group, Set.of(partitions.get(0), unread));
        AdminContract.assertRefused(result.partitionResult(partitions.get(0)), GroupSubscribedToTopicException.class);
        result.partitionResult(unread).get();
        assertThat(Topics.committed(broker.clients(), group)).isEqualTo(1);

        close(member);
        admin.deleteConsumerGroupOffsets(group, Set.of(partitions.get(0))).all().get();
        assertThat(Topics.committed(broker.clients(), group)).isZero();
        AdminContract.assertRefused(
                admin.deleteConsumerGroupOffsets("nobody", Set.of(unread)).all(), GroupIdNotFoundException.class);
    }

    @Test
    void aTransactionCommitsOffsetsForAMember() throws Exception {
        var member = subscribed();
        awaitShares(4);
        try (var producer = broker.clients().producer(Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, group))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.sendOffsetsToTransaction(
                    Map.of(partitions.get(0), new OffsetAndMetadata(3)), member.groupMetadata());
            producer.commitTransaction();
        }
        assertThat(member.committed(Set.of(partitions.get(0))).values())
                .map(OffsetAndMetadata::offset)
                .containsExactly(3L);
    }
}
