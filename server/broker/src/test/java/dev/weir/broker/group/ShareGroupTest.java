package dev.weir.broker.group;

import static dev.weir.broker.group.GroupRequests.GROUP;
import static dev.weir.broker.group.GroupRequests.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.fakes.Call;
import dev.weir.log.PartitionId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.kafka.common.message.AlterShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.AlterShareGroupOffsetsRequestData.AlterShareGroupOffsetsRequestPartition;
import org.apache.kafka.common.message.AlterShareGroupOffsetsRequestData.AlterShareGroupOffsetsRequestTopic;
import org.apache.kafka.common.message.AlterShareGroupOffsetsResponseData;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsRequestData.DescribeShareGroupOffsetsRequestGroup;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData;
import org.apache.kafka.common.message.ShareGroupDescribeRequestData;
import org.apache.kafka.common.message.ShareGroupDescribeResponseData;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.types.RawTaggedField;

/** The coordinator's side of share groups. */
class ShareGroupTest {
    private GroupRig rig = new GroupRig();

    private Call<ShareGroupHeartbeatResponseData> post(String member, int epoch, String... topics) {
        var request = new ShareGroupHeartbeatRequestData()
                .setGroupId(GROUP)
                .setMemberId(member)
                .setMemberEpoch(epoch)
                .setSubscribedTopicNames(topics.length == 0 ? null : List.of(topics));
        return rig.post(request, 1, ShareGroupHeartbeatResponseData.class);
    }

    private ShareGroupHeartbeatResponseData heartbeat(String member, int epoch, String... topics) {
        var call = post(member, epoch, topics);
        rig.sim.settle();
        return call.response();
    }

    private Errors join(String member) {
        return Errors.forCode(heartbeat(member, 0, TOPIC).errorCode());
    }

    private Call<AlterShareGroupOffsetsResponseData> postReset(long offset) {
        var request = new AlterShareGroupOffsetsRequestData().setGroupId(GROUP);
        request.topics()
                .add(new AlterShareGroupOffsetsRequestTopic()
                        .setTopicName(TOPIC)
                        .setPartitions(List.of(new AlterShareGroupOffsetsRequestPartition().setStartOffset(offset))));
        return rig.post(request, 0, AlterShareGroupOffsetsResponseData.class);
    }

    private List<Long> starts() {
        Topic topic = rig.catalog.topic(TOPIC);
        return IntStream.range(0, topic.lanes().size())
                .mapToObj(index -> rig.shareStates.startOf(new PartitionId(topic.id(), index)))
                .toList();
    }

    private ShareGroupDescribeResponseData.DescribedGroup describe() {
        return rig.send(
                        new ShareGroupDescribeRequestData().setGroupIds(List.of(GROUP)),
                        1,
                        ShareGroupDescribeResponseData.class)
                .response()
                .groups()
                .get(0);
    }

    private List<List<Integer>> shares() {
        return describe().members().stream()
                .map(member -> member.assignment().topicPartitions().stream()
                        .flatMap(topic -> topic.partitions().stream())
                        .toList())
                .toList();
    }

    @Example
    void everyMemberHasAPartitionAndEveryPartitionEquallyManyMembers() {
        for (int members = 1; members <= 13; members++) {
            join("member" + members);
            assertThat(shares())
                    .hasSize(members)
                    .allSatisfy(share -> assertThat(share).isNotEmpty().doesNotHaveDuplicates());
            assertThat(shares().stream()
                            .flatMap(List::stream)
                            .collect(Collectors.groupingBy(index -> index, Collectors.counting()))
                            .values())
                    .hasSize(4)
                    .containsOnly((members + 3L) / 4);
        }
    }

    @Example
    void steadyHeartbeatsStoreNothingAndGiveNoOrders() {
        int epoch = heartbeat("one", 0, TOPIC).memberEpoch();
        int writes = rig.table.writes();
        int orders = rig.shareStates.orders;
        for (int beats = 0; beats < 8; beats++) {
            rig.sim.advance(5000);
            assertThat(heartbeat("one", epoch).assignment()).isNull();
        }
        assertThat(rig.table.writes()).isEqualTo(writes);
        assertThat(rig.shareStates.orders).isEqualTo(orders);
        rig.sim.advance(45_001);
        assertThat(describe().groupState()).isEqualTo("Empty");
    }

    @Example
    void aPartitionThatIsAddedLaterIsReadFromItsStart() {
        int epoch = heartbeat("one", 0, TOPIC).memberEpoch();
        Topic topic = rig.catalog.topic(TOPIC);
        rig.catalog.put(new Topic(
                topic.id(), TOPIC, Collections.nCopies(5, topic.lanes().get(0)), Map.of(), null));
        rig.restart();
        assertThat(heartbeat("one", epoch).assignment().topicPartitions().get(0).partitions())
                .hasSize(5);
        assertThat(starts()).containsExactly(100L, 100L, 100L, 100L, 0L);
    }

