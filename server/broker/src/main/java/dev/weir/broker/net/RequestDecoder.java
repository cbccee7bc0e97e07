package dev.weir.broker.net;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.ApiVersionsHandler;
import dev.weir.broker.api.HandlerTable;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.Set;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.requests.AbstractRequest;

/** Turns a frame into a request for its handler. */
final class RequestDecoder {
    private static final int VERSION_AT = 2;
    private static final int CORRELATION_ID_AT = 4;

    private static final int MIN_REQUEST_BYTES = 8;
    private static final Set<Short> BEFORE_LOGIN =
            Set.of(ApiKeys.API_VERSIONS.id, ApiKeys.SASL_HANDSHAKE.id, ApiKeys.SASL_AUTHENTICATE.id);
    private static final Set<Short> AFTER_EXPIRY = Set.of(ApiKeys.SASL_HANDSHAKE.id, ApiKeys.SASL_AUTHENTICATE.id);

    private RequestDecoder() {}

    static short apiKeyOf(ByteBuf frame) {
        return frame.writerIndex() < Short.BYTES ? -1 : frame.getShort(0);
    }

    static Decoded decode(ByteBuf frame, HandlerTable handlers, KafkaConnection connection)
            throws MalformedRequestException {
        if (connection.login().expectsBareTokens()) {
            return bareToken(frame, requireNonNull(handlers.find(ApiKeys.SASL_AUTHENTICATE.id)), connection);
        }
        if (frame.readableBytes() < MIN_REQUEST_BYTES) {
            throw new MalformedRequestException(
                    "a request of " + frame.readableBytes() + " bytes is too short for a header");
        }
        short key = apiKeyOf(frame);
        if (!connection.login().isComplete() && !BEFORE_LOGIN.contains(key)) {
            throw new MalformedRequestException("it sent " + nameOf(key) + " before logging in, and enable_sasl is on");
        }
        short version = frame.getShort(VERSION_AT);
        ApiHandler<?> handler = handlers.find(key);
        if (handler == null && ApiKeys.hasId(key) && ApiKeys.forId(key).isVersionSupported(version)) {
            return refuse(frame, ApiKeys.forId(key), version, connection);
        }
        if (handler == null) {
            throw new MalformedRequestException(nameOf(key) + " is not served");
        }
        ApiSpec<?> spec = handler.spec();
        if (connection.login().hasExpired(connection.loop()) && !AFTER_EXPIRY.contains(key)) {
            // Through a request, so that those before it are still answered.
            InFlightRequest call = new InFlightRequest(connection, spec.key(), version, 0, null);
            return new Decoded(
                    call, false, () -> call.disconnect("its login has expired, and it did not re-authenticate"));
        }
        if (spec.serves(version)) {
            return decode(frame, handler, version, connection);
        }
        if (spec.key() != ApiKeys.API_VERSIONS) {
            throw new MalformedRequestException("%s is served in versions %d to %d, not %d"
                    .formatted(spec.key().name, spec.minVersion(), spec.maxVersion(), version));
        }
        InFlightRequest call =
                new InFlightRequest(connection, spec.key(), (short) 0, frame.getInt(CORRELATION_ID_AT), null);
        return new Decoded(call, false, () -> call.reply(ApiVersionsHandler.unsupportedVersion()));
    }

    private static String nameOf(short key) {
        return ApiKeys.hasId(key) ? ApiKeys.forId(key).name : "API key " + key;
    }

    private static <Q extends ApiMessage> Decoded bareToken(
            ByteBuf frame, ApiHandler<Q> handler, KafkaConnection connection) {
        Q request = handler.spec()
                .requestType()
                .cast(new SaslAuthenticateRequestData().setAuthBytes(ByteBufUtil.getBytes(frame)));
        InFlightRequest call = new InFlightRequest(connection, ApiKeys.SASL_AUTHENTICATE, (short) 0, 0, null);
        call.isBareToken = true;
        return new Decoded(call, false, () -> handler.handle(request, call));
    }

    private static <Q extends ApiMessage> Decoded decode(
            ByteBuf frame, ApiHandler<Q> handler, short version, KafkaConnection connection)
            throws MalformedRequestException {
        ApiKeys api = handler.spec().key();
        try {
            BoundedFields in =
                    new BoundedFields(frame.nioBuffer(), connection.rules().maxElements(), connection.loop());
            RequestHeaderData header = new RequestHeaderData(in, api.requestHeaderVersion(version));
            Q request = handler.spec().requestType().cast(api.messageType.newRequest());
            request.read(in, version);
            InFlightRequest call =
                    new InFlightRequest(connection, api, version, header.correlationId(), header.clientId());
            return new Decoded(call, handler.spec().pipelined(), () -> handler.handle(request, call));
        } catch (RuntimeException failure) {
            throw new MalformedRequestException(
                    "a %s request of version %d does not parse: %s".formatted(api.name, version, failure));
        }
    }

    /** An API that Kafka has and Weir lacks. Its response has a place for the error, so the client can be told. */
    private static Decoded refuse(ByteBuf frame, ApiKeys api, short version, KafkaConnection connection)
            throws MalformedRequestException {
        try {
            BoundedFields in =
                    new BoundedFields(frame.nioBuffer(), connection.rules().maxElements(), connection.loop());
            RequestHeaderData header = new RequestHeaderData(in, api.requestHeaderVersion(version));
            ApiMessage response = AbstractRequest.parseRequest(api, version, in)
                    .request
                    .getErrorResponse(new UnsupportedVersionException("Weir does not serve " + api.name))
                    .data();
            InFlightRequest call =
                    new InFlightRequest(connection, api, version, header.correlationId(), header.clientId());
            return new Decoded(call, false, () -> call.reply(response));
        } catch (RuntimeException failure) {
            throw new MalformedRequestException(
                    api.name + " is not served, and its request does not parse: " + failure);
        }
    }

    /** Running {@code handle} starts the call. */
    record Decoded(InFlightRequest call, boolean pipelined, Runnable handle) {}
}
