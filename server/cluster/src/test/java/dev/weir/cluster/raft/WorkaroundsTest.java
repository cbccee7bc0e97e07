package dev.weir.cluster.raft;

import static dev.weir.cluster.raft.RaftRig.assertStored;
import static dev.weir.cluster.raft.RaftRig.command;
import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.sofa.jraft.ReplicatorGroup;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.core.Replicator;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteResponse;
import com.alipay.sofa.jraft.rpc.RpcUtils;
import com.alipay.sofa.jraft.util.ByteBufferCollector;
import com.alipay.sofa.jraft.util.ThreadPoolsFactory;
import dev.weir.cluster.peer.CallHandler;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.RaftVoter;
import dev.weir.log.lane.Lane;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

/** A case for each class of {@code dev.weir.cluster.workarounds}, named after it, which fails on the real JRaft without it. */
class WorkaroundsTest {
    private static final ByteBuffer NO_CHANGE = command(RaftRig.WRITE_TABLE, Integer.BYTES);

    @Test
    void bufferRecyclingKeepsNoBuffer() throws Exception {
        RaftRig.roomy().close();
        ByteBufferCollector used = ByteBufferCollector.allocateByRecyclers(1024);

        used.recycle();

        assertThat(ByteBufferCollector.allocateByRecyclers(1024)).isNotSameAs(used);
    }

    /** The newcomer's replicator is started early, so that it always wins its race with JRaft's wait for it. */
    @Test
    void catchUpNudgeEndsAChangeOfVotersInAnIdleLane() throws Exception {
        try (RaftRig rig = RaftRig.roomy()) {
            rig.elect();
            RaftVoter newcomer = new RaftVoter(1, 3);
            Field replicators = rig.node().getClass().getDeclaredField("replicatorGroup");
            replicators.setAccessible(true);
            ((ReplicatorGroup) replicators.get(rig.node())).addReplicator(RaftPeerIds.of(newcomer));
            rig.others.awaitHeartbeatsTo(newcomer);
            List<RaftVoter> voters = List.of(rig.member.member(), rig.others.quick, rig.others.slow, newcomer);

            rig.member.leadership().changeVoters(voters);

            while (!rig.member.leadership().joining().isEmpty()) {
                rig.tickAfterHeartbeats();
            }
            assertThat(rig.member.status().members().voters()).containsExactlyInAnyOrderElementsOf(voters);
        }
    }

    @Test
    void disklessStepDownEndsATermThoughTheSuccessorNeverStands() throws Exception {
        try (RaftRig rig = RaftRig.roomy()) {
            Lane lane = rig.elect();
            CompletableFuture<Boolean> steppedDown = new CompletableFuture<>();
            rig.node().addReplicatorStateListener(new Replicator.ReplicatorStateListener() {
                @Override
                public void onCreated(PeerId peer) {}

                @Override
                public void onError(PeerId peer, Status status) {}

                @Override
                public void onDestroyed(PeerId peer) {
                    steppedDown.complete(true);
                }
            });
            rig.diskHangs = true;

            // Every operation of the disk takes this lock.
            synchronized (rig.disk) {
                rig.member.stepDownWithoutDisk(node -> true);

                assertThat(rig.others.invited.take()).isIn(rig.others.quick, rig.others.slow);
                assertThat(rig.resigned.take()).isSameAs(lane);
                // Only a leader that has stopped its heartbeats runs into its timeout.
                rig.node().resetElectionTimeoutMs(500);
                assertThat(steppedDown.get()).isTrue();
            }
        }
    }

    @Test
    void forcedElectionFollowsAHandoverThatCannotBeginWithANewTerm() throws Exception {
        try (RaftRig rig = RaftRig.roomy()) {
            Lane first = rig.elect();

            rig.member.leadership().handOverTo(new RaftVoter(9, 9));

            assertThat(rig.led.take().leaderEpoch()).isGreaterThan(first.leaderEpoch());
        }
    }

