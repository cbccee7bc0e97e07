package dev.weir.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.stored.FieldReader;
import dev.weir.cluster.peer.CallHandler;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.cluster.sim.SimProcess;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.disk.DiskSpace;
import dev.weir.log.lane.DamageCounts;
import dev.weir.log.lane.LaneFiles;
import dev.weir.log.lane.LaneStorage;
import dev.weir.log.lane.ScrubSchedule;
import dev.weir.log.lane.StoredLane;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.segment.FileCache;
import dev.weir.log.sim.FakeDisk;
import dev.weir.log.sim.SimStorage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The modelled replicas of one process. Their requests go through the real peer network, as claim tickets. */
public final class ModelStore implements ReplicaStore {
    final SimProcess process;
    final Loop loop;
    final Duration electionTimeout;
    private final PeerNetwork network;
    private final Map<LaneId, ModelFiles> disk;
    private final Shared shared;
    private final Map<LaneId, ModelReplica> open = new LinkedHashMap<>();

    /** The disk outlives the process. */
    public ModelStore(
            SimProcess process,
            PeerNetwork network,
            Map<LaneId, ModelFiles> disk,
            Duration electionTimeout,
            Shared shared) {
        this.process = process;
        this.network = network;
        this.disk = disk;
        this.electionTimeout = electionTimeout;
        this.shared = shared;
        loop = process.newLoop();
        for (PeerCall kind :
                List.of(PeerCall.HEARTBEAT, PeerCall.APPEND_ENTRIES, PeerCall.REQUEST_VOTE, PeerCall.TIMEOUT_NOW)) {
            network.serve(kind, this::serve);
        }
    }

    public Map<LaneId, ModelReplica> replicas() {
        return open;
    }

    @Override
    public void foundMetadata() {
        disk.put(LaneId.METADATA, ModelFiles.founded(network.self()));
    }

    @Override
    public Contents recover() {
        return new Contents(disk.keySet(), Set.of());
    }

    @Override
    public Replica open(LaneId lane, boolean founds, Replica.Listener listener) throws IOException {
        assertThat(open).as("the lanes that are open already").doesNotContainKey(lane);
        ModelFiles files = disk.computeIfAbsent(
                lane,
                unused -> founds
                        ? ModelFiles.founded(network.self())
                        : new ModelFiles(
                                new RaftVoter(network.self(), process.random().nextInt(1, Integer.MAX_VALUE))));
        StoredLane empty = StoredLane.ofCluster(lane, new LaneFiles(SimStorage.ROOT), scratchStorage(), loop);
        process.runAndWait(loop, () -> open.put(lane, new ModelReplica(lane, files, empty, this, listener)));
        return open.get(lane);
    }

    /** The lane's own files last only while it is open, since every start replays the model's log. */
    private LaneStorage scratchStorage() throws IOException {
        FakeDisk scratch = new FakeDisk();
        return new LaneStorage(
                scratch,
                new DiskSpace(scratch, SimStorage.ROOT, 0),
                new FileCache(scratch, 4, process.blocking()),
                process.blocking(),
                process.random(),
                SimStorage.TINY,
                ScrubSchedule.of(1 << 20, SimStorage.SCRUB_INTERVAL_MILLIS),
                network.self(),
                shared.archive,
                StateBudget.unlimited(),
                new DamageCounts());
    }

    @Override
    public Replica openAlone(LaneId lane, ForcedTerm forced, Replica.Listener listener) throws IOException {
        ModelFiles files = disk.get(lane);
        files.term = Math.max(forced.leastTerm(), files.term + 1);
        files.votedFor = files.member;
        forced.commandsFor(files.member).forEach(command -> files.append(files.term, command));
        return open(lane, false, listener);
    }

    @Override
    public void close(LaneId lane) {
        process.runAndWait(loop, open.remove(lane)::close);
    }

    @Override
    public void remove(LaneId lane) {
        disk.remove(lane);
    }

    @Override
    public Path setAside(LaneId lane) {
        throw new AssertionError("no simulated replica is damaged");
    }

    @Override
    public void discardSetAside(LaneId lane) {
        throw new AssertionError("no simulated replica is damaged");
    }

    void committed(LaneId lane, ModelFiles.Entry entry) {
        shared.onCommit.accept(lane, entry);
    }

    void send(
            LaneId lane,
            RaftVoter to,
            PeerCall kind,
            ModelRaft.Request request,
            Consumer<ModelRaft.@Nullable Answer> then) {
        long ticket = shared.tickets++;
        shared.requests.put(ticket, new Addressed(lane, to, request));
        var unused = network.call(
                        to.node(), kind, FieldPayloads.write(out -> out.int64(ticket)), electionTimeout.toMillis() / 2)
                .whenComplete((body, failure) ->
                        loop.execute(() -> then.accept(body == null ? null : answerIn(FieldPayloads.read(body)))));
    }

    private static ModelRaft.Answer answerIn(FieldReader in) {
        return new ModelRaft.Answer(in.int32(), in.bool(), in.int32());
    }

    private void serve(int caller, ByteBuffer body, CallHandler.Responder responder) {
        Addressed call = shared.requests.remove(FieldPayloads.read(body).int64());
        loop.execute(() -> {
            ModelReplica replica = open.get(call.lane);
            ModelRaft.Answer answer =
                    replica == null || !replica.member().equals(call.to) ? null : call.request.runOn(replica.raft);
            if (answer == null) {
                responder.refuse("the request is refused");
            } else {
                responder.reply(FieldPayloads.write(out -> out.int32(answer.term())
                        .int8(FieldPayloads.flag(answer.agrees()))
                        .int32(answer.lastIndex())));
            }
        });
    }

    private record Addressed(LaneId lane, RaftVoter to, ModelRaft.Request request) {}

    /** What the stores of one cluster have in common. */
    public static final class Shared {
        private final BiConsumer<LaneId, ModelFiles.Entry> onCommit;
        private final Map<Long, Addressed> requests = new HashMap<>();
        private final SegmentArchive archive;
        private long tickets;

        /** The listener hears of an entry whenever a member learns that it has committed. */
        public Shared(BiConsumer<LaneId, ModelFiles.Entry> onCommit, SegmentArchive archive) {
            this.archive = archive;
            this.onCommit = onCommit;
        }
    }
}
