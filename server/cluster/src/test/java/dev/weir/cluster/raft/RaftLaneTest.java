package dev.weir.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.RaftOutter.EntryMeta;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.ErrorResponse;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskSpace;
import dev.weir.log.disk.LocalDisk;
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
import io.netty.channel.DefaultEventLoop;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A real member on real files. The test plays its leader, node 2, or its followers. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RaftLaneTest {
    private static final LaneId ID = new LaneId(1);
    private static final RaftVoter LEADER = RaftVoter.founder(2);
    private static final byte APPEND = 3;
    private static final byte ADVANCE_START = 4;
    private static final byte WRITE_TABLE = 5;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final RealLoop loop = new RealLoop(new DefaultEventLoop());
    private final PeerNetwork network = new PeerNetwork(1, 1, Duration.ofSeconds(3), threads, null, null);
    private final ScriptedFollowers others = new ScriptedFollowers(network);
    private final CompletableFuture<Lane> led = new CompletableFuture<>();

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        network.close();
        loop.thread().shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
        threads.shutdown();
    }

    @Test
    void aMemberWhosePartnerIsLostGoesOnAloneWithAllThatItStored() throws IOException {
        RaftHost host = hostWithFloor(0);
        try (RaftLane follower = open(host, 0)) {
            EntryMeta.Builder both = EntryMeta.newBuilder()
                    .setType(EntryType.ENTRY_TYPE_CONFIGURATION)
                    .addAllPeers(RaftPeerIds.namesOf(List.of(LEADER, follower.member())));
            ByteBuffer put = command(WRITE_TABLE, 14)
                    .putInt(1)
                    .putInt(1)
                    .put((byte) 7)
                    .putInt(1)
                    .put((byte) 8);
            assertStored(send(follower, 0, both, ByteString.EMPTY));
            assertStored(send(follower, 1, put));
        }

        try (RaftLane survivor = open(host, 1000)) {
            Lane lane = led.join();
            List<byte[]> table = new ArrayList<>();
            CompletableFuture.runAsync(() -> lane.forEach((key, value) -> table.addAll(List.of(key, value))), loop)
                    .join();

            assertThat(table).containsExactly(new byte[] {7}, new byte[] {8});
            assertThat(lane.leaderEpoch()).isGreaterThan(1000);
            assertThat(lane.mayAnswer()).isTrue();
            assertThat(survivor.status().members()).isEqualTo(RaftVoters.only(survivor.member()));
        }
    }

    @Test
    void aFullFollowerTakesADeleteButNoRecords() throws IOException, InterruptedException {
        try (RaftLane follower = open(hostWithFloor(Long.MAX_VALUE), 0)) {
            // Its spare journal file is made by the first upkeep.
            Message answer = send(follower, 0, command(ADVANCE_START, 28));
            for (int tries = 0; answer instanceof ErrorResponse && tries < 300; tries++) {
                Thread.sleep(100);
                answer = send(follower, 0, command(ADVANCE_START, 28));
            }

            assertStored(answer);
            assertRefusedAsFull(send(follower, 1, command(APPEND, 100)));
            assertRefusedAsFull(send(follower, 1, command(WRITE_TABLE, 3 * 1024 * 1024)));
        }
    }

    /** JRaft then withdraws its offer, but goes on waiting for the answer to it. */
    @Test
    void aFollowerIsOfferedAnotherSnapshotWhenALateMismatchCrossesTheFirst() throws Exception {
        try (RaftLane leader = openWithTinyJournal(Duration.ofSeconds(1))) {
            leadUntilASnapshotIsOffered(leader, others::holdAppends);

            others.answerHeldAppendsWithMismatch();
            others.snapshotOffers.remove().refuse("the snapshot is no longer offered");

            assertThat(others.snapshotOffers.poll(30, TimeUnit.SECONDS))
                    .as("the next offer")
                    .isNotNull();
        }
    }

    @Test
    void aLeaderKeepsItsTermBesideAnIdleFollowerAndALongCopy() throws Exception {
        try (RaftLane leader = openWithTinyJournal(Duration.ofSeconds(2))) {
            leadUntilASnapshotIsOffered(leader, others::refuseAppends);
            int term = leader.status().term();

            Thread.sleep(10_000);

            assertThat(leader.status().term()).isEqualTo(term);
            assertThat(leader.status().leads()).isTrue();
        }
    }

    private RaftLane openWithTinyJournal(Duration electionTimeout) throws IOException {
        return open(host(0, electionTimeout, 256), 0);
    }

    private void leadUntilASnapshotIsOffered(RaftLane leader, Runnable fallBehind) throws InterruptedException {
        EntryMeta.Builder all = EntryMeta.newBuilder()
                .setType(EntryType.ENTRY_TYPE_CONFIGURATION)
                .addAllPeers(RaftPeerIds.namesOf(List.of(leader.member(), others.quick, others.slow)));
        assertStored(send(leader, 0, all, ByteString.EMPTY));
        writeUntil(leader, () -> others.storedBySlow() > 5);
        fallBehind.run();
        writeUntil(leader, () -> !others.snapshotOffers.isEmpty());
    }

    private static void writeUntil(RaftLane lane, BooleanSupplier done) throws InterruptedException {
        while (!done.getAsBoolean()) {
            Optional.ofNullable(lane.leadership()).ifPresent(LaneLeadership::nudge);
            Thread.sleep(20);
        }
    }

    private static void assertStored(Message answer) {
        assertThat(answer)
                .isInstanceOfSatisfying(
                        AppendEntriesResponse.class,
                        it -> assertThat(it.getSuccess()).isTrue());
    }

    private static void assertRefusedAsFull(Message answer) {
        assertThat(answer)
                .isInstanceOfSatisfying(
                        ErrorResponse.class, it -> assertThat(it.getErrorMsg()).isEqualTo("the disk is full"));
    }

    private static ByteBuffer command(byte type, int bodyBytes) {
        return ByteBuffer.allocate(1 + Long.BYTES + bodyBytes).put(type).putLong(0);
    }

    private static Message send(RaftLane to, long afterIndex, ByteBuffer command) {
        EntryMeta.Builder entry = EntryMeta.newBuilder().setType(EntryType.ENTRY_TYPE_DATA);
        return send(
                to, afterIndex, entry, ByteString.copyFrom(command.duplicate().clear()));
    }

    private static Message send(RaftLane to, long afterIndex, EntryMeta.Builder entry, ByteString data) {
        AppendEntriesRequest request = AppendEntriesRequest.newBuilder()
                .setGroupId("lane")
                .setServerId(RaftPeerIds.of(LEADER).toString())
                .setPeerId(RaftPeerIds.of(to.member()).toString())
                .setTerm(1)
                .setPrevLogIndex(afterIndex)
                .setPrevLogTerm(afterIndex == 0 ? 0 : 1)
                .setCommittedIndex(0)
                .addEntries(entry.setTerm(1).setDataLen(data.size()))
                .setData(data)
                .build();
        CompletableFuture<Message> later = new CompletableFuture<>();
        Message atOnce = to.requestFilter().append(request, new RpcRequestClosure(null) {
            @Override
            public void sendResponse(Message response) {
                later.complete(response);
            }
        });
        return atOnce != null ? atOnce : later.join();
    }

    private RaftHost hostWithFloor(long floorBytes) throws IOException {
        return host(floorBytes, Duration.ofSeconds(60), 1 << 24);
    }

    private RaftHost host(long floorBytes, Duration electionTimeout, long journalBytes) throws IOException {
        Disk disk = new LocalDisk();
        LaneStorage storage = new LaneStorage(
                disk,
                new DiskSpace(disk, directory, floorBytes),
                new FileCache(disk, 8, threads),
                threads,
                new Random(1),
                LaneLimits.of(1 << 24, 1 << 20),
                ScrubSchedule.of(1 << 20, 3_600_000),
                1,
                null,
                StateBudget.unlimited());
        ReplicaDirectories.createEmpty(new LaneFiles(directory), storage);
        return new RaftHost(
                "test", storage, network, threads, electionTimeout, journalBytes, new ByteRateLimiter(1), () -> false);
    }

    private RaftLane open(RaftHost host, int aloneFromTerm) throws IOException {
        return new RaftLane(host, ID, new LaneFiles(directory), aloneFromTerm, loop, new RaftLane.Listener() {
            @Override
            public void opened(LaneReplica replica) {}

            @Override
            public void led(Lane lane) {
                led.complete(lane);
            }

            @Override
            public void resigned(Lane lane) {}
        });
    }

    private record RealLoop(DefaultEventLoop thread) implements Loop {
        @Override
        public void execute(Runnable task) {
            thread.execute(task);
        }

        @Override
        public Alarm schedule(long delayMillis, Runnable task) {
            Future<?> scheduled = thread.schedule(task, delayMillis, TimeUnit.MILLISECONDS);
            return () -> scheduled.cancel(false);
        }

        @Override
        public boolean isCurrent() {
            return thread.inEventLoop();
        }

        @Override
        public long nowNanos() {
            return System.nanoTime();
        }

        @Override
        public long nowMillis() {
            return System.currentTimeMillis();
        }
    }
}
