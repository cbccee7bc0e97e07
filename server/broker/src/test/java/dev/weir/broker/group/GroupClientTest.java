package dev.weir.broker.group;

import static dev.weir.broker.group.StockConsumer.pollUntil;
import static dev.weir.broker.group.StockConsumer.pollUntilEachHolds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.broker.testing.TestBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Groups as the stock Java client sees them. Each test has its own topic, and a group of the same name. */
class GroupClientTest {
    private static TestBroker broker;
    private static Admin admin;

    @BeforeAll
    static void start(@TempDir Path directory) {
        broker = TestBroker.start(directory, "group_min_session_timeout_ms=100");
        admin = broker.admin();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void eagerMembersShareATopicAndHandOverAtTheCommittedOffset() throws Exception {
        broker.createTopic("eager", 4);
        produce("eager", "a", "b", "c", "d");
        try (var first = consumer("eager", Map.of())) {
            pollUntil(() -> first.values.size() == 4, first);
            first.client.commitSync();
            try (var second = consumer("eager", Map.of())) {
                pollUntilEachHolds(2, first, second);
                assertThat(first.takenAway).hasSize(4);
                produce("eager", "e", "f", "g", "h");
                pollUntil(() -> first.values.size() + second.values.size() >= 8, first, second);
                assertThat(Stream.concat(first.values.stream(), second.values.stream()))
                        .containsExactlyInAnyOrder("a", "b", "c", "d", "e", "f", "g", "h");
            }
            pollUntilEachHolds(4, first);
        }
    }

    @Test
    void cooperativeMembersGiveUpOnlyWhatMoves() {
        broker.createTopic("cooperative", 4);
        Map<String, Object> config = Map.of("partition.assignment.strategy", CooperativeStickyAssignor.class.getName());
        try (var first = consumer("cooperative", config);
                var second = consumer("cooperative", config)) {
            pollUntilEachHolds(4, first);
            pollUntilEachHolds(2, first, second);
            assertThat(first.takenAway).containsExactlyInAnyOrderElementsOf(second.client.assignment());
        }
    }

    @Test
    void aStaticLeaderIsReplacedWithoutARebalanceAndIsThenFenced() {
        broker.createTopic("static", 4);
        try (var leader = staticMember("static", "a");
                var follower = staticMember("static", "b");
                var successor = staticMember("static", "a")) {
            pollUntilEachHolds(4, leader);
            pollUntilEachHolds(2, leader, follower);
            Set<TopicPartition> held = leader.client.assignment();

            pollUntilEachHolds(2, successor, follower);
            assertThat(successor.client.assignment()).isEqualTo(held);
            assertThat(successor.generation()).isEqualTo(follower.generation());
            assertThat(follower.takenAway).isEmpty();
            assertThatThrownBy(() -> pollUntil(() -> false, leader)).isInstanceOf(FencedInstanceIdException.class);
        }
    }

    @Test
    void aStaticMemberThatIsGoneLosesItsPartitionsWithItsSession() throws Exception {
        broker.createTopic("session", 4);
        try (var survivor = consumer("session", Map.of())) {
            try (var other = consumer("session", Map.of("group.instance.id", "a", "session.timeout.ms", 1_000))) {
                pollUntilEachHolds(2, survivor, other);
            }
            pollUntilEachHolds(4, survivor);
            assertThat(describe("session").members()).hasSize(1);
        }
    }

    @Test
    void aMemberAndItsCommitsOutliveARestartOfTheBroker() throws Exception {
        broker.createTopic("restart", 4);
        var commit = Map.of(new TopicPartition("restart", 1), new OffsetAndMetadata(0, Optional.of(1), "née"));
        try (var member = consumer("restart", Map.of())) {
            pollUntilEachHolds(4, member);
            member.client.commitSync(commit);
            int generation = member.generation();
            broker.restart();

            assertThat(member.client.committed(commit.keySet())).isEqualTo(commit);
            produce("restart", "after");
            pollUntil(() -> member.values.contains("after"), member);
            member.client.commitSync();
            assertThat(member.generation()).isEqualTo(generation);
            assertThat(member.takenAway).isEmpty();
        }
    }

    @Test
    void anOperatorListsDescribesEmptiesAndDeletesAGroup() throws Exception {
        broker.createTopic("managed", 4);
        try (var member = staticMember("managed", "a")) {
            pollUntilEachHolds(4, member);
            member.client.commitSync(Map.of(new TopicPartition("managed", 0), new OffsetAndMetadata(0)));
        }
        ConsumerGroupDescription group = describe("managed");
        assertThat(group.partitionAssignor()).isEqualTo("range");
        assertThat(group.members()).singleElement().satisfies(member -> {
            assertThat(member.groupInstanceId()).contains("a");
            assertThat(member.host()).isEqualTo("/127.0.0.1");
            assertThat(member.assignment().topicPartitions()).hasSize(4);
        });
        assertThat(list(new ListGroupsOptions().inGroupStates(Set.of(GroupState.STABLE))))
                .contains("managed");
        assertThat(list(new ListGroupsOptions().inGroupStates(Set.of(GroupState.EMPTY))))
                .doesNotContain("managed");
        assertThat(list(new ListGroupsOptions().withTypes(Set.of(GroupType.CLASSIC))))
                .contains("managed");
        assertThat(list(ListGroupsOptions.forShareGroups())).isEmpty();
        assertThatThrownBy(admin.deleteConsumerGroups(List.of("managed")).all()::get)
                .hasCauseInstanceOf(GroupNotEmptyException.class);

        admin.removeMembersFromConsumerGroup("managed", new RemoveMembersFromConsumerGroupOptions())
                .all()
                .get();
        admin.deleteConsumerGroups(List.of("managed")).all().get();
        assertThat(offsets(admin, "managed")).isEmpty();
        assertThatThrownBy(() -> describe("managed")).hasCauseInstanceOf(GroupIdNotFoundException.class);
    }

    @Test
    void aTopicCreatedAgainHasNoOffsets() throws Exception {
        broker.createTopic("again", 4);
        var commit = Map.of(new TopicPartition("again", 0), new OffsetAndMetadata(7));
        admin.alterConsumerGroupOffsets("again", commit).all().get();
        assertThat(offsets(admin, "again")).isEqualTo(commit);

        admin.deleteTopics(List.of("again")).all().get();
        broker.createTopic("again", 4);
        assertThat(offsets(admin, "again")).isEmpty();
        await().untilAsserted(() -> assertThat(list(new ListGroupsOptions())).doesNotContain("again"));
    }

    @Test
    void unusedOffsetsExpireWithTheirGroup(@TempDir Path directory) throws Exception {
        try (TestBroker forgetful = TestBroker.start(directory, "group_offset_retention_ms=300")) {
            Admin client = forgetful.admin();
            forgetful.createTopic("t", 1);
            client.alterConsumerGroupOffsets("g", Map.of(new TopicPartition("t", 0), new OffsetAndMetadata(7)))
                    .all()
                    .get();
            await().untilAsserted(
                            () -> assertThat(client.listGroups().all().get()).isEmpty());
            assertThat(offsets(client, "g")).isEmpty();
        }
    }

    private static StockConsumer consumer(String topic, Map<String, Object> config) {
        return new StockConsumer(broker.bootstrapServers(), topic, config);
    }

    private static StockConsumer staticMember(String topic, String instanceId) {
        return consumer(topic, Map.of("group.instance.id", instanceId));
    }

    /** Sends each value to the partition of its position. */
    private static void produce(String topic, String... values) throws Exception {
        try (var producer = broker.producer()) {
            for (int i = 0; i < values.length; i++) {
                producer.send(new ProducerRecord<>(topic, i, null, values[i])).get();
            }
        }
    }

    private static ConsumerGroupDescription describe(String group) throws Exception {
        return admin.describeConsumerGroups(List.of(group))
                .describedGroups()
                .get(group)
                .get();
    }

    private static List<String> list(ListGroupsOptions options) throws Exception {
        return admin.listGroups(options).all().get().stream()
                .map(GroupListing::groupId)
                .toList();
    }

    private static Map<TopicPartition, OffsetAndMetadata> offsets(Admin client, String group) throws Exception {
        return client.listConsumerGroupOffsets(group)
                .partitionsToOffsetAndMetadata()
                .get();
    }
}
