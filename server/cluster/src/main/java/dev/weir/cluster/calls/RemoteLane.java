package dev.weir.cluster.calls;

import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.cluster.peer.CallHandler;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.cluster.view.ClusterView;
import dev.weir.log.LaneId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.TopicHost;
import dev.weir.log.lane.TopicUpdate;
import dev.weir.log.loop.Loop;
import dev.weir.log.segment.RollPolicy;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A data lane as the metadata's leader reaches it, wherever it is led. */
public record RemoteLane(LaneId id, Lane metadata, LeaderClient leaders) implements TopicHost {
    /** The function gives the lanes that this node leads. */
    public static void serve(PeerNetwork network, Function<LaneId, @Nullable Lane> led) {
        network.serve(PeerCall.UPDATE_TOPICS, (caller, request, responder) -> {
            FieldReader in = FieldPayloads.read(request);
            Lane lane = led.apply(new LaneId(in.int32()));
            List<TopicUpdate> plain = in.list(RemoteLane::read);
            // They come last, where a node of the first release does not look.
            List<TopicUpdate> updates = in.isAtEnd()
                    ? plain
                    : plain.stream()
                            .map(update -> update.withResidencesFrom(ByteBuffer.wrap(in.bytes())))
                            .toList();
            if (lane == null) {
                responder.refuse("the node does not lead the lane");
            } else {
                lane.loop().execute(() -> update(lane, updates, responder));
            }
        });
    }

    private static void update(Lane lane, List<TopicUpdate> updates, CallHandler.Responder responder) {
        List<TopicUpdate> missing = updates.stream()
                .filter(update -> update.version() > lane.topicsVersion())
                .toList();
        if (missing.isEmpty()) {
            responder.reply(PeerPayload.EMPTY);
            return;
        }
        lane.updateTopics(missing, outcome -> {
            if (outcome == ProposalOutcome.APPLIED) {
                responder.reply(PeerPayload.EMPTY);
            } else {
                // Whatever has become of them, they can be sent again.
                responder.refuse(outcome.name());
            }
        });
    }

    @Override
    public void updateTopics(List<TopicUpdate> updates, Consumer<ProposalOutcome> done) {
        PeerPayload request = FieldPayloads.write(out -> {
            out.int32(id.number()).list(updates, RemoteLane::write);
            updates.forEach(
                    update -> out.bytes(FieldPayloads.bytesOf(update.residencesBytes(), update::writeResidencesTo)));
        });
        LeaderClient.whenAnswered(
                leaders.call(id, PeerCall.UPDATE_TOPICS, request, Duration.ofSeconds(1)),
                (answer, reason) -> loop().execute(
                                () -> done.accept(answer == null ? ProposalOutcome.UNKNOWN : ProposalOutcome.APPLIED)));
    }

    private static void write(FieldWriter out, TopicUpdate update) {
        out.int64(update.version()).topicId(update.topic()).list(update.partitions(), FieldWriter::int32);
        out.int32(update.rollPolicy().maxBytes())
                .int64(update.rollPolicy().maxAgeMillis())
                .int64(update.firstStrictProducerId());
    }

    private static TopicUpdate read(FieldReader in) {
        return new TopicUpdate(
                in.int64(),
                in.topicId(),
                in.list(FieldReader::int32),
                new RollPolicy(in.int32(), in.int64()),
                in.int64());
    }

    @Override
    public Loop loop() {
        return metadata.loop();
    }

    /** Only its leader knows, and leaves out what it has. */
    @Override
    public long topicsVersion() {
        return 0;
    }

    @Override
    public int leaderEpoch() {
        return leaders.view().get().lane(id).epoch();
    }

    @Override
    public boolean isOnline() {
        ClusterView view = leaders.view().get();
        LaneRecord lane = view.layout().lane(id);
        return metadata.isOnline() && lane != null && !lane.founding() && view.leader(id) != null;
    }

    @Override
    public int replicationFactor() {
        LaneRecord lane = leaders.view().get().layout().lane(id);
        return lane == null ? 0 : lane.replicationFactor();
    }
}