    @Test
    void leaderLeaseWithholdsTheVoteOfAMemberThatHasJustRestarted() throws Exception {
        try (RaftRig rig = RaftRig.roomy()) {
            RaftVoter rival = RaftVoter.founder(3);
            rig.join(RaftRig.LEADER, rival);
            rig.member.close();
            rig.open(0);

            assertThat(grants(rig, rival, false)).isFalse();
            rig.tick();
            assertThat(grants(rig, rival, false)).isTrue();
        }
    }

    @Test
    void proposalWindowHasNoneOfABurstRefused() throws Exception {
        try (RaftRig rig = RaftRig.roomy()) {
            assertThat(Set.copyOf(rig.write(rig.elect(), 50_000))).containsExactly(ProposalOutcome.APPLIED);
        }
    }

    @Test
    void recentEntriesSpareALeaderFromReadingBackWhatItWrote() throws Exception {
        try (RaftRig rig = RaftRig.roomy()) {
            Lane lane = rig.elect();
            rig.write(lane, 1);
            long before = rig.disk.bytesRead();

            for (int entry = 0; entry < 20; entry++) {
                rig.write(lane, 1);
                rig.others.awaitHeartbeats();
            }

            assertThat(rig.disk.bytesRead()).isEqualTo(before);
        }
    }

    /** JRaft then withdraws its offer, but goes on waiting for the answer to it. */
    @Test
    void replicatorWatchOffersAnotherSnapshotWhenALateMismatchCrossesTheFirst() throws Exception {
        try (RaftRig rig = RaftRig.withTinyJournal()) {
            Lane lane = rig.elect();
            CallHandler.Responder offer = rig.writeUntilASnapshotIsOffered(lane, rig.others::holdAppends);

            rig.others.answerHeldAppendsWithMismatch();
            offer.refuse("the snapshot is no longer offered");
            while (lane.isOnline() && rig.others.snapshotOffers.isEmpty()) {
                rig.tickAfterHeartbeats();
            }

            assertThat(rig.others.snapshotOffers.take()).isNotSameAs(offer);
        }
    }

    @Test
    void sharedPoolsLeaveNoThreadBehind() throws Exception {
        BlockingQueue<Thread> used = new LinkedBlockingQueue<>();
        Runnable task = () -> used.add(Thread.currentThread());
        try (RaftRig rig = RaftRig.roomy()) {
            var unusedClosure = ThreadPoolsFactory.runInThread(rig.node().getGroupId(), task);
            var unusedRpc = RpcUtils.runInThread(task);
            rig.node().getOptions().getAppendEntriesExecutors().next().execute(task);
        }

        for (Thread thread : List.of(used.take(), used.take(), used.take())) {
            thread.join();
        }
    }

    @Test
    void trimmedEntriesAreNoMismatchWhenALeaderSendsThemAgain() throws Exception {
        try (RaftRig rig = RaftRig.withTinyJournal()) {
            rig.join(RaftRig.LEADER);
            for (long last = 1; rig.firstIndex() < 10; last++) {
                assertStored(rig.send(last, last, NO_CHANGE));
                rig.tick();
            }

            assertStored(rig.send(2, 2, NO_CHANGE));
        }
    }

    @Test
    void unknownCandidatesGetThePreVoteOfANewcomerThatHasNoLeader() throws Exception {
        try (RaftRig rig = RaftRig.roomy()) {
            assertThat(grants(rig, RaftRig.LEADER, true)).isFalse();
            rig.tick();
            assertThat(grants(rig, RaftRig.LEADER, true)).isTrue();
        }
    }

    private static boolean grants(RaftRig rig, RaftVoter candidate, boolean preVote) {
        RequestVoteRequest request = RequestVoteRequest.newBuilder()
                .setGroupId("lane")
                .setServerId(RaftRig.nameOf(candidate))
                .setPeerId(RaftRig.nameOf(rig.member.member()))
                .setTerm(2)
                .setLastLogTerm(1)
                .setLastLogIndex(5)
                .setPreVote(preVote)
                .build();
        return rig.member.requestFilter().vote(request, false) instanceof RequestVoteResponse response
                && response.getGranted();
    }
}