    @Example
    void theOffsetsOfAGroupAreGivenOnceHoweverARequestRepeatsIt() {
        join("one");
        var request = new DescribeShareGroupOffsetsRequestData();
        for (int tag = 0; tag < 3; tag++) {
            var repeat = new DescribeShareGroupOffsetsRequestGroup()
                    .setGroupId(GROUP)
                    .setTopics(null);
            repeat.unknownTaggedFields().add(new RawTaggedField(tag, new byte[0]));
            request.groups().add(repeat);
        }
        assertThat(rig.send(request, 1, DescribeShareGroupOffsetsResponseData.class)
                        .response()
                        .groups())
                .singleElement()
                .satisfies(
                        group -> assertThat(group.topics().get(0).partitions()).hasSize(4));
    }

    @Example
    void anEmptyGroupNeitherExpiresNorChangesItsKindUntilItIsDeleted() {
        join("one");
        assertThat(rig.delete()).isEqualTo(Errors.NON_EMPTY_GROUP);
        heartbeat("one", -1);
        rig.sim.advance(3 * GroupRig.RETENTION_MILLIS);
        assertThat(Errors.forCode(rig.join(GroupRequests.join("")).response().errorCode()))
                .isEqualTo(Errors.INCONSISTENT_GROUP_PROTOCOL);
        assertThat(starts()).containsOnly(100L);

        assertThat(rig.delete()).isEqualTo(Errors.NONE);
        assertThat(starts()).containsOnly(-1L);
        assertThat(rig.table.size()).isZero();
        rig.stableAlone();
        assertThat(join("one")).isEqualTo(Errors.GROUP_ID_NOT_FOUND);
    }

    @Example
    void noMemberJoinsWhileTheOffsetsAreBeingChanged() {
        rig.shareStates.isHeld = true;
        var reset = postReset(7);
        rig.sim.settle();
        assertThat(join("one")).isEqualTo(Errors.COORDINATOR_LOAD_IN_PROGRESS);
        assertThat(rig.delete()).isEqualTo(Errors.COORDINATOR_LOAD_IN_PROGRESS);
        rig.shareStates.release();
        rig.sim.settle();
        assertThat(join("one")).isEqualTo(Errors.NONE);
        assertThat(reset.response().errorCode()).isZero();
        assertThat(starts()).containsExactly(7L, 100L, 100L, 100L);
    }

    @Example
    void nothingIsStoredUntilEveryNodeHasBeenUpgraded() {
        rig.table.setPeersAreUpgraded(false);
        assertThat(join("one")).isEqualTo(Errors.COORDINATOR_NOT_AVAILABLE);
        assertThat(rig.table.size()).isZero();
    }

    /** Orders are late, lost and answered too late, and the coordinator restarts with writes in flight. */
    @Property(tries = 150, shrinking = ShrinkingMode.OFF)
    void everyPartitionGetsAStateAndTheLastResetStands(@ForAll long seed) {
        rig = new GroupRig(seed, 0);
        Random random = rig.sim.random();
        FakeShareStates partitions = rig.shareStates;
        partitions.isHeld = true;
        List<Call<?>> calls = new ArrayList<>();
        for (int step = 0; step < 400; step++) {
            int choice = random.nextInt(100);
            int order = partitions.underWay.isEmpty() ? -1 : random.nextInt(partitions.underWay.size());
            if (choice < 14) {
                calls.add(post("member" + random.nextInt(2), choice < 5 ? 0 : -1, TOPIC));
            } else if (choice < 20) {
                calls.add(choice < 17 ? postReset(random.nextInt(50)) : rig.postDelete());
            } else if (choice < 21) {
                partitions.underWay.replaceAll(sent -> new FakeShareStates.Sent(sent.order(), unheard -> {}));
                calls.clear();
                rig.restart();
            } else if (choice < 30 && order >= 0) {
                partitions.carryOut(partitions.underWay.remove(order));
            } else if (choice < 34 && order >= 0) {
                partitions.underWay.set(order, partitions.underWay.get(order).timeOut());
            } else if (choice < 36) {
                rig.sim.skip(random.nextInt(20_000));
            } else {
                rig.sim.step();
            }
        }
        partitions.isHeld = false;
        rig.sim.settle();
        partitions.underWay.replaceAll(FakeShareStates.Sent::timeOut);
        rig.sim.advance(100_000);
        assertThat(calls).allMatch(Call::isAnswered);

        var reset = postReset(77);
        rig.sim.settle();
        assertThat(reset.response().errorCode()).isZero();
        int epoch = heartbeat("last", 0, TOPIC).memberEpoch();
        Collections.shuffle(partitions.underWay, random);
        partitions.release();
        assertThat(starts()).startsWith(77L).doesNotContain(-1L);
        rig.restart();
        assertThat(shares()).containsExactly(List.of(0, 1, 2, 3));
        assertThat(heartbeat("last", epoch).errorCode()).isZero();
    }
}
