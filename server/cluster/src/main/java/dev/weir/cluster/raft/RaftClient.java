package dev.weir.cluster.raft;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.ReplicatorGroup;
import com.alipay.sofa.jraft.error.RemotingException;
import com.alipay.sofa.jraft.option.NodeOptions;
import com.alipay.sofa.jraft.option.RpcOptions;
import com.alipay.sofa.jraft.rpc.InvokeCallback;
import com.alipay.sofa.jraft.rpc.InvokeContext;
import com.alipay.sofa.jraft.rpc.RpcClient;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowResponse;
import com.alipay.sofa.jraft.util.Endpoint;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerCallback;
import dev.weir.cluster.peer.PeerException;
import dev.weir.cluster.workarounds.DisklessStepDown;
import dev.weir.cluster.workarounds.LeaderLease;
import dev.weir.cluster.workarounds.ReplicatorWatch;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sends one group's requests, and learns from the answers how its lease and its followers stand. */
final class RaftClient implements RpcClient {
    private @Nullable Options options;

    @Override
    public boolean init(RpcOptions given) {
        options = (Options) given;
        return true;
    }

    private Options options() {
        return requireNonNull(options);
    }

    @Override
    public void invokeAsync(
            Endpoint to, Object request, InvokeContext context, InvokeCallback callback, long timeoutMillis)
            throws RemotingException {
        LeaderLease lease = options().lease;
        Call call = new Call(to.getPort(), (Message) request, callback, timeoutMillis);
        if (request instanceof AppendEntriesRequest append) {
            append(call, append);
        } else if (request instanceof RequestVoteRequest vote) {
            boolean invited = !vote.getPreVote() && lease.isInvitedFor(vote.getTerm());
            if (!vote.getPreVote()
                    && !lease.allowsElecting(RaftPeerIds.memberOf(vote.getServerId()), vote.getTerm(), invited)) {
                throw new RemotingException("this node has just heard from a leader");
            }
            call.send(PeerCall.REQUEST_VOTE, invited, RequestVoteResponse.parser(), unused -> false);
        } else if (request instanceof TimeoutNowRequest invitation) {
            lease.surrender(invitation.getTerm());
            call.send(PeerCall.TIMEOUT_NOW, false, TimeoutNowResponse.parser(), unused -> false);
        } else if (request instanceof InstallSnapshotRequest offer) {
            call.countAsWorkIn(
                    options().replicators.trafficTo(RaftPeerIds.memberOf(offer.getPeerId()), offer.getTerm()));
            call.send(PeerCall.INSTALL_SNAPSHOT, false, InstallSnapshotResponse.parser(), unused -> false);
        } else {
            throw new RemotingException("no peer serves " + request.getClass().getSimpleName());
        }
    }

    private void append(Call call, AppendEntriesRequest request) throws RemotingException {
        if (options().stepDown.hasAbandoned(request.getTerm())) {
            throw new RemotingException("this node has given the term up");
        }
        LeaderLease lease = options().lease;
        RaftVoter member = RaftPeerIds.memberOf(request.getPeerId());
        long term = request.getTerm();
        long lastIndex = request.getPrevLogIndex() + request.getEntriesCount();
        long committedIndex = request.getCommittedIndex();
        long sentAt = lease.now();
        boolean isHeartbeat = request.getEntriesCount() == 0 && !request.hasData();
        ReplicatorWatch.Traffic traffic = options().replicators.trafficTo(member, term);
        if (isHeartbeat) {
            traffic.heartbeatSent();
        } else {
            call.countAsWorkIn(traffic);
        }
        call.send(
                isHeartbeat ? PeerCall.HEARTBEAT : PeerCall.APPEND_ENTRIES,
                false,
                AppendEntriesResponse.parser(),
                response -> {
                    if (response.getTerm() == term) {
                        lease.answered(member, term, sentAt);
                        if (response.getSuccess()) {
                            options().followers.recordStored(member, term, lastIndex, committedIndex, lease.now());
                        }
                    }
                    return response.getSuccess();
                });
    }

    @Override
    public boolean checkConnection(Endpoint to) {
        return options().host.network().isConnected(to.getPort());
    }

    @Override
    public boolean checkConnection(Endpoint to, boolean createIfAbsent) {
        return checkConnection(to);
    }

    /** JRaft waits only to make a connection, and holds its lock meanwhile. The network makes them unasked. */
    @Override
    public Object invokeSync(Endpoint to, Object request, InvokeContext context, long timeoutMillis)
            throws RemotingException {
        throw new RemotingException("node " + to.getPort() + " is not connected");
    }

    @Override
    public void closeConnection(Endpoint to) {}

    @Override
    public void registerConnectEventListener(ReplicatorGroup group) {}

    @Override
    public void shutdown() {}

    /** JRaft makes its client itself, and hands it the node's options. */
    static final class Options extends NodeOptions {
        final RaftHost host;
        final LaneId lane;
        final LeaderLease lease;
        final FollowerProgress followers;
        final ReplicatorWatch replicators;
        final DisklessStepDown stepDown;

        Options(
                RaftHost host,
                LaneId lane,
                LeaderLease lease,
                FollowerProgress followers,
                ReplicatorWatch replicators,
                DisklessStepDown stepDown) {
            this.stepDown = stepDown;
            this.host = host;
            this.lane = lane;
            this.lease = lease;
            this.followers = followers;
            this.replicators = replicators;
        }
    }

    private final class Call {
        private final int node;
        private final Message request;
        private final InvokeCallback callback;
        private final long timeoutMillis;
        private ReplicatorWatch.@Nullable Traffic work;

        Call(int node, Message request, InvokeCallback callback, long timeoutMillis) {
            this.node = node;
            this.request = request;
            this.callback = callback;
            this.timeoutMillis = timeoutMillis;
        }

        void countAsWorkIn(ReplicatorWatch.Traffic traffic) {
            work = traffic;
        }

        private void complete(@Nullable Object response, @Nullable Throwable failure) {
            if (work != null) {
                work.workEnded();
            }
            callback.complete(response, failure);
        }

        /** JRaft takes a routine answer on the network's thread. Any other may make it write or read a file. */
        <T> void send(PeerCall kind, boolean invited, Parser<T> parser, Predicate<T> isRoutine) {
            RaftHost host = options().host;
            host.network()
                    .call(
                            node,
                            kind,
                            RaftMessageCodec.request(options().lane, invited, request),
                            timeoutMillis,
                            new PeerCallback() {
                                @Override
                                public void answered(ByteBuffer body) {
                                    try {
                                        T response = RaftMessageCodec.parse(parser, body);
                                        if (isRoutine.test(response)) {
                                            complete(response, null);
                                        } else {
                                            host.blocking().execute(() -> complete(response, null));
                                        }
                                    } catch (IOException malformed) {
                                        failed(PeerException.notDone(malformed.toString()));
                                    }
                                }

                                @Override
                                public void failed(PeerException failure) {
                                    host.blocking().execute(() -> complete(null, failure));
                                }
                            });
            // Only now, since a call that throws never ends.
            if (work != null) {
                work.workSent();
            }
        }
    }
}
