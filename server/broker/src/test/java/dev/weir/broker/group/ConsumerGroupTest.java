package dev.weir.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.PartitionId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.TopicId;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.message.ConsumerGroupDescribeRequestData;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData.TopicPartitions;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

/** KIP-848 on a fake clock, with members that are obedient but unlucky. */
class ConsumerGroupTest {
    private static final int REBALANCE_MILLIS = 20_000;

    private GroupRig rig = new GroupRig();

    private final class Client {
        final String id;
        String instanceId;
        int epoch;
        Set<PartitionId> reading = Set.of();
        Set<PartitionId> told = Set.of();

        Client(String id) {
            this.id = id;
        }

        Stream<PartitionId> claimed() {
            return Stream.concat(reading.stream(), told.stream()).distinct();
        }

        ConsumerGroupHeartbeatRequestData request() {
            return new ConsumerGroupHeartbeatRequestData()
                    .setGroupId(GroupRequests.GROUP)
                    .setMemberId(id)
                    .setInstanceId(instanceId)
                    .setMemberEpoch(epoch)
                    .setRebalanceTimeoutMs(REBALANCE_MILLIS)
                    .setSubscribedTopicRegex("qua.*")
                    .setTopicPartitions(claimed()
                            .map(partition -> new TopicPartitions()
                                    .setTopicId(partition.topic().toUuid())
                                    .setPartitions(List.of(partition.index())))
                            .toList());
        }

        Errors hear(ConsumerGroupHeartbeatResponseData reply) {
            Errors error = Errors.forCode(reply.errorCode());
            if (error == Errors.NONE) {
                epoch = reply.memberEpoch();
                told = reply.assignment().topicPartitions().stream()
                        .flatMap(topic -> topic.partitions().stream()
                                .map(index -> new PartitionId(TopicId.of(topic.topicId()), index)))
                        .collect(Collectors.toSet());
            }
            return error;
        }

        /** Reports, hears and obeys. */
        Errors beat() {
            Errors error = hear(send(request()));
            reading = told;
            return error;
        }

        Errors leave(int leavingEpoch) {
            Errors error =
                    Errors.forCode(send(request().setMemberEpoch(leavingEpoch)).errorCode());
            epoch = 0;
            reading = Set.of();
            told = Set.of();
            return error;
        }

        Errors commit(int atEpoch) {
            return rig.commit(GroupRequests.commit(GroupRequests.TOPIC, 1, "")
                    .setMemberId(id)
                    .setGenerationIdOrMemberEpoch(atEpoch));
        }
    }

    private ConsumerGroupHeartbeatResponseData send(ConsumerGroupHeartbeatRequestData request) {
        return rig.send(request, 1, ConsumerGroupHeartbeatResponseData.class).response();
    }

    private String state() {
        var request = new ConsumerGroupDescribeRequestData().setGroupIds(List.of(GroupRequests.GROUP));
        return rig.send(request, 0, ConsumerGroupDescribeResponseData.class)
                .response()
                .groups()
                .get(0)
                .groupState();
    }

    private void settle(List<Client> clients) {
        for (int round = 0; round < 4; round++) {
            clients.forEach(client -> assertThat(client.beat()).isEqualTo(Errors.NONE));
        }
        assertThat(state()).isEqualTo("Stable");
    }

    @Property(tries = 150)
    void noPartitionHasTwoReadersThroughLostRepliesRestartsAndNewTopics(@ForAll long seed) {
        rig = new GroupRig(seed, 0);
        Random random = new Random(seed);
        List<Client> clients =
                IntStream.range(0, 4).mapToObj(i -> new Client("m" + i)).toList();
        for (int step = 0; step < 120; step++) {
            Client client = clients.get(random.nextInt(clients.size()));
            switch (random.nextInt(12)) {
                case 0 -> client.leave(-1);
                case 1 -> rig.catalog.create("quakes" + step);
                case 2 -> {
                    // The broker dies at any point, perhaps after it has answered.
                    var call = rig.post(client.request(), 1, ConsumerGroupHeartbeatResponseData.class);
                    for (int left = random.nextInt(6); left > 0; left--) {
                        rig.sim.step();
                    }
                    if (call.isAnswered()) {
                        client.hear(call.response());
                    }
                    rig.restart();
                }
                case 3 -> send(client.request());
                case 4, 5, 6 -> client.reading = client.told;
                default -> {
                    Errors error = client.hear(send(client.request()));
                    assertThat(error).isIn(Errors.NONE, Errors.FENCED_MEMBER_EPOCH);
                    if (error != Errors.NONE) {
                        client.leave(-1);
                    }
                }
            }
            assertThat(clients.stream().flatMap(Client::claimed)).doesNotHaveDuplicates();
        }
        clients.stream().filter(client -> client.beat() != Errors.NONE).forEach(client -> client.leave(-1));
        settle(clients);
        assertThat(clients)
                .allMatch(
                        client -> client.reading.size() == rig.catalog.topics().size());
    }

