package dev.weir.cluster.calls;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Slots;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.transaction.link.MarkerCourier;
import dev.weir.broker.transaction.link.Participants;
import dev.weir.cluster.peer.Fields;
import dev.weir.cluster.peer.Payload;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.transaction.Marker;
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
public record ClusterCourier(MarkerCourier local, Catalog catalog, Leaders leaders, MetadataSync sync)
        implements MarkerCourier {
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    public ClusterCourier {
        leaders.network().serve(PeerCall.MARK, (caller, request, responder) -> {
            FieldReader in = Fields.read(request);
            Marker marker = Marker.readFrom(ByteBuffer.wrap(in.bytes()));
            Participants participants = ClusterEnroller.readParticipants(in);
            // The local courier takes a topic that it does not know for deleted, but this node may only be behind.
            if (!knowsAll(catalog, participants)) {
                responder.refuse("the node does not know a topic");
                return;
            }
            local.deliver(marker, participants, stored -> {
                if (stored) {
                    responder.reply(Payload.EMPTY);
                } else {
                    // Whatever has become of it, a marker can be sent again.
                    responder.refuse("the lane did not take the marker");
                }
            });
        });
    }

    private static boolean knowsAll(Catalog catalog, Participants participants) {
        return participants.partitions().stream().allMatch(partition -> laneOf(catalog, partition) != null);
    }

    private static @Nullable LaneId laneOf(Catalog catalog, PartitionId partition) {
        Topic topic = catalog.topic(partition.topic());
        return topic == null || !topic.hasPartition(partition.index())
                ? null
                : topic.lanes().get(partition.index());
    }

    @Override
    public void deliver(Marker marker, Participants participants, Consumer<Boolean> done) {
        Map<LaneId, Participants> byLane = byLane(participants);
        if (byLane.values().stream().mapToInt(part -> part.partitions().size()).sum()
                == participants.partitions().size()) {
            send(marker, byLane, done);
            return;
        }
        // Only an up-to-date catalog can tell that a topic has been deleted, and so needs no marker.
        Leaders.then(sync.catchUp(), (current, reason) -> {
            if (Boolean.TRUE.equals(current)) {
                send(marker, byLane(participants), done);
            } else {
                done.accept(false);
            }
        });
    }

    private Map<LaneId, Participants> byLane(Participants participants) {
        Map<LaneId, Participants> byLane = new HashMap<>();
        Function<LaneId, Participants> none = unused -> new Participants(new LinkedHashSet<>(), new LinkedHashSet<>());
        for (PartitionId partition : participants.partitions()) {
            LaneId lane = laneOf(catalog, partition);
            if (lane != null) {
                byLane.computeIfAbsent(lane, none).partitions().add(partition);
            }
        }
        List<LaneId> laneOfSlot = leaders.view().get().layout().laneOfSlot();
        participants
                .groups()
                .forEach(group -> byLane.computeIfAbsent(laneOfSlot.get(Slots.of(group)), none)
                        .groups()
                        .add(group));
        return byLane;
    }

    private void send(Marker marker, Map<LaneId, Participants> byLane, Consumer<Boolean> done) {
        CompletableFuture<?>[] calls = byLane.entrySet().stream()
                .map(part -> leaders.call(
                        part.getKey(),
                        PeerCall.MARK,
                        Fields.write(out -> ClusterEnroller.write(
                                out.bytes(Fields.bytesOf(Marker.BYTES, marker::writeTo)), part.getValue())),
                        PATIENCE))
                .toArray(CompletableFuture<?>[]::new);
        Leaders.then(
                CompletableFuture.allOf(calls).thenApply(unused -> true),
                (stored, reason) -> done.accept(stored != null));
    }
}
