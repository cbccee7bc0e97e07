package dev.weir.broker.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.nodesettings.Endpoint;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;

/** A blocking socket that speaks the protocol at whatever version, and with whatever bytes, a test chooses. */
public final class RawClient implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 30_000;

    private final Socket socket;
    private final Queue<RequestHeader> awaited = new ArrayDeque<>();
    private int nextCorrelationId = 1;

    public RawClient(Endpoint broker) {
        try {
            socket = new Socket(broker.host(), broker.port());
            socket.setSoTimeout(TIMEOUT_MILLIS);
            socket.setTcpNoDelay(true);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public <R extends ApiMessage> R call(ApiMessage request, int version, Class<R> responseType) {
        send(request, version);
        return receive(responseType);
    }

    /** Sends without waiting. Each {@link #receive} then takes the next response. */
    public void send(ApiMessage request, int version) {
        sendBytes(frameAwaitingReply(request, version));
    }

    public byte[] frameAwaitingReply(ApiMessage request, int version) {
        RequestHeader header = headerFor(request, version);
        awaited.add(header);
        return frame(header, request);
    }

    public void sendExpectingNoReply(ApiMessage request, int version) {
        sendBytes(frame(headerFor(request, version), request));
    }

    private RequestHeader headerFor(ApiMessage request, int version) {
        return new RequestHeader(ApiKeys.forId(request.apiKey()), (short) version, "raw", nextCorrelationId++);
    }

    private static byte[] frame(RequestHeader header, ApiMessage request) {
        ByteBuffer bytes = RequestUtils.serialize(header.data(), header.headerVersion(), request, header.apiVersion());
        return ByteBuffer.allocate(Integer.BYTES + bytes.remaining())
                .putInt(bytes.remaining())
                .put(bytes)
                .array();
    }

    public void sendBytes(byte[] bytes) {
        try {
            socket.getOutputStream().write(bytes);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public <R extends ApiMessage> R receive(Class<R> responseType) {
        RequestHeader request = awaited.remove();
        ByteBuffer frame = receiveFrame();
        ResponseHeader header =
                ResponseHeader.parse(frame, request.apiKey().responseHeaderVersion(request.apiVersion()));
        assertThat(header.correlationId()).isEqualTo(request.correlationId());
        R response = responseType.cast(request.apiKey().messageType.newResponse());
        response.read(new ByteBufferAccessor(frame), request.apiVersion());
        assertThat(frame.remaining()).as("bytes after the response").isZero();
        return response;
    }

    public ByteBuffer receiveFrame() {
        try {
            DataInputStream in = new DataInputStream(socket.getInputStream());
            byte[] frame = new byte[in.readInt()];
            in.readFully(frame);
            return ByteBuffer.wrap(frame);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Waits for the next byte or the end of the stream. */
    public boolean isClosedByBroker() {
        try {
            return socket.getInputStream().read() < 0;
        } catch (SocketTimeoutException stillOpen) {
            return false;
        } catch (IOException reset) {
            return true;
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
