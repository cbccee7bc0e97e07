package dev.weir.systemtests;

import static org.awaitility.Awaitility.await;

import dev.weir.broker.config.Endpoint;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;

/** One connection for requests at chosen versions. It waits out the errors that only say "not yet". */
final class WireSession implements AutoCloseable {
    private static final Set<Errors> NOT_YET = Set.of(
            Errors.CONCURRENT_TRANSACTIONS,
            Errors.COORDINATOR_LOAD_IN_PROGRESS,
            Errors.COORDINATOR_NOT_AVAILABLE,
            Errors.NOT_COORDINATOR,
            Errors.NOT_ENOUGH_REPLICAS);

    private final int port;
    private Socket socket = new Socket();

    WireSession(String bootstrapServers) throws IOException {
        port = Endpoint.parse(bootstrapServers).port();
        reconnect();
    }

    void reconnect() throws IOException {
        socket.close();
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout((int) Topics.PATIENCE.toMillis());
        socket.setTcpNoDelay(true);
        // Apache Kafka creates its coordinators' topics when they are first looked for.
        for (byte type = 0; type < 2; type++) {
            call(new FindCoordinatorRequestData().setKey("any").setKeyType(type), 3, FindCoordinatorResponseData.class);
        }
    }

    static <T> T poll(Callable<T> probe, Predicate<T> isReady) {
        return await().atMost(Topics.PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .until(probe, isReady);
    }

    <R extends ApiMessage> R call(ApiMessage request, int version, Class<R> responseType) {
        AbstractResponse response = poll(
                () -> exchange(request, (short) version),
                answer -> Collections.disjoint(answer.errorCounts().keySet(), NOT_YET));
        return responseType.cast(response.data());
    }

    private AbstractResponse exchange(ApiMessage request, short version) throws IOException {
        var header = new RequestHeader(ApiKeys.forId(request.apiKey()), version, "wire", 1);
        ByteBuffer body = RequestUtils.serialize(header.data(), header.headerVersion(), request, version);
        ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + body.remaining());
        socket.getOutputStream().write(frame.putInt(body.remaining()).put(body).array());
        var in = new DataInputStream(socket.getInputStream());
        return AbstractResponse.parseResponse(ByteBuffer.wrap(in.readNBytes(in.readInt())), header);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
