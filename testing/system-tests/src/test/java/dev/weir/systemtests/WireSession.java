package dev.weir.systemtests;

import static org.awaitility.Awaitility.await;

import dev.weir.harness.WireConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;

/** One connection for requests at chosen versions. It waits out the errors that only say "not yet". */
final class WireSession implements AutoCloseable {
    private static final Set<Errors> NOT_YET = Set.of(
            Errors.CONCURRENT_TRANSACTIONS,
            Errors.COORDINATOR_LOAD_IN_PROGRESS,
            Errors.COORDINATOR_NOT_AVAILABLE,
            Errors.NOT_COORDINATOR,
            Errors.NOT_ENOUGH_REPLICAS);

    private final String bootstrapServers;
    private WireConnection connection;

    WireSession(String bootstrapServers) throws IOException {
        this.bootstrapServers = bootstrapServers;
        connect();
    }

    void reconnect() throws IOException {
        connection.close();
        connect();
    }

    private void connect() throws IOException {
        connection = new WireConnection(bootstrapServers);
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
                () -> connection.exchange(request, (short) version),
                answer -> Collections.disjoint(answer.errorCounts().keySet(), NOT_YET));
        return responseType.cast(response.data());
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }
}
