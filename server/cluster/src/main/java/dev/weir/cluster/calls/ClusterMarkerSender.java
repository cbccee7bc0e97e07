package dev.weir.cluster.calls;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.CoordinatorSlots;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.transaction.link.MarkerSender;
import dev.weir.broker.transaction.link.TransactionParticipants;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.transaction.TransactionMarker;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes markers to the leaders of the lanes that they are for. */
public record ClusterMarkerSender(MarkerSender local, Catalog catalog, LeaderClient leaders, MetadataSync sync)
        implements MarkerSender {
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    public ClusterMarkerSender {
        leaders.network().serve(PeerCall.MARK, (caller, request, responder) -> {
            FieldReader in = FieldPayloads.read(request);
            TransactionMarker marker = TransactionMarker.readFrom(ByteBuffer.wrap(in.bytes()));
            TransactionParticipants participants = ClusterEnroller.readParticipants(in);
            // The local sender takes a topic that it does not know for deleted, but this node may only be behind.
            if (!knowsAll(catalog, participants)) {
                responder.refuse("the node does not know a topic");
                return;
            }
            local.deliver(marker, participants, stored -> {
                if (stored) {
                    responder.reply(PeerPayload.EMPTY);
                } else {
                    // Whatever has become of it, a marker can be sent again.
                    responder.refuse("the lane did not take the marker");
                }
            });
        });
    }

    private static boolean knowsAll(Catalog catalog, TransactionParticipants participants) {
        return participants.partitions().stream().allMatch(partition -> laneOf(catalog, partition) != null);
    }

    private static @Nullable LaneId laneOf(Catalog catalog, PartitionId partition) {
        Topic topic = catalog.topic(partition.topic());
        return topic == null || !topic.hasPartition(partition.index())
                ? null
                : topic.lanes().get(partition.index());
    }

    @Override
    public void deliver(TransactionMarker marker, TransactionParticipants participants, Consumer<Boolean> done) {
        Map<LaneId, TransactionParticipants> byLane = byLane(participants);
        if (byLane.values().stream().mapToInt(part -> part.partitions().size()).sum()
                == participants.partitions().size()) {
            send(marker, byLane, done);
            return;
        }
        // Only an up-to-date catalog can tell that a topic has been deleted, and so needs no marker.
        LeaderClient.whenAnswered(sync.catchUp(), (current, reason) -> {
            if (Boolean.TRUE.equals(current)) {
                send(marker, byLane(participants), done);
            } else {
                done.accept(false);
            }
        });
    }

    private Map<LaneId, TransactionParticipants> byLane(TransactionParticipants participants) {
        Map<LaneId, TransactionParticipants> byLane = new HashMap<>();
        Function<LaneId, TransactionParticipants> none =
                unused -> new TransactionParticipants(new LinkedHashSet<>(), new LinkedHashSet<>());
        for (PartitionId partition : participants.partitions()) {
            LaneId lane = laneOf(catalog, partition);
            if (lane != null) {
                byLane.computeIfAbsent(lane, none).partitions().add(partition);
            }
        }
        List<LaneId> laneOfSlot = leaders.view().get().layout().laneOfSlot();
        participants
                .groups()
                .forEach(group -> byLane.computeIfAbsent(laneOfSlot.get(CoordinatorSlots.of(group)), none)
                        .groups()
                        .add(group));
        return byLane;
    }

    private void send(TransactionMarker marker, Map<LaneId, TransactionParticipants> byLane, Consumer<Boolean> done) {
        CompletableFuture<?>[] calls = byLane.entrySet().stream()
                .map(part -> sendTo(part.getKey(), marker, part.getValue(), leaders))
                .toArray(CompletableFuture<?>[]::new);
        LeaderClient.whenAnswered(
                CompletableFuture.allOf(calls).thenApply(unused -> true),
                (stored, reason) -> done.accept(stored != null));
    }

    /** The participants must all be in the lane. */
    public static CompletableFuture<?> sendTo(
            LaneId lane, TransactionMarker marker, TransactionParticipants participants, LeaderClient leaders) {
        return leaders.call(
                lane,
                PeerCall.MARK,
                FieldPayloads.write(out -> ClusterEnroller.write(
                        out.bytes(FieldPayloads.bytesOf(TransactionMarker.BYTES, marker::writeTo)), participants)),
                PATIENCE);
    }
}
