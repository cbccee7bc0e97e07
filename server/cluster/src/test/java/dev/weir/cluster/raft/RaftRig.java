package dev.weir.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.NodeManager;
import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.RaftOutter.EntryMeta;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.weir.cluster.peer.CallHandler;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.cluster.peer.PeerTransport;
import dev.weir.cluster.peer.TrafficClass;
import dev.weir.log.LaneId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.RaftVoter;
import dev.weir.log.disk.DiskSpace;
import dev.weir.log.lane.DamageCounts;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneFiles;
import dev.weir.log.lane.LaneLimits;
import dev.weir.log.lane.LaneReplica;
import dev.weir.log.lane.LaneStorage;
import dev.weir.log.lane.ScrubSchedule;
import dev.weir.log.loop.ByteRateLimiter;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.segment.FileCache;
import dev.weir.log.sim.FakeDisk;
import dev.weir.log.sim.SimStorage;
import dev.weir.nodesettings.Endpoint;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * One member on the real JRaft. The test plays its leader, node 2, or its followers. Nothing times out by the real clock: JRaft's
 * election timeout outlasts any test, and Weir's own clock is the test's. Only JRaft's heartbeats go by real time, and a test waits
 * for those as for any other event.
 */
final class RaftRig implements AutoCloseable {
    static final LaneId ID = new LaneId(1);
    static final RaftVoter LEADER = RaftVoter.founder(2);

    static final byte APPEND = 3;
    static final byte ADVANCE_START = 4;
    static final byte WRITE_TABLE = 5;

    /** One round of a lane's upkeep, and longer than any of the lease's periods. */
    private static final Duration TICK = Duration.ofSeconds(1);

    /** JRaft takes the pace of its heartbeats from this at the start, and keeps it when the timeout is raised. */
    private static final Duration ELECTION_TIMEOUT = Duration.ofMillis(100);

    final FakeDisk disk = new FakeDisk();
    final ScriptedFollowers others;
    final BlockingQueue<Lane> led = new LinkedBlockingQueue<>();
    final BlockingQueue<Lane> resigned = new LinkedBlockingQueue<>();
    volatile boolean diskHangs;
    RaftLane member;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Phaser jobs = new Phaser(1);
    private final ManualLoop loop = new ManualLoop();
    private final ManualLoop stoppedClock = new ManualLoop();
    private final LaneFiles files = new LaneFiles(SimStorage.ROOT);
    private final RaftHost host;

    RaftRig(long floorBytes, long journalBytes) throws IOException {
        PeerNetwork network = new PeerNetwork(1, new NoConnections(stoppedClock), ELECTION_TIMEOUT, threads, null);
        disk.limitTo(1L << 40);
        others = new ScriptedFollowers(network);
        LaneStorage storage = new LaneStorage(
                disk,
                new DiskSpace(disk, SimStorage.ROOT, floorBytes),
                new FileCache(disk, 8, threads),
                this::runAsJob,
                new Random(1),
                LaneLimits.of(1 << 24, 1 << 20),
                ScrubSchedule.of(1 << 20, TimeUnit.DAYS.toMillis(1000)),
                1,
                null,
                StateBudget.unlimited(),
                new DamageCounts());
        ReplicaDirectories.createEmpty(files, storage);
        host = new RaftHost(
                () -> "test",
                storage,
                network,
                this::runAsJob,
                ELECTION_TIMEOUT,
                () -> journalBytes,
                new ByteRateLimiter(1),
                () -> diskHangs);
        open(0);
    }

    static RaftRig roomy() throws IOException {
        return new RaftRig(0, 1 << 24);
    }

    static RaftRig withTinyJournal() throws IOException {
        return new RaftRig(0, 256);
    }

    private void runAsJob(Runnable job) {
        jobs.register();
        threads.execute(() -> {
            try {
                job.run();
            } finally {
                jobs.arriveAndDeregister();
            }
        });
    }

    void open(int aloneFromTerm) throws IOException {
        member = new RaftLane(
                host,
                ID,
                files,
                aloneFromTerm == 0 ? null : new ForcedTerm(aloneFromTerm, List.of()),
                loop,
                new Replica.Listener() {
                    @Override
                    public void opened(LaneReplica replica) {}

                    @Override
                    public void becameLeader(Lane lane) {
                        led.add(lane);
                    }

                    @Override
                    public void resigned(Lane lane) {
                        resigned.add(lane);
                    }
                });
        node().resetElectionTimeoutMs((int) TimeUnit.HOURS.toMillis(1));
    }

    Node node() {
        return NodeManager.getInstance().get("lane1-test", RaftPeerIds.of(member.member()));
    }

    long firstIndex() {
        return ((RaftLog) node().getOptions().getServiceFactory().createLogStorage("", null)).getFirstLogIndex();
    }

    /** Moves the clock on, and returns once the upkeep has run. */
    void tick() throws InterruptedException {
        loop.advance(TICK);
        jobs.awaitAdvanceInterruptibly(jobs.arrive());
        loop.advance(Duration.ZERO);
    }

