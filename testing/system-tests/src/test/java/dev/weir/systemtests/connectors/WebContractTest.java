package dev.weir.systemtests.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.connectors.tls.TlsBlock;
import dev.weir.harness.Ports;
import dev.weir.harness.TlsIdentity;
import dev.weir.pipeline.Pipeline;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.server.WebSocketUpgradeHandler;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The {@code websocket} components and the {@code http_client} input, against Jetty. */
public class WebContractTest {
    private static final String PASSWORD = "s3cret-of-the-user";
    private static final String LOGIN =
            "Basic " + Base64.getEncoder().encodeToString(("ann:" + PASSWORD).getBytes(UTF_8));

    private final int port = Ports.free();
    private final String address = Ports.LOOPBACK + ":" + port;
    private final Server server = new Server();
    private final ServerConnector connector = new ServerConnector(server, 1, 1);

    private interface Page {
        void write(Request request, Response response, OutputStream body) throws Exception;
    }

    @AfterEach
    void stopServer() throws Exception {
        server.stop();
    }

    private void listen(Handler handler) throws Exception {
        connector.setHost(Ports.LOOPBACK);
        connector.setPort(port);
        server.setConnectors(new ServerConnector[] {connector});
        server.setHandler(handler);
        server.start();
    }

    private void serve(Page page) throws Exception {
        listen(new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, org.eclipse.jetty.util.Callback done)
                    throws Exception {
                try (OutputStream body = Content.Sink.asOutputStream(response)) {
                    page.write(request, response, body);
                }
                done.succeeded();
                return true;
            }
        });
    }

    private void serveSockets(Peer peer) throws Exception {
        listen(WebSocketUpgradeHandler.from(server, container -> {
            container.setMaxBinaryMessageSize(1 << 20);
            container.addMapping("/", (request, response, done) -> {
                if (LOGIN.equals(request.getHeaders().get("Authorization"))) {
                    return peer;
                }
                Response.writeError(request, response, done, 401);
                return null;
            });
        }));
    }

    private String socket(String password, String more) {
        return "websocket: {url: 'ws://%s/', basic_auth: {enabled: true, username: ann, password: %s}%s}"
                .formatted(address, password, more);
    }

    /** Public, because Jetty calls it by reflection. */
    public static final class Peer implements Session.Listener.AutoDemanding {
        final BlockingQueue<Session> greeted = new LinkedBlockingQueue<>();
        final List<Integer> received = new CopyOnWriteArrayList<>();
        volatile CountDownLatch reads = new CountDownLatch(0);
        private volatile Session session;

        @Override
        public void onWebSocketOpen(Session opened) {
            session = opened;
        }

        @Override
        public void onWebSocketText(String text) {
            greeted.add(session);
        }

        @Override
        public void onWebSocketBinary(ByteBuffer payload, Callback done) {
            try {
                reads.await();
                received.add(Sample.numberIn(UTF_8.decode(payload).toString()));
                done.succeed();
            } catch (InterruptedException e) {
                done.fail(e);
            }
        }
    }

    @Nested
    class SocketIn extends InputContract {
        private final Peer peer = new Peer();

        @Override
        protected void create() throws Exception {
            serveSockets(peer);
        }

        @Override
        protected Source source() {
            return Source.STREAMED;
        }

        @Override
        protected String input() {
            return socket(PASSWORD, ", open_message: hello, open_message_type: text");
        }

        @Override
        protected Optional<String> inputWithWrongSecret() {
            return Optional.of(socket(WRONG_SECRET, ""));
        }

        @Test
        void aHeaderThatCannotBeSentIsNamedAndNotQuoted() {
            for (String header : List.of("X-Token", "Sec-WebSocket-Protocol")) {
                assertThatThrownBy(() -> start(
                                "input: {" + socket(PASSWORD, ", headers: {" + header + ": \"hush-hush\\n\"}") + "}"))
                        .hasMessageContaining("the header '" + header + "'")
                        .hasMessageNotContaining("hush");
            }
        }

        @Test
        void aHeaderOffersSubprotocols() throws Exception {
            create();
            start("input: {"
                    + socket(
                            PASSWORD,
                            ", open_message: hi, open_message_type: text, headers: {Sec-WebSocket-Protocol: 'one, two'}")
                    + "}\noutput: {sink: {}}");
            await("it has connected", () -> !peer.greeted.isEmpty());
            assertThat(peer.greeted.take().getUpgradeRequest().getSubProtocols())
                    .containsExactly("one", "two");
        }

        @Override
        protected void feed(List<Sample> samples) throws Exception {
            Session session = peer.greeted.take();
            for (Sample sample : samples) {
                Callback.Completable.with(sent -> session.sendText(sample.json(), sent))
                        .get();
            }
        }

        @Test
        void itSaysThatTheServerIsGoneAndConnectsAgain() throws Exception {
            Pipeline pipeline = startFed(Sample.range(0, 5), "");
            awaitWritten(0, 5);
            server.stop();
            await("it is not ready", () -> !pipeline.isReady());
            peer.greeted.clear();
            create();
            feed(Sample.range(5, 10));
            awaitWritten(0, 10);
        }
    }

    @Nested
    class SocketOut extends OutputContract {
        private final Peer peer = new Peer();

        @Override
        protected void create() throws Exception {
            serveSockets(peer);
        }

        @Override
        protected Destination destination() {
            return Destination.SEQUENCE;
        }

        @Override
        protected String output() {
            return socket(PASSWORD, "");
        }

        @Override
        protected Optional<String> outputWithWrongSecret() {
            return Optional.of(socket(WRONG_SECRET, ""));
        }

        @Override
        protected List<Integer> read() {
            return peer.received;
        }

        @Test
        void whatTheServerHasNotReadIsSentAgainWhenItIsBack() throws Exception {
            create();
            Pipeline pipeline = startOutput(output(), "");
            send(Sample.range(0, 1));
            peer.reads = new CountDownLatch(1);
            source.offer(Sample.range(1, 5));
            await("it has them", () -> pipeline.count("input_received") == 5);
            awaitSteady(source.acknowledged::size);
            assertThat(source.acknowledged).containsExactly(0);

            connector.getConnectedEndPoints().forEach(connection -> connection.close());
            peer.reads.countDown();

            await("all are acknowledged", () -> source.acknowledged.size() == 5);
            assertThat(read()).containsAll(Sample.numbers(0, 5));
        }
    }

    @Nested
    class Pages extends InputContract {
        private final List<Sample> all = new CopyOnWriteArrayList<>();

        @Override
        protected void create() throws Exception {
            serve((request, response, body) -> {
                int next = Integer.parseInt(Request.getParameters(request).getValue("after")) + 1;
                if (!LOGIN.equals(request.getHeaders().get("Authorization"))
                        || !request.getMethod().equals("GET")
                        || request.getLength() > 0) {
                    response.setStatus(401);
                    body.write(request.getHeaders().get("Authorization").getBytes(UTF_8));
                } else if (next < all.size()) {
                    body.write(all.get(next).bytes());
                }
            });
        }

        @Override
        protected Source source() {
            return Source.STREAMED;
        }

        @Override
        protected String input() {
            return "http_client: {url: 'http://%s/?after=${! this.n.catch(-1) }', retries: 0, basic_auth: {enabled: true, username: ann, password: %s}}"
                    .formatted(address, PASSWORD);
        }

        @Override
        protected Optional<String> inputWithWrongSecret() {
            return Optional.of(input().replace(PASSWORD, WRONG_SECRET));
        }

        @Override
        protected void feed(List<Sample> samples) {
            all.addAll(samples);
        }

        @Test
        void afterAnOutageItAsksForThePageThatItLacks() throws Exception {
            Pipeline pipeline = startFed(Sample.range(0, 5), "");
            awaitWritten(0, 5);
            server.stop();
            await("it is not ready", () -> !pipeline.isReady());
            feed(Sample.range(5, 10));
            server.start();
            awaitWritten(0, 10);
            assertThat(sink.written).hasSize(10);
            assertThat(sink.metadata.get(9)).isEqualTo(Map.of("http_status_code", 200L));
        }
    }

    @Nested
    class Streams extends InputContract {
        private final BlockingQueue<Sample> waiting = new LinkedBlockingQueue<>();

        @Override
        protected void create() throws Exception {
            server.setStopTimeout(0);
            serve((request, response, body) -> {
                body.write('\n');
                while (server.isRunning()) {
                    Sample sample = waiting.poll(50, TimeUnit.MILLISECONDS);
                    if (sample != null) {
                        body.write((sample.json() + "\n").getBytes(UTF_8));
                    }
                }
            });
        }

        @Override
        protected Source source() {
            return Source.STREAMED;
        }

        @Override
        protected String input() {
            return "http_client: {url: 'http://" + address + "/', stream: {enabled: true}}";
        }

        @Override
        protected void feed(List<Sample> samples) {
            waiting.addAll(samples);
        }
    }

    @Nested
    class Logins extends ConnectorFixture {
        @Test
        void aTokenIsFetchedOnceAndSentWithEachRequest() throws Exception {
            AtomicInteger grants = new AtomicInteger();
            serve((request, response, body) -> {
                String login = request.getHeaders().get("Authorization");
                if (request.getHttpURI().getPath().equals("/token") && LOGIN.equals(login)) {
                    body.write(("{\"access_token\":\"t" + grants.incrementAndGet() + "\",\"expires_in\":3600}")
                            .getBytes(UTF_8));
                } else if ("Bearer t1".equals(login)) {
                    Content.Source.asInputStream(request).transferTo(body);
                } else {
                    response.setStatus(401);
                }
            });
            Pipeline pipeline = start("""
                    input: {generate: {count: 3, interval: '', mapping: root.n = counter()}}
                    pipeline:
                      processors:
                        - http:
                            url: http://%1$s/
                            oauth2: {enabled: true, client_key: ann, client_secret: %2$s, token_url: 'http://%1$s/token'}
                    output: {sink: {}}""".formatted(address, PASSWORD));

            assertThat(pipeline.awaitEnd()).isEmpty();
            assertThat(sink.written).containsExactlyInAnyOrder(1, 2, 3);
            assertThat(grants).hasValue(1);
        }

        @Test
        void aServersCertificateIsCheckedUnlessThatIsSkipped(@TempDir Path directory) throws Exception {
            TlsIdentity identity = TlsIdentity.create(directory, "server");
            var tls = new SslContextFactory.Server();
            tls.setSslContext(TlsBlock.serverContext(identity.certificate(), identity.key()));
            connector.addFirstConnectionFactory(new org.eclipse.jetty.server.SslConnectionFactory(tls, "HTTP/1.1"));
            serve((request, response, body) -> body.write(new Sample(7, 0).bytes()));
            String yaml = "input: {http_client: {url: 'https://" + address
                    + "/', retries: 0, tls: {enabled: true, %s}, stream: {enabled: true, reconnect: false}}}\noutput: {sink: {}}";

            start(yaml.formatted("skip_cert_verify: false"));
            await("it refuses the server", () -> log().contains("certification path"));
            assertThat(sink.written).isEmpty();
            assertThat(start(yaml.formatted("skip_cert_verify: true")).awaitEnd())
                    .isEmpty();
            assertThat(start(yaml.formatted("root_cas_file: " + identity.certificate()))
                            .awaitEnd())
                    .isEmpty();
            assertThat(sink.written).containsExactly(7, 7);
        }
    }
}
