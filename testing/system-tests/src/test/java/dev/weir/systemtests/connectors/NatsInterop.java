package dev.weir.systemtests.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.MessagingServer;
import dev.weir.harness.Ports;
import dev.weir.pipeline.Pipeline;
import io.nats.client.Connection;
import io.nats.client.ErrorListener;
import io.nats.client.NKey;
import io.nats.client.Nats;
import io.nats.client.Options;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.ConsumerInfo;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.impl.Headers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NatsInterop {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static MessagingServer server;

    private Connection bare;

    @BeforeAll
    static void startServer() throws Exception {
        server = MessagingServer.nats();
    }

    @AfterAll
    static void stopServer() throws IOException {
        server.close();
    }

    /** Or each restart would check all that the earlier tests wrote. */
    @AfterEach
    void forget() throws Exception {
        for (String stream : nats().jetStreamManagement().getStreamNames()) {
            nats().jetStreamManagement().deleteStream(stream);
        }
        bare.close();
    }

    private Connection nats() throws IOException, InterruptedException {
        if (bare == null || bare.getStatus() != Connection.Status.CONNECTED) {
            bare = Nats.connect(Options.builder()
                    .server(server.url("nats"))
                    .noReconnect()
                    .connectionTimeout(PATIENCE)
                    .errorListener(new ErrorListener() {})
                    .build());
        }
        return bare;
    }

    private void createStream(String name) throws Exception {
        nats().jetStreamManagement()
                .addStream(
                        StreamConfiguration.builder().name(name).subjects(name).build());
    }

    private static String component(String kind, String fields) {
        return kind + ": {urls: ['" + server.url("nats") + "'], " + fields + "}";
    }

    @Nested
    class CoreIn extends BrokerInputContract {
        @Override
        MessagingServer broker() {
            return server;
        }

        @Override
        protected Source source() {
            return Source.BROADCAST;
        }

        @Override
        protected String input() {
            return component("nats", "subject: " + name);
        }

        @Override
        protected void feed(List<Sample> samples) throws Exception {
            for (Sample sample : samples) {
                nats().publish(name, sample.bytes());
                if (sample.padBytes() > 0) {
                    nats().flush(PATIENCE);
                }
            }
            nats().flush(PATIENCE);
        }

        @Test
        void aBurstThatOutrunsTheOutputWaitsInTheServer() throws Exception {
            sink.holds = n -> true;
            startReady(inputWith("prefetch_count: 10"), "");
            feed(Sample.range(0, 5000));
            sink.acceptAll();

            awaitWritten(0, 5000);
        }

        @Test
        void aRequestIsAnsweredOnceItIsWrittenAndItsHeadersBecomeMetadata() throws Exception {
            sink.holds = n -> true;
            startReady(input(), "");
            var answer = nats().requestWithTimeout(
                            name, new Headers().add("Colour", "red", "blue"), new Sample(0, 0).bytes(), PATIENCE);
            await("it is at the output", sink::isHolding);
            awaitSteady(answer::isDone);
            assertThat(answer).isNotDone();
            sink.acceptAll();

            assertThat(answer.get().getData()).asString(UTF_8).isEqualTo("+ACK");
            assertThat(sink.metadata.get(0))
                    .containsEntry("nats_subject", name)
                    .containsEntry("Colour", "red")
                    .containsKey("nats_reply_subject");
        }

        @Test
        void headersThatAreNotAsciiKeepTheirText() throws IOException {
            startReady(input(), "");
            String city = "Köln 100%+" + "ö".repeat(50_000);
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
                StringBuilder frames =
                        new StringBuilder("CONNECT {\"headers\":true,\"user\":\"%s\",\"pass\":\"%s\"}\r\n"
                                .formatted(MessagingServer.USER, MessagingServer.PASSWORD));
                for (Sample sample : Sample.range(0, 20)) {
                    String headers = "NATS/1.0\r\nCity: " + (sample.n() % 2 == 0 ? city : "50%25") + "\r\n\r\n";
                    int size = headers.getBytes(UTF_8).length;
                    frames.append("HPUB %s %d %d\r\n%s%s\r\n"
                            .formatted(name, size, size + sample.bytes().length, headers, sample.json()));
                }
                socket.getOutputStream().write(frames.toString().getBytes(UTF_8));
                awaitWritten(0, 20);
            }

            assertThat(sink.metadata.get(18))
                    .isEqualTo(Map.of("nats_subject", name, "nats_reply_subject", "", "City", city));
            assertThat(sink.metadata.get(19)).containsEntry("City", "50%25");
        }

        @Test
        void aForbiddenSubjectIsReported() {
            Pipeline pipeline = start("input: {" + component("nats", "subject: forbidden.a") + "}\noutput: {sink: {}}");

            await("it says why", () -> log().contains("Permissions Violation"));
            assertThat(pipeline.isReady()).isFalse();
        }

        @Test
        void anNkeyLogsInFromTextOrFromAFile(@TempDir Path directory) throws Exception {
            NKey key = NKey.createUser(null);
            String seed = new String(key.getSeed());
            Path file = Files.writeString(directory.resolve("seed.nk"), seed + "\r\n");
            try (MessagingServer other =
                    MessagingServer.nats("authorization {users: [{nkey: " + new String(key.getPublicKey()) + "}]}")) {
                for (String auth : List.of("nkey: " + seed, "nkey_file: '" + file + "'")) {
                    startReady(
                                    "nats: {urls: ['127.0.0.1:%d,127.0.0.1:%d'], subject: a, auth: {%s}}"
                                            .formatted(Ports.free(), other.port(), auth),
                                    "")
                            .close();
                }
            }
            assertThat(log()).doesNotContain(seed, "WARN");
        }
    }

    @Nested
    class JetStreamIn extends BrokerInputContract {
        @Test
        void aWindowIsNotCutShortByTheDefaultMaxAckPending() throws Exception {
            assertThatOneWindowTakes(1500, input());
        }

        @Override
        MessagingServer broker() {
            return server;
        }

        @Override
        protected Source source() {
            return Source.ACKNOWLEDGED;
        }

        @Override
        protected void create() throws Exception {
            createStream(name);
        }

        @Override
        protected String input() {
            return component("nats_jetstream", "subject: " + name + ", durable: d, ack_wait: 3s");
        }

        @Override
        protected void feed(List<Sample> samples) throws Exception {
            for (Sample sample : samples) {
                assertThat(nats().request(name, sample.bytes(), PATIENCE).getData())
                        .asString(UTF_8)
                        .doesNotContain("error");
            }
        }

        private ConsumerInfo consumer() throws Exception {
            return nats().jetStreamManagement().getConsumerInfo(name, "d");
        }

        @Test
        void aMessageThatWaitsLongerThanAckWaitIsNotDeliveredAgain() throws Exception {
            sink.holds = n -> true;
            startFed(Sample.range(0, 200), "");
            await("it has them all", () -> sink.isHolding() && consumer().getNumAckPending() == 200);

            patiently()
                    .during(Duration.ofSeconds(4))
                    .until(() -> consumer().getDelivered().getConsumerSequence() == 200);
            sink.acceptAll();

            await("none is pending", () -> consumer().getNumAckPending() == 0);
            assertThat(sink.written).hasSize(200);
            assertThat(sink.metadata.get(4))
                    .containsAllEntriesOf(Map.of(
                            "nats_subject",
                            name,
                            "nats_sequence_stream",
                            "5",
                            "nats_num_delivered",
                            "1",
                            "nats_consumer",
                            "d"));
        }

        @Test
        void whatACrashLeftUnacknowledgedComesBeforeAnythingNewer() throws Exception {
            create();
            feed(Sample.range(0, 50));
            nats().jetStreamManagement()
                    .addOrUpdateConsumer(
                            name,
                            ConsumerConfiguration.builder()
                                    .durable("d")
                                    .ackWait(1000)
                                    .build());
            var taken = nats().getConsumerContext(name, "d").fetchMessages(10);
            for (int i = 0; i < 10; i++) {
                assertThat(taken.nextMessage()).isNotNull();
            }

            startReady(input(), "pipeline: {ordering: partition}");

            awaitWritten(0, 50);
            assertThat(sink.written).containsExactlyElementsOf(Sample.numbers(0, 50));
        }

        @Test
        void whatAStopHandedBackIsReadWithoutWaitingForAckWait() throws Exception {
            String input = component("nats_jetstream", "subject: " + name + ", durable: d, ack_wait: 1h");
            create();
            feed(Sample.range(0, 3000));
            sink.holds = n -> true;
            Pipeline first = startReady(input, "pipeline: {ordering: partition}");
            await("the output is slow", sink::isHolding);
            first.requestStop();
            sink.acceptAll();
            assertThat(first.awaitEnd()).isEmpty();

            startReady(input, "pipeline: {ordering: partition}");

            awaitWritten(0, 3000);
            assertThat(sink.written).containsExactlyElementsOf(Sample.numbers(0, 3000));
        }

        @Test
        void thePushConsumerThatBenthosMadeIsReadAndASmallWindowFlushesTheBatch() throws Exception {
            create();
            nats().jetStreamManagement()
                    .addOrUpdateConsumer(
                            name,
                            ConsumerConfiguration.builder()
                                    .durable("d")
                                    .deliverSubject("pushed")
                                    .filterSubject(name)
                                    .maxAckPending(100)
                                    .flowControl(1000)
                                    .build());
            feed(Sample.range(0, 100, 60_000));
            feed(Sample.range(100, 300));

            start("input: {" + input() + "}\noutput: {sink: {batching: {count: 1000}}}");

            awaitWritten(0, 300);
        }

        @Test
        void aConsumerWithoutANameThatIsDeletedGoesOnWhereItWasAndIsRemovedAtTheEnd() throws Exception {
            Pipeline pipeline = startReady(
                    component("nats_jetstream", "stream: " + name + ", subject: " + name + ", create_stream: true"),
                    "");
            feed(Sample.range(0, 10));
            awaitWritten(0, 10);

            nats().jetStreamManagement()
                    .deleteConsumer(
                            name,
                            nats().jetStreamManagement().getConsumerNames(name).get(0));
            feed(Sample.range(10, 20));

            awaitWritten(0, 20);
            pipeline.close();
            assertThat(sink.written).hasSize(20);
            assertThat(nats().jetStreamManagement().getConsumerNames(name)).isEmpty();
        }
    }

    @Nested
    class CoreOut extends BrokerOutputContract {
        private final Queue<io.nats.client.Message> heard = new ConcurrentLinkedQueue<>();

        @Override
        MessagingServer broker() {
            return server;
        }

        @Override
        protected Destination destination() {
            return Destination.BROADCAST;
        }

        @Override
        protected void create() throws Exception {
            heard.clear();
            nats().createDispatcher(heard::add).subscribe(name);
            nats().flush(PATIENCE);
        }

        @Override
        protected String output() {
            return component("nats", "subject: " + name);
        }

        @Override
        protected Optional<String> outputThatRefusesBadSamples() {
            return Optional.of(component("nats", "subject: '" + nameUnlessBad("two words") + "'"));
        }

        @Override
        protected List<Integer> read() {
            return heard.stream()
                    .map(message -> Sample.numberIn(message.getData()))
                    .toList();
        }

        @Test
        void headersAndChosenMetadataAreSent() throws Exception {
            create();
            startOutput(
                    component(
                            "nats",
                            "subject: " + name
                                    + ", headers: {Key: '${! this.key }'}, metadata: {include_prefixes: [a]}"),
                    "processors: [mapping: 'meta = {\"a\": 1, \"b\": 2}']");
            send(Sample.range(1, 2));

            await("it has arrived", () -> !heard.isEmpty());
            assertThat(heard.element().getHeaders())
                    .isEqualTo(new Headers().add("Key", "k1").add("a", "1"));
        }

        @Test
        void aMessageThatTheServerDropsAsForbiddenIsNotAcknowledged() {
            startOutput("fallback: [" + component("nats", "subject: forbidden.a") + ", sink: {}]", "");
            send(Sample.range(0, 1));

            assertThat(sink.metadata.get(0).get("fallback_error")).asString().contains("Permissions Violation");
        }
    }

    @Nested
    class JetStreamOut extends BrokerOutputContract {
        @Override
        MessagingServer broker() {
            return server;
        }

        @Override
        protected Destination destination() {
            return Destination.SEQUENCE;
        }

        @Override
        protected void create() throws Exception {
            createStream(name);
        }

        @Override
        protected String output() {
            return component("nats_jetstream", "subject: " + name);
        }

        @Override
        protected Optional<String> outputThatRefusesBadSamples() {
            return Optional.of(component("nats_jetstream", "subject: '" + nameUnlessBad("unstored") + "'"));
        }

        @Override
        protected List<Integer> read() throws Exception {
            var streams = nats().jetStreamManagement();
            List<Integer> numbers = new ArrayList<>();
            for (long sequence = 1,
                            last = streams.getStreamInfo(name).getStreamState().getLastSequence();
                    sequence <= last;
                    sequence++) {
                numbers.add(Sample.numberIn(streams.getMessage(name, sequence).getData()));
            }
            return numbers;
        }

        @Test
        void theStreamsRefusalAndTheLackOfAStreamAreNamed() throws Exception {
            nats().jetStreamManagement()
                    .addStream(StreamConfiguration.builder()
                            .name(name)
                            .subjects(name)
                            .maximumMessageSize(10)
                            .build());
            startOutput("fallback: [" + outputThatRefusesBadSamples().orElseThrow() + ", sink: {}]", "");
            send(Sample.range(2, 4));

            assertThat(sink.metadata.get(2).get("fallback_error")).asString().contains("message size exceeds maximum");
            assertThat(sink.metadata.get(3).get("fallback_error"))
                    .asString()
                    .contains("no stream stores the subject unstored");
        }
    }
}
