package dev.weir.broker.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.Logged;
import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.SampleRequests;
import dev.weir.broker.testing.TestBroker;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Valid requests of every API and version, with a few bytes changed. The broker may answer or close the connection, but it
 * may not fail inside. {@code -Dmutations=N} runs more for each API, and {@code -Dseed=S} others.
 */
class MutatedRequestsTest {
    private static final int[] TELLING_BYTES = {0, 0, 1, 2, 0x7f, 0x80, 0xff, 0xff};
    private static final int HEADER_BYTES = 8;

    @RegisterExtension
    final Logged logged = new Logged();

    @ParameterizedTest
    @ValueSource(strings = {"DENY User:nobody ALL TOPIC *", "DENY User:* ALL TOPIC sample", "DENY User:* ALL GROUP *"})
    void noneFailsInsideTheBroker(String acl, @TempDir Path dataDir) throws IOException {
        long seed = Long.getLong("seed", 1) + acl.hashCode();
        Random random = new Random(seed);
        try (TestBroker broker = TestBroker.start(dataDir, "write_caching_default=true")) {
            Uuid topic = broker.createTopic(SampleRequests.NAME, 1);
            broker.setAcls(acl);
            for (var served : broker.connect()
                    .call(new ApiVersionsRequestData(), 0, ApiVersionsResponseData.class)
                    .apiKeys()) {
                ApiKeys api = ApiKeys.forId(served.apiKey());
                for (int i = 0; i < Integer.getInteger("mutations", 20); i++) {
                    int version = api.oldestVersion() + i % (served.maxVersion() - api.oldestVersion() + 1);
                    RequestHeader header = new RequestHeader(api, (short) version, "c", i);
                    ByteBuffer valid = RequestUtils.serialize(
                            header.data(), header.headerVersion(), SampleRequests.of(api, version, topic), (short)
                                    version);
                    send(broker, mutated(Utils.toArray(valid), random));
                }
            }
            RawClient healthy = broker.connect();
            assertThat(healthy.call(new MetadataRequestData(), 12, MetadataResponseData.class)
                            .brokers())
                    .hasSize(1);
            assertThat(logged.text()).contains("does not parse");
            assertThat(logged.errors()).as("seed %d", seed).isEmpty();
        }
    }

    private static byte[] mutated(byte[] request, Random random) {
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            int at = HEADER_BYTES + random.nextInt(request.length - HEADER_BYTES);
            byte value = (byte)
                    (random.nextInt(4) == 0 ? random.nextInt() : TELLING_BYTES[random.nextInt(TELLING_BYTES.length)]);
            Arrays.fill(request, at, Math.min(request.length, at + (random.nextInt(4) == 0 ? 4 : 1)), value);
        }
        return random.nextInt(20) == 0 ? Arrays.copyOf(request, 1 + random.nextInt(request.length)) : request;
    }

    /** A request may now ask to wait for long, so not every answer is waited for. */
    private static void send(TestBroker broker, byte[] request) throws IOException {
        try (Socket socket = new Socket(
                broker.broker().listening().host(), broker.broker().listening().port())) {
            socket.setSoTimeout(50);
            socket.setSoLinger(true, 0);
            socket.getOutputStream()
                    .write(ByteBuffer.allocate(Integer.BYTES + request.length)
                            .putInt(request.length)
                            .put(request)
                            .array());
            socket.getInputStream().readNBytes(1);
        } catch (SocketTimeoutException | SocketException waitingOrClosed) {
            // Both are allowed.
        }
    }
}