    @Test
    void aMemberThatDoesNotLetGoIsRemovedAtItsRebalanceTimeout() {
        Client first = new Client("a");
        Client second = new Client("b");
        first.beat();
        second.beat();
        first.hear(send(first.request()));
        rig.sim.advance(REBALANCE_MILLIS - 1);
        second.beat();
        assertThat(second.reading).isEmpty();

        rig.sim.advance(1);
        second.beat();
        assertThat(second.reading).hasSize(4);
        assertThat(first.beat()).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
    }

    @Test
    void aSilentMemberIsRemovedAlsoAfterARestart() {
        new Client("a").beat();
        rig.restart();
        rig.sim.advance(44_999);
        assertThat(state()).isEqualTo("Stable");
        rig.sim.advance(1);
        rig.restart();
        assertThat(state()).isEqualTo("Empty");
    }

    @Test
    void aStaticMemberIsReplacedOnlyAfterItHasLeftAndDisturbsNobody() {
        Client old = new Client("a");
        Client successor = new Client("c");
        Client bystander = new Client("b");
        old.instanceId = "one";
        successor.instanceId = "one";
        settle(List.of(old, bystander));
        Set<PartitionId> share = old.reading;
        int epoch = bystander.epoch;
        assertThat(successor.beat()).isEqualTo(Errors.UNRELEASED_INSTANCE_ID);

        old.leave(-2);
        settle(List.of(bystander, successor));
        assertThat(successor.reading).isEqualTo(share);
        assertThat(bystander.epoch).isEqualTo(epoch);
        old.epoch = epoch;
        assertThat(old.beat()).isEqualTo(Errors.FENCED_INSTANCE_ID);
    }

    @Test
    void aCommitFromAnEarlierEpochCountsOnlyForWhatWasHeldThen() {
        Client first = new Client("a");
        Client second = new Client("b");
        first.beat();
        int early = first.epoch;
        settle(List.of(second, first));
        boolean keptIt = first.reading.stream().anyMatch(partition -> partition.index() == 0);

        assertThat(first.commit(early)).isEqualTo(keptIt ? Errors.NONE : Errors.STALE_MEMBER_EPOCH);
        assertThat(second.commit(early)).isEqualTo(Errors.STALE_MEMBER_EPOCH);
        assertThat(first.commit(first.epoch + 1)).isEqualTo(Errors.STALE_MEMBER_EPOCH);
        assertThat(new Client("").commit(-1)).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
    }

    @Test
    void aGroupWhoseAssignmentsAreNotAConsumersChangesProtocolOnceItIsEmptyAndKeepsItsOffsets() {
        Client client = new Client("a");
        JoinGroupResponseData classic = rig.stableAlone();
        rig.commit(GroupRequests.commitAs(classic, GroupRequests.TOPIC, 7));
        assertThat(client.beat()).isEqualTo(Errors.GROUP_ID_NOT_FOUND);
        rig.leave(classic.memberId(), null);
        assertThat(client.beat()).isEqualTo(Errors.NONE);
        rig.restart();
        assertThat(rig.join(GroupRequests.join("").setProtocolType("connect"))
                        .response()
                        .errorCode())
                .isEqualTo(Errors.INCONSISTENT_GROUP_PROTOCOL.code());
        assertThat(rig.delete()).isEqualTo(Errors.NON_EMPTY_GROUP);

        client.leave(-1);
        classic = rig.stableAlone();
        rig.restart();
        assertThat(rig.heartbeat(classic)).isEqualTo(Errors.NONE);
        assertThat(rig.committed(GroupRequests.TOPIC)).isEqualTo(7);
    }

