package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.rpc.Connection;
import com.alipay.sofa.jraft.rpc.RpcContext;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.ErrorResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.weir.broker.stored.FieldReader;
import dev.weir.cluster.peer.CallHandler;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.log.LaneId;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hands the requests of other nodes to the groups of this one. */
final class RaftServer {
    private final Function<LaneId, @Nullable RaftLane> lanes;
    private final Executor blocking;

    private RaftServer(Function<LaneId, @Nullable RaftLane> lanes, Executor blocking) {
        this.lanes = lanes;
        this.blocking = blocking;
    }

    static void serve(PeerNetwork network, Executor blocking, Function<LaneId, @Nullable RaftLane> lanes) {
        RaftServer server = new RaftServer(lanes, blocking);
        CallHandler append = server.onNetworkThread(
                AppendEntriesRequest.parser(),
                (requestFilter, request, invited, done) -> requestFilter.append(request, done));
        network.serve(PeerCall.HEARTBEAT, append);
        network.serve(PeerCall.APPEND_ENTRIES, append);
        network.serve(
                PeerCall.REQUEST_VOTE,
                server.onBlockingThread(
                        RequestVoteRequest.parser(),
                        (requestFilter, request, invited, done) -> requestFilter.vote(request, invited)));
        network.serve(
                PeerCall.TIMEOUT_NOW,
                server.onBlockingThread(
                        TimeoutNowRequest.parser(),
                        (requestFilter, request, invited, done) -> requestFilter.timeoutNow(request, done)));
        network.serve(
                PeerCall.INSTALL_SNAPSHOT,
                server.onBlockingThread(
                        InstallSnapshotRequest.parser(),
                        (requestFilter, request, invited, done) -> requestFilter.install(request, done)));
        network.serve(
                PeerCall.READ_SNAPSHOT,
                server.fileReadHandler(
                        (lane, in) -> lane.snapshots().read(in.int64(), in.string(), in.int64(), in.int32())));
        network.serve(
                PeerCall.READ_SEGMENT,
                server.fileReadHandler(
                        (lane, in) -> lane.replica().readSegmentFile(in.string(), in.int64(), in.int32())));
    }

    /** On the network's thread, which keeps the order and saves a copy. */
    private <T> CallHandler onNetworkThread(Parser<T> parser, Step<T> step) {
        return (caller, body, responder) -> {
            RaftLane lane = lanes.apply(new LaneId(body.getInt()));
            boolean invited = body.get() != 0;
            RpcContext reply = new Reply(responder);
            if (lane == null) {
                responder.refuse("the node has no replica of the lane");
                return;
            }
            Message response = step.run(
                    lane.requestFilter(), RaftMessageCodec.parse(parser, body), invited, new RpcRequestClosure(reply));
            if (response != null) {
                reply.sendResponse(response);
            }
        };
    }

    private <T> CallHandler onBlockingThread(Parser<T> parser, Step<T> step) {
        CallHandler handler = onNetworkThread(parser, step);
        return (caller, body, responder) -> {
            ByteBuffer copy = ByteBuffer.allocate(body.remaining()).put(body).flip();
            blocking.execute(() -> {
                try {
                    handler.handle(caller, copy, responder);
                } catch (IOException | IllegalStateException stoppingOrMalformed) {
                    responder.refuse(stoppingOrMalformed.toString());
                } catch (RuntimeException bug) {
                    // A leader would wait for the end of a copy without limit.
                    responder.refuse(bug.toString());
                    throw bug;
                }
            });
        };
    }

    private CallHandler fileReadHandler(FileRead read) {
        return (caller, body, responder) -> {
            FieldReader in = FieldPayloads.read(body);
            RaftLane lane = lanes.apply(new LaneId(in.int32()));
            blocking.execute(() -> {
                try {
                    if (lane == null) {
                        throw new IOException("the node has no replica of the lane");
                    }
                    responder.reply(PeerPayload.of(read.run(lane, in)));
                } catch (IOException failure) {
                    responder.refuse(failure.toString());
                }
            });
        };
    }

    private interface FileRead {
        ByteBuffer run(RaftLane lane, FieldReader request) throws IOException;
    }

    private interface Step<T> {
        /** Returns the response, or null if the closure will get it. */
        @Nullable
        Message run(RaftRequestFilter requestFilter, T request, boolean invited, RpcRequestClosure done);
    }

    private record Reply(CallHandler.Responder responder) implements RpcContext {
        @Override
        public void sendResponse(Object response) {
            if (response instanceof ErrorResponse error) {
                responder.refuse(error.getErrorMsg());
            } else {
                responder.reply(RaftMessageCodec.response((Message) response));
            }
        }

        @Override
        public @Nullable Connection getConnection() {
            return null;
        }

        @Override
        public String getRemoteAddress() {
            return "";
        }
    }
}
