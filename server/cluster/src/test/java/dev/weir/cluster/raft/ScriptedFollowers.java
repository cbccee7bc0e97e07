package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.google.protobuf.Parser;
import dev.weir.cluster.peer.CallHandler;
import dev.weir.cluster.peer.CallHandler.Responder;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.log.RaftVoter;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;

/** Two followers on the leader's own network. Both vote for it and take all it sends, until one of them turns slow. */
final class ScriptedFollowers {
    final RaftVoter quick;
    final RaftVoter slow;
    final BlockingQueue<Responder> snapshotOffers = new LinkedBlockingQueue<>();

    final BlockingQueue<RaftVoter> invited = new LinkedBlockingQueue<>();
    private final Map<RaftVoter, Semaphore> heartbeats = new ConcurrentHashMap<>();
    private final Queue<Runnable> lateMismatches = new ConcurrentLinkedQueue<>();
    private volatile Stage stage = Stage.TAKING;
    private volatile long storedBySlow;

    ScriptedFollowers(PeerNetwork network) {
        quick = new RaftVoter(network.self(), 1);
        slow = new RaftVoter(network.self(), 2);
        network.serve(PeerCall.REQUEST_VOTE, parsing(RequestVoteRequest.parser(), ScriptedFollowers::vote));
        network.serve(PeerCall.HEARTBEAT, parsing(AppendEntriesRequest.parser(), this::heartbeat));
        network.serve(PeerCall.APPEND_ENTRIES, parsing(AppendEntriesRequest.parser(), this::append));
        network.serve(PeerCall.INSTALL_SNAPSHOT, (caller, body, responder) -> snapshotOffers.add(responder));
        network.serve(
                PeerCall.TIMEOUT_NOW,
                parsing(
                        TimeoutNowRequest.parser(),
                        (request, responder) -> invited.add(RaftPeerIds.memberOf(request.getPeerId()))));
    }

    /** Returns once each has been sent one that the leader began after this call. */
    void awaitHeartbeats() throws InterruptedException {
        heartbeatsTo(quick);
        heartbeatsTo(slow);
        for (Semaphore sent : heartbeats.values()) {
            sent.drainPermits();
            sent.acquire(2);
        }
    }

    void awaitHeartbeatsTo(RaftVoter newcomer) throws InterruptedException {
        heartbeatsTo(newcomer);
        awaitHeartbeats();
    }

    private Semaphore heartbeatsTo(RaftVoter follower) {
        return heartbeats.computeIfAbsent(follower, unused -> new Semaphore(0));
    }

    long storedBySlow() {
        return storedBySlow;
    }

    void refuseAppends() {
        stage = Stage.REFUSING;
    }

    /** From now on the slow one answers only heartbeats. */
    void holdAppends() {
        stage = Stage.HOLDING;
    }

    void answerHeldAppendsWithMismatch() {
        stage = Stage.BEHIND;
        for (Runnable answer = lateMismatches.poll(); answer != null; answer = lateMismatches.poll()) {
            answer.run();
        }
    }

    private static void vote(RequestVoteRequest request, Responder responder) {
        responder.reply(RaftMessageCodec.response(RequestVoteResponse.newBuilder()
                .setTerm(request.getPreVote() ? request.getTerm() - 1 : request.getTerm())
                .setGranted(true)
                .build()));
    }

    /** No real follower rejects a heartbeat for index 0. It makes the leader probe at once, and find its log cut. */
    private void heartbeat(AppendEntriesRequest request, Responder responder) {
        boolean isCut = stage == Stage.HOLDING && isForSlow(request) && request.getPrevLogIndex() == 0;
        answer(request, responder, !isCut);
        heartbeatsTo(RaftPeerIds.memberOf(request.getPeerId())).release();
    }

    private void append(AppendEntriesRequest request, Responder responder) {
        if (!isForSlow(request)) {
            answer(request, responder, true);
        } else if (stage == Stage.TAKING) {
            storedBySlow = request.getPrevLogIndex() + request.getEntriesCount();
            answer(request, responder, true);
        } else if (stage == Stage.REFUSING) {
            responder.refuse("the disk is full");
        } else if (stage == Stage.BEHIND) {
            answer(request, responder, false);
        } else {
            lateMismatches.add(() -> answer(request, responder, false));
        }
    }

    private boolean isForSlow(AppendEntriesRequest request) {
        return RaftPeerIds.memberOf(request.getPeerId()).equals(slow);
    }

    private void answer(AppendEntriesRequest request, Responder responder, boolean matches) {
        responder.reply(RaftMessageCodec.response(AppendEntriesResponse.newBuilder()
                .setTerm(request.getTerm())
                .setSuccess(matches)
                .setLastLogIndex(storedBySlow)
                .build()));
    }

    private static <T> CallHandler parsing(Parser<T> parser, BiConsumer<T, Responder> handler) {
        return (caller, body, responder) -> {
            body.position(body.position() + Integer.BYTES + 1);
            handler.accept(RaftMessageCodec.parse(parser, body), responder);
        };
    }

    private enum Stage {
        TAKING,
        REFUSING,
        HOLDING,
        BEHIND
    }
}
