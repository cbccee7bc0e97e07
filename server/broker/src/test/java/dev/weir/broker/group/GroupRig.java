package dev.weir.broker.group;

import static dev.weir.broker.group.GroupRequests.GROUP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.catalog.CoordinatorSlots;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.catalog.SingleNodeTopology;
import dev.weir.broker.fakes.Call;
import dev.weir.broker.fakes.FakeTable;
import dev.weir.broker.group.share.ShareGroupKind;
import dev.weir.broker.group.streams.StreamsGroupKind;
import dev.weir.broker.host.BrokerServices;
import dev.weir.log.LaneId;
import dev.weir.log.loop.Loop;
import dev.weir.log.sim.Simulation;
import dev.weir.log.table.StateTable;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.Settings;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.DeleteGroupsResponseData;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.DescribeGroupsResponseData.DescribedGroup;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopic;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponsePartition;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/** One coordinator lane in a simulation. Every method but {@link #post} lets the simulation settle. */
final class GroupRig {
    static final long RETENTION_MILLIS = 1_000_000;
    static final LaneId LANE = new LaneId(1);

    final Simulation sim;
    final FakeTable table;
    final FakeCatalog catalog = new FakeCatalog();
    final Map<String, String> groupSettings = new HashMap<>();
    final FakeShareStates shareStates = new FakeShareStates();
    Map<LaneId, StateTable> lanes;
    GroupCoordinators groups;

    private final GroupLimits limits;
    private Loop shard;

    GroupRig() {
        this(1, 0);
    }

    GroupRig(long seed, long initialDelayMillis) {
        sim = new Simulation(seed);
        table = new FakeTable(sim.newLoop());
        lanes = Map.of(LANE, table);
        Settings settings = NodeSettings.CATALOG
                .defaults()
                .with(NodeSettings.GROUP_INITIAL_REBALANCE_DELAY_MS, (int) initialDelayMillis)
                .with(NodeSettings.GROUP_OFFSET_RETENTION_MS, RETENTION_MILLIS);
        limits = new GroupLimits(() -> settings, group -> groupSettings);
        catalog.create(GroupRequests.TOPIC);
        restart();
    }

    CompletableFuture<Void> loaded;

    void restart() {
        sim.kill();
        table.crash(sim.random(), sim.newLoop());
        shard = sim.newLoop();
        NodeIdentity node = new NodeIdentity("cluster", 3, "localhost", 9092, null);
        GroupCoordinators restarted = new GroupCoordinators(
                Stream.concat(
                                BrokerServices.GROUP_KINDS.stream(),
                                Stream.of(new ShareGroupKind(shareStates), new StreamsGroupKind(catalog::createAll)))
                        .toList(),
                Collections.nCopies(CoordinatorSlots.COUNT, LANE),
                catalog,
                new SingleNodeTopology(node, Map.of()),
                limits);
        groups = restarted;
        lanes.forEach((lane, stored) ->
                loaded = CompletableFuture.runAsync(() -> restarted.lead(lane, stored), stored.loop()));
        sim.settle();
    }

    <R extends ApiMessage> Call<R> post(ApiMessage request, int version, Class<R> type) {
        return Call.send(groups.handlers(), shard, request, version, type);
    }

    <R extends ApiMessage> Call<R> send(ApiMessage request, int version, Class<R> type) {
        Call<R> call = post(request, version, type);
        sim.settle();
        return call;
    }

    Call<JoinGroupResponseData> join(JoinGroupRequestData request) {
        return send(request, 9, JoinGroupResponseData.class);
    }

    /** Takes a member id, and joins with it. */
    Call<JoinGroupResponseData> newcomer(String... protocols) {
        JoinGroupResponseData refusal = join(GroupRequests.join("", protocols)).response();
        assertThat(Errors.forCode(refusal.errorCode())).isEqualTo(Errors.MEMBER_ID_REQUIRED);
        return join(GroupRequests.join(refusal.memberId(), protocols));
    }

    Call<SyncGroupResponseData> sync(JoinGroupResponseData joined) {
        return send(GroupRequests.sync(joined), 5, SyncGroupResponseData.class);
    }

    JoinGroupResponseData stableAlone() {
        JoinGroupResponseData joined = newcomer().response();
        assertThat(sync(joined).response().errorCode()).isZero();
        return joined;
    }

    /** The leader, then the follower. With instance ids, both are static. */
    List<JoinGroupResponseData> stablePair(String leaderInstance, String followerInstance) {
        boolean dynamic = leaderInstance == null;
        var first = dynamic ? newcomer() : join(GroupRequests.join("").setGroupInstanceId(leaderInstance));
        var follower = dynamic ? newcomer() : join(GroupRequests.join("").setGroupInstanceId(followerInstance));
        var leader = join(GroupRequests.join(first.response().memberId()).setGroupInstanceId(leaderInstance));
        List<JoinGroupResponseData> pair = List.of(leader.response(), follower.response());
        pair.forEach(member -> assertThat(sync(member).response().errorCode()).isZero());
        return pair;
    }

    Errors heartbeat(JoinGroupResponseData joined) {
        return heartbeat(GroupRequests.heartbeat(joined));
    }

    Errors heartbeat(HeartbeatRequestData request) {
        return Errors.forCode(
                send(request, 4, HeartbeatResponseData.class).response().errorCode());
    }

    void advanceWithHeartbeats(long millis, JoinGroupResponseData... members) {
        for (long left = millis; left > 0; left -= 5_000) {
            List.of(members).forEach(this::heartbeat);
            sim.advance(Math.min(left, 5_000));
        }
    }

    Errors leave(String memberId, String instanceId) {
        var response = send(GroupRequests.leave(memberId, instanceId), 5, LeaveGroupResponseData.class)
                .response();
        return Errors.forCode(response.members().get(0).errorCode());
    }

    Errors commit(OffsetCommitRequestData request) {
        return errorOf(send(request, 9, OffsetCommitResponseData.class));
    }

    static Errors errorOf(Call<OffsetCommitResponseData> commit) {
        return Errors.forCode(
                commit.response().topics().get(0).partitions().get(0).errorCode());
    }

    OffsetFetchResponsePartition fetch(String topic, int version) {
        var request = new OffsetFetchRequestData()
                .setGroupId(GROUP)
                .setTopics(List.of(new OffsetFetchRequestTopic().setName(topic).setPartitionIndexes(List.of(0))));
        return send(request, version, OffsetFetchResponseData.class)
                .response()
                .topics()
                .get(0)
                .partitions()
                .get(0);
    }

    long committed(String topic) {
        return fetch(topic, 7).committedOffset();
    }

    DescribedGroup describe() {
        var request = new DescribeGroupsRequestData().setGroups(List.of(GROUP));
        return send(request, 5, DescribeGroupsResponseData.class)
                .response()
                .groups()
                .get(0);
    }

    String state() {
        return describe().groupState();
    }

    Call<DeleteGroupsResponseData> postDelete() {
        return post(new DeleteGroupsRequestData().setGroupsNames(List.of(GROUP)), 3, DeleteGroupsResponseData.class);
    }

    Errors delete() {
        Call<DeleteGroupsResponseData> call = postDelete();
        sim.settle();
        return Errors.forCode(call.response().results().find(GROUP).errorCode());
    }
}
