package dev.weir.broker.fakes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ClientConnection;
import dev.weir.broker.api.ClientLogin;
import dev.weir.broker.api.KafkaListener;
import dev.weir.broker.api.RequestExchange;
import dev.weir.log.loop.Loop;
import dev.weir.nodesettings.Endpoint;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.MessageUtil;

/** One request to a handler. Both it and its reply pass through their wire form, so that each version is checked. */
public final class Call<R extends ApiMessage> implements RequestExchange, ClientConnection {
    private final Loop shard;
    private final short version;
    private final Class<R> responseType;
    private R response;

    private Call(Loop shard, int version, Class<R> responseType) {
        this.shard = shard;
        this.version = (short) version;
        this.responseType = responseType;
    }

    public static <R extends ApiMessage> Call<R> send(
            List<ApiHandler<?>> handlers, Loop shard, ApiMessage request, int version, Class<R> responseType) {
        Call<R> call = new Call<>(shard, version, responseType);
        ApiHandler<?> handler = handlers.stream()
                .filter(each -> each.spec().key().id == request.apiKey())
                .findFirst()
                .orElseThrow();
        ApiMessage received = handler.spec().key().messageType.newRequest();
        received.read(MessageUtil.toByteBufferAccessor(request, call.version), call.version);
        shard.execute(() -> call.deliver(handler, received));
        return call;
    }

    private <Q extends ApiMessage> void deliver(ApiHandler<Q> handler, ApiMessage request) {
        assertThat(handler.spec().serves(version)).isTrue();
        handler.handle(handler.spec().requestType().cast(request), this);
    }

    public boolean isAnswered() {
        return response != null;
    }

    public R response() {
        assertThat(response).as("the reply").isNotNull();
        return response;
    }

    @Override
    public short version() {
        return version;
    }

    @Override
    public String clientId() {
        return "client";
    }

    @Override
    public String clientHost() {
        return "/127.0.0.1";
    }

    @Override
    public Loop loop() {
        return shard;
    }

    @Override
    public ClientConnection connection() {
        return this;
    }

    /** Each call has a connection to itself. */
    @Override
    public <T> T attachment(Class<T> type, Supplier<T> create) {
        return create.get();
    }

    @Override
    public long requestsReceived() {
        return 1;
    }

    @Override
    public void chargeRequest(int bytes) {}

    @Override
    public long requestsStarted() {
        return 1;
    }

    @Override
    public void reply(ApiMessage sent) {
        assertThat(response).as("an earlier reply to the same request").isNull();
        response = responseType.cast(ApiKeys.forId(sent.apiKey()).messageType.newResponse());
        response.read(MessageUtil.toByteBufferAccessor(sent, version), version);
    }

    @Override
    public void finishSilently() {
        throw new AssertionError("the request got no reply");
    }

    @Override
    public void disconnect(String reason) {
        throw new AssertionError("disconnected: " + reason);
    }

    @Override
    public void onDisconnect(Runnable action) {}

    @Override
    public KafkaListener listener() {
        return new KafkaListener("default", new Endpoint("localhost", 9092));
    }

    @Override
    public ClientLogin login() {
        return ClientLogin.anonymous();
    }

    @Override
    public void pause(long millis) {
        throw new AssertionError("no handler throttles");
    }
}
