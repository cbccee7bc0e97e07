package dev.weir.broker.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.api.ClientConnection;
import dev.weir.broker.api.ClientLogin;
import dev.weir.broker.api.KafkaListener;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.fakes.Call;
import dev.weir.broker.testing.Requests;
import dev.weir.log.loop.Loop;
import dev.weir.log.sim.Simulation;
import dev.weir.nodesettings.Endpoint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.MessageUtil;

/** A connection with one fetch at a time. Each response is copied at once, as a real one is encoded at once. */
final class SimConnection implements RequestExchange, ClientConnection {
    private final Simulation simulation;
    private final Loop loop;
    private final FetchHandler handler;
    private final Map<Class<?>, Object> attachments = new HashMap<>();
    private short version = 12;
    private boolean waiting;
    private Runnable onDisconnect;
    private FetchResponseData response;
    private int sessionId;
    private int nextEpoch;

    SimConnection(Simulation simulation, Loop loop, FetchHandler handler) {
        this.simulation = simulation;
        this.loop = loop;
        this.handler = handler;
    }

    SimConnection usingTopicIds() {
        version = 17;
        return this;
    }

    SimConnection inVersion(int number) {
        version = (short) number;
        return this;
    }

    void start(FetchRequestData request) {
        assertThat(waiting).isFalse();
        waiting = true;
        response = null;
        var asDecoded = new FetchRequestData(MessageUtil.toByteBufferAccessor(request, version), version);
        simulation.on(loop, () -> handler.handle(asDecoded, this));
    }

    /** Opens a session the first time, and continues it afterwards. */
    void startInSession(FetchRequestData request) {
        start(request.setSessionId(sessionId).setSessionEpoch(nextEpoch));
    }

    /** Returns null if the fetch is still waiting once everything has settled. */
    List<FetchResponseData.PartitionData> fetch(FetchRequestData request) {
        start(request);
        return settled();
    }

    List<FetchResponseData.PartitionData> fetchInSession(FetchRequestData request) {
        startInSession(request);
        return settled();
    }

    List<FetchResponseData.PartitionData> settled() {
        simulation.settle();
        return response == null ? null : Requests.partitionsOf(response);
    }

    boolean isWaiting() {
        return waiting;
    }

    boolean hasSession() {
        return sessionId != 0;
    }

    FetchResponseData response() {
        return response;
    }

    void close() {
        simulation.on(loop, () -> {
            if (waiting) {
                onDisconnect.run();
            }
            attachments.values().forEach(attachment -> ((ClientConnection.Resource) attachment).close());
        });
    }

    @Override
    public void reply(ApiMessage body) {
        finishSilently();
        response = (FetchResponseData) body;
        for (var partition : Requests.partitionsOf(response)) {
            partition.setRecords(Call.copyOf(partition.records()));
        }
        sessionId = response.sessionId();
        nextEpoch = sessionId == 0 ? 0 : nextEpoch + 1;
    }

    @Override
    public void finishSilently() {
        assertThat(loop.isCurrent()).isTrue();
        assertThat(waiting).as("the exchange has not ended before").isTrue();
        waiting = false;
    }

    @Override
    public void disconnect(String reason) {
        throw new AssertionError(reason);
    }

    @Override
    public void onDisconnect(Runnable action) {
        onDisconnect = action;
    }

    @Override
    public <T> T attachment(Class<T> type, Supplier<T> create) {
        return type.cast(attachments.computeIfAbsent(type, unused -> create.get()));
    }

    @Override
    public short version() {
        return version;
    }

    @Override
    public String clientId() {
        return "simulated";
    }

    @Override
    public String clientHost() {
        return "/127.0.0.1";
    }

    @Override
    public Loop loop() {
        return loop;
    }

    @Override
    public ClientConnection connection() {
        return this;
    }

    @Override
    public long requestsReceived() {
        throw new AssertionError("a fetch has no use for this");
    }

    @Override
    public void chargeRequest(int bytes) {}

    @Override
    public long requestsStarted() {
        return requestsReceived();
    }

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
