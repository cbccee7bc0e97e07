package dev.weir.broker.admin;

import static dev.weir.broker.admin.AdminRig.topic;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weir.broker.fakes.ControllerRig;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsAssignment;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableReplicaAssignment;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopicConfig;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class AdminTopicChecksTest {
    private static final int NODE = ControllerRig.NODE_ID;

    private final AdminRig rig = new AdminRig();

    @BeforeEach
    void createOneTopic() {
        rig.create(false, topic("old.one", 2, 1));
    }

    static Stream<Arguments> badTopics() {
        return Stream.of(
                arguments(topic("", 1, 1), Errors.INVALID_TOPIC_EXCEPTION, "not 0"),
                arguments(topic("..", 1, 1), Errors.INVALID_TOPIC_EXCEPTION, "'..'"),
                arguments(topic("a/b", 1, 1), Errors.INVALID_TOPIC_EXCEPTION, "ASCII letters"),
                arguments(topic("x".repeat(250), 1, 1), Errors.INVALID_TOPIC_EXCEPTION, "not 250"),
                arguments(topic("old_one", 1, 1), Errors.INVALID_TOPIC_EXCEPTION, "collides with 'old.one'"),
                arguments(topic("old.one", 0, 3), Errors.TOPIC_ALREADY_EXISTS, "already exists"),
                arguments(topic("__consumer_offsets", 1, 1), Errors.INVALID_REQUEST, "reserved"),
                arguments(topic("a", 0, 1), Errors.INVALID_PARTITIONS, "count is 0"),
                arguments(topic("a", 2_000_000_000, 1), Errors.POLICY_VIOLATION, "not 2000000000"),
                arguments(topic("a", 1, -2), Errors.INVALID_REPLICATION_FACTOR, "factor is -2"),
                arguments(topic("a", 1, 3), Errors.INVALID_REPLICATION_FACTOR, "with 1 node"),
                arguments(assigned(0, NODE).setNumPartitions(1), Errors.INVALID_REQUEST, "must be -1"),
                arguments(assigned(1, NODE), Errors.INVALID_REPLICA_ASSIGNMENT, "0 is missing"),
                arguments(assigned(0, 9), Errors.INVALID_REPLICA_ASSIGNMENT, "[9]"),
                arguments(configured("retention.ms", null), Errors.INVALID_CONFIG, "no value"),
                arguments(configured("k".repeat(Short.MAX_VALUE), null), Errors.INVALID_CONFIG, "kkk..."),
                arguments(configured("cleanup.polcy", "delete"), Errors.INVALID_CONFIG, "'cleanup.policy'?"));
    }

    @ParameterizedTest(name = "{1}: {2}")
    @MethodSource("badTopics")
    void aBadTopicIsRefusedWithItsCauseAndNothingIsStored(CreatableTopic topic, Errors error, String cause) {
        int writes = rig.node.table.writes();
        var result = rig.create(false, topic).get(0);
        assertThat(Errors.forCode(result.errorCode())).isEqualTo(error);
        assertThat(result.errorMessage()).contains(cause);
        assertThat(rig.node.table.writes()).isEqualTo(writes);
    }

    @Test
    void aRepeatedNameIsRefusedAndTheRestGoOn() {
        assertThat(rig.create(false, topic("twice", 1, 1), assigned(0, NODE), topic("twice", 2, 1)))
                .map(result -> result.name() + " " + Errors.forCode(result.errorCode()))
                .containsExactly("twice INVALID_REQUEST", "a NONE");
    }

    @Test
    void validatingCreatesNothing() {
        var result = rig.create(true, topic("a", -1, -1)).get(0);
        assertThat(result.errorCode()).isZero();
        assertThat(result.numPartitions()).isEqualTo(1);
        assertThat(rig.node.topic("a")).isNull();
    }

    @Test
    void partitionsCanOnlyBeAdded() {
        var onThisNode = List.of(new CreatePartitionsAssignment().setBrokerIds(List.of(NODE)));
        assertThat(grow("missing", 3, null)).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(grow("old.one", 2, null)).isEqualTo(Errors.INVALID_PARTITIONS);
        assertThat(grow("old.one", Integer.MIN_VALUE, null)).isEqualTo(Errors.INVALID_PARTITIONS);
        assertThat(grow("old.one", Integer.MAX_VALUE, null)).isEqualTo(Errors.POLICY_VIOLATION);
        assertThat(grow("old.one", 4, onThisNode)).isEqualTo(Errors.INVALID_REPLICA_ASSIGNMENT);
        assertThat(grow("old.one", 3, onThisNode)).isEqualTo(Errors.NONE);
        assertThat(rig.node.topic("old.one").lanes()).hasSize(3);
    }

    @Test
    void aDeletionNamesItsTopicInExactlyOneWay() {
        Uuid id = rig.node.topic("old.one").id().toUuid();
        var request = new DeleteTopicsRequestData()
                .setTopics(List.of(
                        new DeleteTopicState(),
                        new DeleteTopicState().setName("old.one").setTopicId(id),
                        new DeleteTopicState().setName("old_one"),
                        new DeleteTopicState().setTopicId(new Uuid(7, 7)),
                        new DeleteTopicState().setTopicId(id)));
        assertThat(rig.ask(request, 6, DeleteTopicsResponseData.class).responses())
                .map(result -> result.name() + " " + Errors.forCode(result.errorCode()))
                .containsExactly(
                        "null INVALID_REQUEST",
                        "old.one INVALID_REQUEST",
                        "old_one UNKNOWN_TOPIC_OR_PARTITION",
                        "null UNKNOWN_TOPIC_ID",
                        "old.one NONE");
    }

    private Errors grow(String name, int count, List<CreatePartitionsAssignment> assignments) {
        var request = new CreatePartitionsRequestData();
        request.topics()
                .add(new CreatePartitionsTopic().setName(name).setCount(count).setAssignments(assignments));
        return Errors.forCode(rig.ask(request, 3, CreatePartitionsResponseData.class)
                .results()
                .get(0)
                .errorCode());
    }

    private static CreatableTopic assigned(int partition, int node) {
        CreatableTopic topic = topic("a", -1, -1);
        topic.assignments()
                .add(new CreatableReplicaAssignment()
                        .setPartitionIndex(partition)
                        .setBrokerIds(List.of(node)));
        return topic;
    }

    private static CreatableTopic configured(String key, String value) {
        CreatableTopic topic = topic("a", 1, 1);
        topic.configs().add(new CreatableTopicConfig().setName(key).setValue(value));
        return topic;
    }
}
