package dev.weir.cluster.calls;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.ClientConnection;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.stored.FieldReader;
import dev.weir.cluster.peer.CallHandler;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.log.LaneId;
import dev.weir.log.lane.Lane;
import dev.weir.log.loop.Loop;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.requests.AbstractRequest;
import org.jspecify.annotations.Nullable;

/** Passes the requests that change metadata to the node that leads it, which may be this one. They come already authorized. */
public final class ControllerForwarder {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Set<ApiKeys> APIS = EnumSet.of(
            ApiKeys.CREATE_TOPICS,
            ApiKeys.DELETE_TOPICS,
            ApiKeys.CREATE_PARTITIONS,
            ApiKeys.ALTER_PARTITION_REASSIGNMENTS,
            ApiKeys.ALTER_CONFIGS,
            ApiKeys.INCREMENTAL_ALTER_CONFIGS,
            ApiKeys.CREATE_ACLS,
            ApiKeys.DELETE_ACLS,
            ApiKeys.ALTER_USER_SCRAM_CREDENTIALS,
            ApiKeys.ALTER_CLIENT_QUOTAS);

    private final LeaderClient leaders;
    private final MetadataSync sync;
    private final Supplier<@Nullable Lane> led;
    private final Map<ApiKeys, ApiHandler<?>> local = new ConcurrentHashMap<>();

    public ControllerForwarder(LeaderClient leaders, MetadataSync sync, Supplier<@Nullable Lane> led) {
        this.leaders = leaders;
        this.sync = sync;
        this.led = led;
        leaders.network().serve(PeerCall.FORWARD, this::serve);
    }

    public ApiHandler<?> route(ApiHandler<?> handler) {
        if (!APIS.contains(handler.spec().key())) {
            return handler;
        }
        local.put(handler.spec().key(), handler);
        return forwarderOf(handler.spec());
    }

    private <Q extends ApiMessage> ApiHandler<Q> forwarderOf(ApiSpec<Q> spec) {
        return new ApiHandler<>() {
            @Override
            public ApiSpec<Q> spec() {
                return spec;
            }

            @Override
            public void handle(Q request, RequestExchange exchange) {
                forward(request, exchange.version(), exchange::reply);
            }
        };
    }

    /** With no answer from a leader the error is a timeout, which claims nothing of the outcome. */
    void forward(ApiMessage request, short version, Consumer<ApiMessage> reply) {
        ApiKeys api = ApiKeys.forId(request.apiKey());
        byte[] bytes = bytesOf(request, version);
        PeerPayload envelope =
                FieldPayloads.write(out -> out.int16(api.id).int16(version).bytes(bytes));
        LeaderClient.whenAnswered(
                leaders.call(LaneId.METADATA, PeerCall.FORWARD, envelope, PATIENCE), (answer, reason) -> {
                    if (answer == null) {
                        var failure = new org.apache.kafka.common.errors.TimeoutException(
                                "The metadata's leader did not answer: " + reason);
                        reply.accept(AbstractRequest.parseRequest(api, version, readerOf(bytes))
                                .request
                                .getErrorResponse(failure)
                                .data());
                    } else {
                        ApiMessage response = api.messageType.newResponse();
                        response.read(new ByteBufferAccessor(answer), version);
                        reply.accept(response);
                    }
                });
    }

    private void serve(int caller, ByteBuffer envelope, CallHandler.Responder responder) {
        FieldReader in = FieldPayloads.read(envelope);
        ApiHandler<?> handler = local.get(ApiKeys.forId(in.int16()));
        Lane lane = led.get();
        if (handler == null || lane == null || !lane.mayAnswer()) {
            responder.refuse("the node does not lead the metadata");
        } else {
            run(handler, new Forwarded(in.int16(), lane.loop(), responder), in.bytes());
        }
    }

    private static <Q extends ApiMessage> void run(ApiHandler<Q> handler, RequestExchange exchange, byte[] bytes) {
        Q request = handler.spec()
                .requestType()
                .cast(handler.spec().key().messageType.newRequest());
        request.read(readerOf(bytes), exchange.version());
        exchange.loop().execute(() -> handler.handle(request, exchange));
    }

    private static ByteBufferAccessor readerOf(byte[] bytes) {
        return new ByteBufferAccessor(ByteBuffer.wrap(bytes));
    }

    private static byte[] bytesOf(ApiMessage message, short version) {
        ObjectSerializationCache cache = new ObjectSerializationCache();
        return FieldPayloads.bytesOf(
                message.size(cache, version), out -> message.write(new ByteBufferAccessor(out), cache, version));
    }

    /** A request whose client is at another node. */
    private final class Forwarded implements RequestExchange {
        private final short version;
        private final Loop loop;
        private final CallHandler.Responder responder;

        Forwarded(short version, Loop loop, CallHandler.Responder responder) {
            this.version = version;
            this.loop = loop;
            this.responder = responder;
        }

        @Override
        public void reply(ApiMessage response) {
            PeerPayload answer = PeerPayload.of(bytesOf(response, version));
            sync.spreadThen(() -> responder.reply(answer));
        }

        @Override
        public short version() {
            return version;
        }

        @Override
        public Loop loop() {
            return loop;
        }

        @Override
        public String clientId() {
            return "";
        }

        @Override
        public String clientHost() {
            return "";
        }

        @Override
        public ClientConnection connection() {
            throw new UnsupportedOperationException("a forwarded request has no connection");
        }

        @Override
        public void finishSilently() {
            disconnect("it has no answer");
        }

        @Override
        public void disconnect(String reason) {
            responder.refuse(reason);
        }

        @Override
        public void onDisconnect(Runnable action) {}
    }
}
