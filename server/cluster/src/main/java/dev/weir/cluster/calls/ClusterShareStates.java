package dev.weir.cluster.calls;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.share.link.ShareOrder;
import dev.weir.broker.share.link.ShareStates;
import dev.weir.broker.share.link.ShareSummary;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;

/** Takes a share group's orders to the leaders of its partitions. */
record ClusterShareStates(ShareStates local, Catalog catalog, LeaderClient leaders) implements ShareStates {
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    ClusterShareStates {
        leaders.network()
                .serve(
                        PeerCall.SHARE_ORDER,
                        (caller, request, responder) -> local.send(
                                readOrder(FieldPayloads.read(request)),
                                answers -> responder.reply(FieldPayloads.write(out -> out.list(
                                        answers.entrySet(),
                                        (to, answer) -> write(to.partition(answer.getKey()), answer.getValue()))))));
    }

    @Override
    public void send(ShareOrder order, Consumer<Map<PartitionId, ShareSummary>> done) {
        Map<PartitionId, ShareSummary> answers = new ConcurrentHashMap<>();
        Map<LaneId, Map<PartitionId, Long>> byLane = new HashMap<>();
        order.partitions().forEach((partition, value) -> {
            Topic topic = catalog.topic(partition.topic());
            boolean exists = topic != null && topic.hasPartition(partition.index());
            // It stands unless the leader says otherwise.
            answers.put(
                    partition,
                    ShareSummary.withoutState(
                            exists ? Errors.NOT_LEADER_OR_FOLLOWER : Errors.UNKNOWN_TOPIC_OR_PARTITION));
            if (topic != null && exists) {
                byLane.computeIfAbsent(topic.lanes().get(partition.index()), unused -> new HashMap<>())
                        .put(partition, value);
            }
        });
        ResponseGather.<LaneId, LaneId>collect(
                byLane.keySet(),
                (lane, laneDone) -> LeaderClient.whenAnswered(
                        leaders.call(
                                lane,
                                PeerCall.SHARE_ORDER,
                                FieldPayloads.write(out -> write(out, order.onlyFor(requireNonNull(byLane.get(lane))))),
                                PATIENCE),
                        (answer, reason) -> {
                            if (answer != null) {
                                answers.putAll(FieldPayloads.mapOf(FieldPayloads.read(answer)
                                        .list(in -> Map.entry(in.partition(), readSummary(in)))));
                                // The leader's catalog may only be behind this one.
                                requireNonNull(byLane.get(lane))
                                        .keySet()
                                        .forEach(partition -> answers.computeIfPresent(
                                                partition, (same, summary) -> orAway(summary)));
                            }
                            laneDone.accept(lane);
                        }),
                lanes -> done.accept(answers));
    }

    private static ShareSummary orAway(ShareSummary summary) {
        boolean isUnknown =
                summary.error() == Errors.UNKNOWN_TOPIC_ID || summary.error() == Errors.UNKNOWN_TOPIC_OR_PARTITION;
        return isUnknown ? ShareSummary.withoutState(Errors.NOT_LEADER_OR_FOLLOWER) : summary;
    }

    private static void write(FieldWriter out, ShareOrder order) {
        out.string(order.kind().name()).string(order.groupId()).int64(order.number());
        out.list(
                order.partitions().entrySet(),
                (to, each) -> to.partition(each.getKey()).int64(each.getValue()));
    }

    private static ShareOrder readOrder(FieldReader in) {
        return new ShareOrder(
                ShareOrder.Kind.valueOf(in.string()),
                in.string(),
                in.int64(),
                FieldPayloads.mapOf(in.list(each -> Map.entry(each.partition(), each.int64()))));
    }

    private static void write(FieldWriter out, ShareSummary summary) {
        out.int16(summary.error().code())
                .int64(summary.startOffset())
                .int32(summary.leaderEpoch())
                .int64(summary.unfinished());
    }

    private static ShareSummary readSummary(FieldReader in) {
        return new ShareSummary(Errors.forCode(in.int16()), in.int64(), in.int32(), in.int64());
    }
}