    /** For a leader, which would take ticks without heartbeats for a stall. */
    void tickAfterHeartbeats() throws InterruptedException {
        others.awaitHeartbeats();
        tick();
    }

    /** Has the member elected among both scripted followers. */
    Lane elect() throws InterruptedException, ExecutionException {
        join(others.quick, others.slow);
        tick();
        member.requestFilter()
                .timeoutNow(
                        TimeoutNowRequest.newBuilder()
                                .setGroupId("lane")
                                .setServerId(nameOf(LEADER))
                                .setPeerId(nameOf(member.member()))
                                .setTerm(1)
                                .build(),
                        answerTo(new CompletableFuture<>()));
        return led.take();
    }

    /** Stores the first entry, which makes the member a voter beside these. */
    void join(RaftVoter... voters) throws InterruptedException, ExecutionException {
        EntryMeta.Builder entry = EntryMeta.newBuilder()
                .setType(EntryType.ENTRY_TYPE_CONFIGURATION)
                .addPeers(nameOf(member.member()))
                .addAllPeers(RaftPeerIds.namesOf(List.of(voters)));
        assertStored(send(0, 0, entry, ByteString.EMPTY));
    }

    /** Writes until the journal has been cut past the slow follower, and returns the offer that it then gets. */
    CallHandler.Responder writeUntilASnapshotIsOffered(Lane lane, Runnable fallBehind)
            throws InterruptedException, ExecutionException {
        while (others.storedBySlow() < 5) {
            write(lane, 1);
        }
        fallBehind.run();
        while (others.snapshotOffers.isEmpty()) {
            write(lane, 1);
            tickAfterHeartbeats();
        }
        return others.snapshotOffers.remove();
    }

    /** Proposes them all in one turn of the loop. */
    List<ProposalOutcome> write(Lane lane, int entries) throws InterruptedException, ExecutionException {
        List<ProposalOutcome> outcomes = new ArrayList<>();
        CompletableFuture<List<ProposalOutcome>> all = new CompletableFuture<>();
        loop.execute(() -> IntStream.range(0, entries)
                .forEach(unused -> lane.writeToFreeSpace(List.of(), outcome -> {
                    outcomes.add(outcome);
                    if (outcomes.size() == entries) {
                        all.complete(outcomes);
                    }
                })));
        return all.get();
    }

    static ByteBuffer command(byte type, int bodyBytes) {
        return ByteBuffer.allocate(1 + Long.BYTES + bodyBytes).put(type).putLong(0);
    }

    /** As the leader of term 1. */
    Message send(long afterIndex, long committedIndex, ByteBuffer command)
            throws InterruptedException, ExecutionException {
        return send(
                afterIndex,
                committedIndex,
                EntryMeta.newBuilder().setType(EntryType.ENTRY_TYPE_DATA),
                ByteString.copyFrom(command.duplicate().clear()));
    }

    private Message send(long afterIndex, long committedIndex, EntryMeta.Builder entry, ByteString data)
            throws InterruptedException, ExecutionException {
        AppendEntriesRequest request = AppendEntriesRequest.newBuilder()
                .setGroupId("lane")
                .setServerId(nameOf(LEADER))
                .setPeerId(nameOf(member.member()))
                .setTerm(1)
                .setPrevLogIndex(afterIndex)
                .setPrevLogTerm(afterIndex == 0 ? 0 : 1)
                .setCommittedIndex(committedIndex)
                .addEntries(entry.setTerm(1).setDataLen(data.size()))
                .setData(data)
                .build();
        CompletableFuture<Message> later = new CompletableFuture<>();
        Message atOnce = member.requestFilter().append(request, answerTo(later));
        return atOnce != null ? atOnce : later.get();
    }

    static void assertStored(Message answer) {
        assertThat(answer)
                .isInstanceOfSatisfying(
                        AppendEntriesResponse.class,
                        it -> assertThat(it.getSuccess()).as("stored").isTrue());
    }

    static String nameOf(RaftVoter voter) {
        return RaftPeerIds.of(voter).toString();
    }

    private static RpcRequestClosure answerTo(CompletableFuture<Message> answer) {
        return new RpcRequestClosure(null) {
            @Override
            public void sendResponse(Message response) {
                answer.complete(response);
            }
        };
    }

    @Override
    public void close() {
        member.close();
        loop.close();
        stoppedClock.close();
        threads.shutdown();
    }

    /** Every call is to the member's own node. */
    private record NoConnections(Loop loop) implements PeerTransport, PeerTransport.Dialer {
        @Override
        public Dialer newDialer(TrafficClass trafficClass) {
            return this;
        }

        @Override
        public void dial(Endpoint address, Receiver receiver) {
            throw new AssertionError("there is no other node");
        }

        @Override
        public ByteBuf allocate(int bytes) {
            throw new AssertionError("there is no other node");
        }
    }
}
