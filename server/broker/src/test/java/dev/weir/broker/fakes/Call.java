package dev.weir.broker.fakes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ClientConnection;
import dev.weir.broker.api.ClientLogin;
import dev.weir.broker.api.KafkaListener;
import dev.weir.broker.api.RecordParts;
import dev.weir.broker.api.RequestExchange;
import dev.weir.log.loop.Loop;
import dev.weir.nodesettings.Endpoint;
import io.netty.buffer.ByteBuf;
import io.netty.channel.FileRegion;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** One request to a handler. Both it and its reply pass through their wire form, so that each version is checked. */
public final class Call<R extends ApiMessage> implements RequestExchange, ClientConnection {
    private final Loop shard;
    private final short version;
    private final Class<R> responseType;
    private final Map<Class<?>, Object> attachments;
    private Predicate<String> permittedTopics = topic -> true;
    private R response;

    private Call(Loop shard, int version, Class<R> responseType, Map<Class<?>, Object> attachments) {
        this.attachments = attachments;
        this.shard = shard;
        this.version = (short) version;
        this.responseType = responseType;
    }

    /** On a connection of its own. */
    public static <R extends ApiMessage> Call<R> send(
            List<ApiHandler<?>> handlers, Loop shard, ApiMessage request, int version, Class<R> responseType) {
        return send(handlers, shard, request, version, responseType, new HashMap<>());
    }

    /** The map stands for the connection, and gets what handlers attach to that. */
    public static <R extends ApiMessage> Call<R> send(
            List<ApiHandler<?>> handlers,
            Loop shard,
            ApiMessage request,
            int version,
            Class<R> responseType,
            Map<Class<?>, Object> attachments) {
        Call<R> call = new Call<>(shard, version, responseType, attachments);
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

    /** As a guard would. Call it before anything runs. */
    public void limitTopics(Predicate<String> permitted) {
        permittedTopics = permitted;
    }

    @Override
    public Predicate<String> permittedTopics() {
        return permittedTopics;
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

    @Override
    public <T> T attachment(Class<T> type, Supplier<T> create) {
        return type.cast(attachments.computeIfAbsent(type, unused -> create.get()));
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
        if (sent instanceof ShareFetchResponseData fetch) {
            fetch.responses()
                    .forEach(topic ->
                            topic.partitions().forEach(partition -> partition.setRecords(copyOf(partition.records()))));
        }
        response = responseType.cast(ApiKeys.forId(sent.apiKey()).messageType.newResponse());
        response.read(MessageUtil.toByteBufferAccessor(sent, version), version);
    }

    /** As a real response is encoded at once. */
    public static MemoryRecords copyOf(BaseRecords records) {
        ByteBuffer bytes = ByteBuffer.allocate(records.sizeInBytes());
        ((RecordParts) records).writeTo(new RecordParts.Sink() {
            @Override
            public void bytes(ByteBuf buffer, int length) {
                bytes.put(buffer.nioBuffer(buffer.readerIndex(), length));
            }

            @Override
            public void file(FileRegion region) {
                throw new AssertionError("the fake disk has no channels");
            }
        });
        return MemoryRecords.readableRecords(bytes.flip());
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
