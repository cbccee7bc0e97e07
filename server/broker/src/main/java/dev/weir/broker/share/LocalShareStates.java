package dev.weir.broker.share;

import dev.weir.broker.offsets.OffsetQuery;
import dev.weir.broker.route.LaneScatter;
import dev.weir.broker.route.PartitionRoute;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.broker.route.ReadExecutors;
import dev.weir.broker.share.link.ShareOrder;
import dev.weir.broker.share.link.ShareStates;
import dev.weir.broker.share.link.ShareSummary;
import dev.weir.log.PartitionId;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.share.DeliveryState;
import dev.weir.log.share.ShareStep;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsResponseData.ListOffsetsPartitionResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.RecordBatch;

/** Carries out coordinators' orders in the partitions that this node leads. */
public record LocalShareStates(PartitionRouter router, SharePartitions partitions, ReadExecutors readers)
        implements ShareStates {
    @Override
    public void send(ShareOrder order, Consumer<Map<PartitionId, ShareSummary>> done) {
        Map<PartitionId, ShareSummary> answers = new ConcurrentHashMap<>();
        LaneScatter scatter = new LaneScatter();
        order.partitions().forEach((partition, value) -> {
            PartitionRoute found = router.byId(partition.topic().toUuid(), partition.index());
            if (found instanceof PartitionRoute.To route) {
                scatter.add(
                        route,
                        partDone -> carryOut(order, value, route, error -> {
                            answers.put(partition, summaryOf(route, order.groupId(), error));
                            partDone.run();
                        }));
            } else {
                answers.put(partition, ShareSummary.withoutState(SharePartition.errorOf(found)));
            }
        });
        scatter.send(() -> done.accept(answers));
    }

    private void carryOut(ShareOrder order, long value, PartitionRoute.To route, Consumer<Errors> done) {
        Errors error = route.check(RecordBatch.NO_PARTITION_LEADER_EPOCH);
        if (error != Errors.NONE || order.kind() == ShareOrder.Kind.DESCRIBE) {
            done.accept(error);
            return;
        }
        DeliveryState state = route.log().shares().of(order.groupId());
        if (state != null && state.lastOrder() >= order.number()) {
            done.accept(state.lastOrder() == order.number() ? Errors.NONE : Errors.FENCED_STATE_EPOCH);
        } else if (order.kind() == ShareOrder.Kind.REMOVE) {
            // Also with no state, since an order to begin may be in the journal ahead of it.
            propose(route, order, new ShareStep.Remove(order.number()), done);
        } else if (order.kind() == ShareOrder.Kind.RESET) {
            propose(route, order, new ShareStep.Start(order.number(), value, true), done);
        } else {
            initialize(route, order, value, done);
        }
    }

    private void initialize(PartitionRoute.To route, ShareOrder order, long timestamp, Consumer<Errors> done) {
        boolean readsCommitted =
                partitions.configOf(order.groupId(), null).isolation() == IsolationLevel.READ_COMMITTED;
        long endOffset =
                readsCommitted ? route.log().lastStableOffset() : route.log().endOffset();
        var found = new ListOffsetsPartitionResponse();
        new OffsetQuery(
                        route,
                        new ListOffsetsPartition().setTimestamp(timestamp),
                        readsCommitted ? IsolationLevel.READ_COMMITTED : IsolationLevel.READ_UNCOMMITTED,
                        ApiKeys.LIST_OFFSETS.latestVersion(),
                        found,
                        readers)
                .run(() -> {
                    if (found.errorCode() == Errors.NONE.code()) {
                        long offset = found.offset() < 0 ? endOffset : found.offset();
                        propose(route, order, new ShareStep.Start(order.number(), offset, false), done);
                    } else {
                        done.accept(Errors.forCode(found.errorCode()));
                    }
                });
    }

    private static void propose(PartitionRoute.To route, ShareOrder order, ShareStep step, Consumer<Errors> done) {
        Errors error = route.check(RecordBatch.NO_PARTITION_LEADER_EPOCH);
        if (error != Errors.NONE || !route.lane().peersAreUpgraded()) {
            done.accept(error != Errors.NONE ? error : Errors.NOT_LEADER_OR_FOLLOWER);
        } else {
            route.lane()
                    .share(route.log(), order.groupId(), step, outcome -> done.accept(SharePartition.errorOf(outcome)));
        }
    }

    private static ShareSummary summaryOf(PartitionRoute.To route, String groupId, Errors outcome) {
        Errors error = outcome != Errors.NONE ? outcome : route.check(RecordBatch.NO_PARTITION_LEADER_EPOCH);
        DeliveryState state = error == Errors.NONE ? route.log().shares().of(groupId) : null;
        if (state == null) {
            return ShareSummary.withoutState(error);
        }
        PartitionLog log = route.log();
        long from = Math.max(state.startOffset(), log.startOffset());
        return new ShareSummary(
                Errors.NONE,
                state.startOffset(),
                route.leaderEpoch(),
                Math.max(0, log.endOffset() - from - state.finishedFrom(from)));
    }
}
