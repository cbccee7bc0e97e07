package dev.weir.broker.net;

import dev.weir.broker.api.ClientConnection;
import dev.weir.broker.api.RequestExchange;
import dev.weir.log.loop.Loop;
import io.netty.buffer.ByteBuf;
import io.netty.util.ReferenceCounted;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request on a {@link KafkaConnection}, from its decoding until its response may be sent. */
final class InFlightRequest implements RequestExchange {
    private static final Logger LOG = LoggerFactory.getLogger(InFlightRequest.class);

    final ApiKeys api;
    final long startedNanos;
    private final KafkaConnection connection;
    private final short version;
    private final int correlationId;
    private final String clientId;

    /** Whether the request was a SASL token without Kafka's headers, whose answer has none either. */
    boolean isBareToken;

    /** The request's bytes, for as long as the handler may use them. */
    @Nullable
    ByteBuf frame;

    /** What its handler holds beside the frame. */
    int chargedBytes;

    /** Null until the exchange has ended. */
    @Nullable
    List<ReferenceCounted> response;

    @Nullable
    String disconnectReason;

    private @Nullable Runnable onDisconnect;

    InFlightRequest(
            KafkaConnection connection, ApiKeys api, short version, int correlationId, @Nullable String clientId) {
        this.connection = connection;
        this.api = api;
        this.startedNanos = connection.loop().nowNanos();
        this.version = version;
        this.correlationId = correlationId;
        this.clientId = Objects.requireNonNullElse(clientId, "");
    }

    @Override
    public short version() {
        return version;
    }

    @Override
    public String clientId() {
        return clientId;
    }

    @Override
    public String clientHost() {
        return connection.clientHost();
    }

    @Override
    public Loop loop() {
        return connection.loop();
    }

    @Override
    public ClientConnection connection() {
        return connection;
    }

    @Override
    public void reply(ApiMessage body) {
        loop().run(() -> {
            List<ReferenceCounted> encoded;
            try {
                connection.traffic().countContentOf(body);
                encoded = isBareToken
                        ? ResponseWriter.encodeBareToken((SaslAuthenticateResponseData) body)
                        : ResponseWriter.encode(connection.allocator(), api, version, correlationId, body);
            } catch (RuntimeException | OutOfMemoryError failure) {
                LOG.error("Cannot encode a response to {} version {}", api.name, version, failure);
                disconnect("its response could not be encoded");
                return;
            }
            complete(encoded, null);
        });
    }

    @Override
    public void finishSilently() {
        loop().run(() -> complete(List.of(), null));
    }

    @Override
    public void disconnect(String reason) {
        loop().run(() -> complete(List.of(), reason));
    }

    private void complete(List<ReferenceCounted> parts, @Nullable String reason) {
        if (response != null) {
            parts.forEach(ReferenceCounted::release);
            return;
        }
        response = parts;
        disconnectReason = reason;
        onDisconnect = null;
        connection.onRequestComplete(this);
    }

    @Override
    public void onDisconnect(Runnable action) {
        onDisconnect = action;
    }

    void notifyDisconnect() {
        Runnable action = onDisconnect;
        onDisconnect = null;
        if (action != null) {
            action.run();
        }
    }
}