    @Test
    void anAttemptToJoinByTheOtherProtocolDoesNotShortenTheRetentionOfOffsets() {
        rig.commit(GroupRequests.commit(GroupRequests.TOPIC, 7, ""));
        Client client = new Client("a");
        for (long left = GroupRig.RETENTION_MILLIS; left > 0; left -= 40_000) {
            client.beat();
            rig.sim.advance(40_000);
        }
        client.leave(-1);

        rig.join(GroupRequests.join(""));
        rig.sim.advance(GroupRig.RETENTION_MILLIS - 1);

        assertThat(rig.committed(GroupRequests.TOPIC)).isEqualTo(7);
    }

    @Test
    void aJoinThatCannotBeStoredLeavesNoMember() {
        Client first = new Client("a");
        settle(List.of(first));
        rig.table.answerWith(ProposalOutcome.DISK_FULL);

        assertThat(new Client("b").beat()).isEqualTo(Errors.COORDINATOR_NOT_AVAILABLE);

        assertThat(first.beat()).isEqualTo(Errors.NONE);
        assertThat(first.reading).hasSize(4);
        assertThat(state()).isEqualTo("Stable");
    }

    @Test
    void onAFullDiskMembersLeaveAndTheGroupIsDeleted() {
        Client client = new Client("a");
        settle(List.of(client, new Client("silent")));
        rig.table.answerWith(ProposalOutcome.DISK_FULL);

        assertThat(client.leave(-1)).isEqualTo(Errors.NONE);
        rig.sim.advance(45_000);

        assertThat(rig.delete()).isEqualTo(Errors.NONE);
        assertThat(rig.table.size()).isZero();
    }

    @Test
    void stepsOfDifferentMembersAndCommitsShareASync() {
        List<Client> clients = List.of(new Client("a"), new Client("b"), new Client("c"));
        settle(clients);
        new Client("d").beat();
        rig.table.hold();
        int writes = rig.table.writes();

        clients.forEach(client -> rig.send(client.request(), 1, ConsumerGroupHeartbeatResponseData.class));
        rig.postDelete();
        rig.send(
                GroupRequests.commit(GroupRequests.TOPIC, 1, "")
                        .setMemberId("a")
                        .setGenerationIdOrMemberEpoch(clients.get(0).epoch),
                9,
                OffsetCommitResponseData.class);

        assertThat(rig.table.writes() - writes).isEqualTo(4);
    }

    @Test
    void anOutsiderCannotCommitWhileTheFirstMemberIsBeingStored() {
        Client client = new Client("a");
        client.beat();
        client.leave(-1);
        rig.table.hold();
        rig.send(client.request(), 1, ConsumerGroupHeartbeatResponseData.class);

        assertThat(new Client("").commit(-1)).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
    }

    @Test
    void aGroupThatARequestNamesTwiceIsListedOnce() {
        new Client("a").beat();
        var everyOffset = new OffsetFetchRequestData.OffsetFetchRequestGroup()
                .setGroupId(GroupRequests.GROUP)
                .setTopics(null);
        var fetch = new OffsetFetchRequestData().setGroups(List.of(everyOffset, everyOffset));
        var describe = new DescribeGroupsRequestData().setGroups(List.of(GroupRequests.GROUP, GroupRequests.GROUP));

        assertThat(rig.send(fetch, 9, OffsetFetchResponseData.class).response().groups())
                .hasSize(1);
        assertThat(rig.send(describe, 5, DescribeGroupsResponseData.class)
                        .response()
                        .groups())
                .hasSize(1);
    }

    @Test
    void badRequestsAreRefusedByName() {
        Client client = new Client("a");
        assertThat(Stream.of(
                                client.request().setSubscribedTopicRegex("["),
                                client.request().setSubscribedTopicRegex("((a{1000}){1000}){1000}"),
                                client.request().setServerAssignor("sticky"),
                                client.request().setRebalanceTimeoutMs(-1),
                                client.request().setMemberEpoch(-2))
                        .map(request -> Errors.forCode(send(request).errorCode())))
                .containsExactly(
                        Errors.INVALID_REGULAR_EXPRESSION,
                        Errors.INVALID_REGULAR_EXPRESSION,
                        Errors.UNSUPPORTED_ASSIGNOR,
                        Errors.INVALID_REQUEST,
                        Errors.INVALID_REQUEST);
    }
}
