package dev.weir.broker.group;

import static dev.weir.broker.group.GroupRequests.GROUP;
import static dev.weir.broker.group.GroupRequests.TOPIC;
import static dev.weir.broker.testing.StreamsRequests.CHANGELOG;
import static dev.weir.broker.testing.StreamsRequests.REPARTITION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.StreamsRequests;
import dev.weir.log.ProposalOutcome;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.StreamsGroupDescribeRequestData;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.DescribedGroup;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.CopartitionGroup;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.Endpoint;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.KeyValue;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.Subtopology;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.StreamsGroupHeartbeatResponse.Status;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamsGroupTest {
    private static final int SESSION_MILLIS = 45_000;

    private final GroupRig rig = new GroupRig();
    private final ModelStreamThread ada = thread("ada", null);
    private final ModelStreamThread bob = thread("bob", null);

    private ModelStreamThread thread(String name, String instanceId) {
        return new ModelStreamThread(rig, name, instanceId == null ? name : instanceId, instanceId);
    }

    static DescribedGroup describe(GroupRig rig) {
        return rig.send(
                        new StreamsGroupDescribeRequestData().setGroupIds(List.of(GROUP)),
                        1,
                        StreamsGroupDescribeResponseData.class)
                .response()
                .groups()
                .get(0);
    }

    private void settle(ModelStreamThread... threads) {
        for (int round = 0; round < 5; round++) {
            List.of(threads).forEach(ModelStreamThread::beat);
        }
        assertThat(describe(rig).groupState()).isEqualTo("Stable");
    }

    private void close(ModelStreamThread thread) {
        thread.close();
        rig.sim.settle();
    }

    private StreamsGroupHeartbeatResponseData send(StreamsGroupHeartbeatRequestData request) {
        return rig.send(request, 1, StreamsGroupHeartbeatResponseData.class).response();
    }

    private Errors errorOf(StreamsGroupHeartbeatRequestData request) {
        return Errors.forCode(send(request).errorCode());
    }

    private static List<Status> statusOf(StreamsGroupHeartbeatResponseData reply) {
        return reply.status().stream()
                .map(status -> Status.fromCode(status.statusCode()))
                .toList();
    }

    private static Subtopology subtopology(StreamsGroupHeartbeatRequestData request, int place) {
        return request.topology().subtopologies().get(place);
    }

    private Errors commit(ModelStreamThread thread, int epoch) {
        return rig.commit(
                GroupRequests.commit(TOPIC, 5, "").setMemberId(thread.memberId).setGenerationIdOrMemberEpoch(epoch));
    }

    @Test
    void tasksWaitForTheSourcesAndThenForTheInternalTopics() {
        rig.catalog.delete(TOPIC);
        assertThat(statusOf(ada.beat())).containsExactly(Status.MISSING_SOURCE_TOPICS);
        assertThat(describe(rig).groupState()).isEqualTo("NotReady");
        assertThat(rig.catalog.topics()).isEmpty();

        rig.catalog.create(TOPIC, 2);
        assertThat(statusOf(ada.beat())).containsExactly(Status.MISSING_INTERNAL_TOPICS);
        assertThat(ada.lastReply.heartbeatIntervalMs()).isEqualTo(MemberRoster.WAITING_INTERVAL_MILLIS);
        assertThat(statusOf(ada.beat())).isEmpty();

        assertThat(ada.active).containsOnly("0_0", "0_1", "1_0", "1_1");
        assertThat(rig.catalog.topics())
                .hasSize(3)
                .allMatch(topic -> topic.lanes().size() == 2);
    }

    @Test
    void aSourceThatOutgrowsTheInternalTopicsStopsTheTasks() {
        settle(ada);
        rig.catalog.create(TOPIC, 6);

        assertThat(statusOf(ada.beat())).containsExactly(Status.INCORRECTLY_PARTITIONED_TOPICS);
        assertThat(ada.lastReply.status().get(0).statusDetail())
                .contains(REPARTITION + " has 4 partitions, and the topology needs 6");
        assertThat(ada.active).isEmpty();
    }

    @Test
    void aRepartitionTopicTakesTheCountOfTheTopicThatItIsJoinedWith() {
        rig.catalog.create("table", 7);
        var join = ada.nextRequest();
        subtopology(join, 1)
                .setSourceTopics(List.of("table"))
                .setCopartitionGroups(List.of(new CopartitionGroup()
                        .setSourceTopics(List.of((short) 0))
                        .setRepartitionSourceTopics(List.of((short) 0))));
        ada.exchange(join);

        assertThat(rig.catalog.topic(REPARTITION).lanes()).hasSize(7);
        assertThat(rig.catalog.topic(CHANGELOG).lanes()).hasSize(7);
        settle(ada);
        assertThat(ada.active).hasSize(4 + 7);
    }

    @Test
    void aSettledGroupWritesNothingAndOutlivesARestart() {
        rig.groupSettings.put("streams.num.standby.replicas", "1");
        settle(ada, bob);
        DescribedGroup before = describe(rig);
        int writes = rig.table.writes();

        rig.restart();
        settle(ada, bob);

        assertThat(describe(rig)).isEqualTo(before);
        assertThat(rig.table.writes()).isEqualTo(writes);
        assertThat(ada.standby).hasSize(2).isSubsetOf(bob.active);
    }

    @Test
    void aSilentMembersTasksGoToTheirStandbys() {
        rig.groupSettings.put("streams.num.standby.replicas", "1");
        ModelStreamThread cat = thread("cat", null);
        settle(ada, bob, cat);
        Set<String> withState =
                cat.active.stream().filter(task -> task.startsWith("1_")).collect(Collectors.toSet());
        Set<String> adasHeirlooms =
                withState.stream().filter(ada.standby::contains).collect(Collectors.toSet());

        rig.sim.advance(SESSION_MILLIS - 1);
        settle(ada, bob);
        assertThat(describe(rig).members()).hasSize(3);
        rig.sim.advance(1);
        settle(ada, bob);

        assertThat(withState)
                .isNotEmpty()
                .allMatch(task -> (adasHeirlooms.contains(task) ? ada : bob).active.contains(task));
        assertThat(errorOf(cat.nextRequest())).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
    }

    @Test
    void aMemberThatKeepsARevokedTaskIsRemoved() {
        settle(ada);
        bob.beat();
        var stubborn = ada.nextRequest();
        for (int second = 0; second < 60; second += 10) {
            assertThat(errorOf(stubborn)).isEqualTo(Errors.NONE);
            bob.beat();
            assertThat(bob.active).isEmpty();
            rig.sim.advance(10_000);
        }
        settle(bob);

        assertThat(bob.active).hasSize(8);
    }

    @Test
    void anOldEpochCommitsOnlyForTasksThatTheMemberHasHadSince() {
        settle(ada);
        int first = ada.epoch;
        settle(ada, bob);
        ModelStreamThread owner = ada.active.contains("0_0") ? ada : bob;
        close(owner == ada ? bob : ada);
        settle(owner);

        assertThat(commit(owner, owner.epoch)).isEqualTo(Errors.NONE);
        assertThat(commit(owner, owner.epoch - 1)).isEqualTo(Errors.NONE);
        assertThat(commit(owner, first - 1)).isEqualTo(Errors.STALE_MEMBER_EPOCH);
        assertThat(commit(owner, owner.epoch + 1)).isEqualTo(Errors.STALE_MEMBER_EPOCH);
        assertThat(commit(owner == ada ? bob : ada, first)).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
        assertThat(rig.commit(GroupRequests.commit(TOPIC, 9, ""))).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
        assertThat(rig.committed(TOPIC)).isEqualTo(5);
    }

    @Test
    void aStaticMemberGetsItsTasksBackAndDisturbsNobody() {
        ModelStreamThread first = thread("first", "pod-0");
        ModelStreamThread second = thread("second", "pod-0");
        settle(ada, first);
        Set<String> tasks = first.active;
        int epoch = ada.epoch;
        assertThat(errorOf(second.nextRequest())).isEqualTo(Errors.UNRELEASED_INSTANCE_ID);

        close(first);
        settle(ada, second);

        assertThat(second.active).isEqualTo(tasks);
        assertThat(ada.epoch).isEqualTo(epoch);
    }

    @Test
    void aRequestToShutDownLastsUntilEveryMemberHasGone() {
        settle(ada, bob);
        send(ada.nextRequest().setMemberEpoch(-1).setShutdownApplication(true));
        rig.restart();
        assertThat(statusOf(bob.beat())).containsExactly(Status.SHUTDOWN_APPLICATION);

        close(bob);
        assertThat(statusOf(thread("cat", null).beat())).isEmpty();
    }

    @Test
    void theInitialDelayLetsMembersStartTogether() {
        settle(ada);
        close(ada);
        rig.groupSettings.put("streams.initial.rebalance.delay.ms", "3000");
        ModelStreamThread cat = thread("cat", null);
        assertThat(statusOf(bob.beat())).containsExactly(Status.ASSIGNMENT_DELAYED);
        cat.beat();
        assertThat(bob.active).isEmpty();

        rig.sim.advance(3000);
        bob.beat();
        cat.beat();

        assertThat(List.of(bob.active, cat.active)).allMatch(tasks -> tasks.size() == 4);
    }

    @Test
    void membersLearnWhereEachPartitionCanBeQueriedWhenThatChanges() {
        ada.exchange(
                ada.nextRequest().setUserEndpoint(new Endpoint().setHost("ada").setPort(80)));
        settle(ada, bob);
        int known = bob.lastReply.endpointInformationEpoch();
        assertThat(bob.lastReply.partitionsByUserEndpoint())
                .singleElement()
                .satisfies(route -> assertThat(route.activePartitions().stream()
                                .flatMap(topic -> topic.partitions().stream()
                                        .map(index -> (topic.topic().equals(TOPIC) ? "0_" : "1_") + index)))
                        .containsExactlyInAnyOrderElementsOf(ada.active));

        rig.restart();
        assertThat(send(bob.nextRequest().setEndpointInformationEpoch(known)).partitionsByUserEndpoint())
                .isNull();
        close(ada);
        assertThat(send(bob.nextRequest().setEndpointInformationEpoch(known)).partitionsByUserEndpoint())
                .isEmpty();
    }

    @Test
    void anotherTopologyIsTakenOnlyByAnEmptyGroup() {
        rig.catalog.create("other");
        settle(ada);
        var other = StreamsRequests.join(GROUP, "bob", "other");
        assertThat(errorOf(other)).isEqualTo(Errors.INVALID_REQUEST);

        close(ada);
        bob.exchange(other);

        assertThat(describe(rig).topology().subtopologies().get(0).sourceTopics())
                .containsExactly("other");
        assertThat(bob.active).hasSize(8);
    }

    @Test
    void anEmptyGroupChangesProtocolWithItsOffsetsAndLeavesNothingBehind() {
        JoinGroupResponseData classic = rig.stableAlone();
        rig.commit(GroupRequests.commitAs(classic, TOPIC, 3));
        assertThat(errorOf(ada.nextRequest())).isEqualTo(Errors.GROUP_ID_NOT_FOUND);
        rig.leave(classic.memberId(), null);

        settle(ada);
        assertThat(rig.join(GroupRequests.join("")).response().errorCode())
                .isEqualTo(Errors.INCONSISTENT_GROUP_PROTOCOL.code());
        close(ada);
        classic = rig.stableAlone();
        rig.restart();
        assertThat(rig.heartbeat(classic)).isEqualTo(Errors.NONE);
        assertThat(rig.committed(TOPIC)).isEqualTo(3);
        assertThat(rig.table.size()).as("the membership and the offset").isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGroupThatIsDeletedOrExpiresLeavesNothingBehind(boolean expires) {
        settle(ada);
        commit(ada, ada.epoch);
        assertThat(rig.delete()).isEqualTo(Errors.NON_EMPTY_GROUP);
        close(ada);

        if (expires) {
            rig.sim.advance(2 * GroupRig.RETENTION_MILLIS);
        } else {
            assertThat(rig.delete()).isEqualTo(Errors.NONE);
        }

        assertThat(describe(rig).errorCode()).isEqualTo(Errors.GROUP_ID_NOT_FOUND.code());
        assertThat(rig.table.size()).isZero();
    }

    @Test
    void nothingIsStoredUntilEveryNodeCanReadIt() {
        rig.table.setPeersAreUpgraded(false);
        assertThat(errorOf(ada.nextRequest())).isEqualTo(Errors.COORDINATOR_LOAD_IN_PROGRESS);
        assertThat(rig.table.writes()).isZero();

        rig.table.setPeersAreUpgraded(true);
        settle(ada);
    }

    @ParameterizedTest
    @CsvSource({"MEMORY_FULL,POLICY_VIOLATION", "DISK_FULL,COORDINATOR_NOT_AVAILABLE"})
    void aJoinThatCannotBeStoredLeavesTheOthersAsTheyWere(ProposalOutcome outcome, Errors error) {
        settle(ada);
        DescribedGroup before = describe(rig);
        rig.table.answerWith(outcome);

        assertThat(errorOf(bob.nextRequest())).isEqualTo(error);

        settle(ada);
        assertThat(describe(rig)).isEqualTo(before);
        close(ada);
        assertThat(rig.delete()).isEqualTo(Errors.NONE);
    }

    private static Arguments flaw(String name, Errors error, Consumer<StreamsGroupHeartbeatRequestData> change) {
        return Arguments.of(Named.of(name, change), error);
    }

    static Stream<Arguments> flawedJoins() {
        Errors invalid = Errors.INVALID_REQUEST;
        Errors topology = Errors.STREAMS_INVALID_TOPOLOGY;
        return Stream.of(
                flaw("no group id", invalid, join -> join.setGroupId("")),
                flaw("no member id", invalid, join -> join.setMemberId("")),
                flaw("no topology", invalid, join -> join.setTopology(null)),
                flaw("no rebalance timeout", invalid, join -> join.setRebalanceTimeoutMs(-1)),
                flaw("tasks", invalid, join -> join.setActiveTasks(ModelStreamThread.idsOf(Set.of("0_0")))),
                flaw("a pattern", invalid, join -> subtopology(join, 0).setSourceTopicRegex(List.of(".*"))),
                flaw(
                        "megabytes of tags",
                        invalid,
                        join -> join.setClientTags(Collections.nCopies(
                                200, new KeyValue().setKey("k").setValue("v".repeat(10_000))))),
                flaw("a bad name", topology, join -> subtopology(join, 0).setSourceTopics(List.of("a b"))),
                flaw(
                        "an internal source",
                        topology,
                        join -> subtopology(join, 0).setSourceTopics(List.of("__consumer_offsets"))),
                flaw("one id twice", topology, join -> subtopology(join, 1).setSubtopologyId("0")),
                flaw("no input", topology, join -> subtopology(join, 0).setSourceTopics(List.of())),
                flaw("no writer", topology, join -> subtopology(join, 0).setRepartitionSinkTopics(List.of())),
                flaw(
                        "a changelog's count",
                        topology,
                        join -> subtopology(join, 1)
                                .stateChangelogTopics()
                                .get(0)
                                .setPartitions(3)),
                flaw(
                        "an index past the end",
                        topology,
                        join -> subtopology(join, 0)
                                .setCopartitionGroups(
                                        List.of(new CopartitionGroup().setSourceTopics(List.of((short) 1))))));
    }

    @ParameterizedTest
    @MethodSource("flawedJoins")
    void aFlawedJoinChangesNothing(Consumer<StreamsGroupHeartbeatRequestData> flaw, Errors error) {
        var join = ada.nextRequest();
        flaw.accept(join);

        assertThat(errorOf(join)).isEqualTo(error);
        assertThat(rig.table.writes()).isZero();
        assertThat(rig.catalog.topics()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2_0", "0_4", "0_-1"})
    void aTaskThatTheTopologyLacksIsRefused(String task) {
        settle(ada);
        int writes = rig.table.writes();

        assertThat(errorOf(ada.nextRequest()
                        .setActiveTasks(ModelStreamThread.idsOf(Set.of(task)))
                        .setStandbyTasks(List.of())
                        .setWarmupTasks(List.of())))
                .isEqualTo(Errors.INVALID_REQUEST);
        assertThat(rig.table.writes()).isEqualTo(writes);
    }
}
