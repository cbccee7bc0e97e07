package dev.weir.systemtests.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.harness.Ports;
import dev.weir.harness.TlsIdentity;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.api.Message;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SocketContractTest {
    private final int port = Ports.free();
    private final String address = Ports.LOOPBACK + ":" + port;
    private final InetAddress loopback = InetAddress.getLoopbackAddress();
    private final Queue<AutoCloseable> opened = new ConcurrentLinkedQueue<>();

    @TempDir
    Path directory;

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each = opened.poll(); each != null; each = opened.poll()) {
            each.close();
        }
    }

    private <T extends AutoCloseable> T closedLater(T resource) {
        opened.add(resource);
        return resource;
    }

    private static void write(List<Sample> samples, Socket socket) throws IOException {
        for (Sample sample : samples) {
            socket.getOutputStream().write((sample.json() + "\n").getBytes(UTF_8));
        }
    }

    @Nested
    class Client extends InputContract {
        private ServerSocket listener;

        @Override
        protected void create() throws IOException {
            listener = closedLater(new ServerSocket(port, 0, loopback));
        }

        @Override
        protected Source source() {
            return Source.STREAMED;
        }

        @Override
        protected String input() {
            return "socket: {network: tcp, address: '" + address + "', open_message_mapping: root = \"hi\"}";
        }

        @Override
        protected void feed(List<Sample> samples) throws IOException {
            try (Socket socket = listener.accept()) {
                assertThat(socket.getInputStream().readNBytes(2))
                        .asString(UTF_8)
                        .isEqualTo("hi");
                write(samples, socket);
            }
        }

        @Test
        void itSaysThatTheServerIsGoneAndConnectsAgain() throws Exception {
            Pipeline pipeline = startFed(Sample.range(0, 5), "");
            awaitWritten(0, 5);
            listener.close();
            await("it is not ready", () -> !pipeline.isReady());
            create();
            feed(Sample.range(5, 10));
            awaitWritten(0, 10);
        }
    }

    @Nested
    class Server extends InputContract {
        @Override
        protected Source source() {
            return Source.STREAMED;
        }

        @Override
        protected String input() {
            return "socket_server: {network: tcp, address: '" + address
                    + "', scanner: {lines: {max_buffer_size: 100KB}}}";
        }

        @Override
        protected void feed(List<Sample> samples) throws IOException {
            try (Socket socket = new Socket(loopback, port)) {
                write(samples, socket);
            }
        }

        @Test
        void aConnectionThatIsSilentOrSendsTooMuchHoldsUpNoOther() throws Exception {
            startFed(List.of(), "");
            closedLater(new Socket(loopback, port)).getOutputStream().write('{');
            feed(Sample.range(99, 100, 101_000));
            feed(Sample.range(0, 5));
            awaitWritten(0, 5);
            await("it says why", () -> log().contains("raise max_buffer_size"));
            assertThat(sink.written).hasSize(5);
        }
    }

    /** It writes to the input, so each kind of socket is tried from both of its ends. */
    abstract static class Out extends OutputContract {
        private Pipeline server;

        abstract String serverFields() throws Exception;

        @Override
        protected Destination destination() {
            return Destination.STREAM;
        }

        @Override
        protected void create() throws Exception {
            server = start("input: {socket_server: {" + serverFields()
                    + "}}\npipeline: {ordering: partition}\noutput: {sink: {}}");
            await("it listens", server::isReady);
        }

        @Override
        protected List<Integer> read() {
            return List.copyOf(sink.written);
        }

        @Test
        void itGoesOnWhenItsPeerIsBack() throws Exception {
            create();
            startOutput(output(), "");
            send(Sample.range(0, 1));
            await("it has arrived", () -> read().contains(0));
            server.close();
            create();
            int[] next = {1};
            await("it writes again", () -> {
                send(Sample.range(next[0], ++next[0]));
                return read().size() > 1;
            });
        }
    }

    @Nested
    class Unix extends Out {
        @Override
        String serverFields() {
            return "network: unix, address: '" + directory.resolve("s") + "'";
        }

        @Override
        protected String output() {
            return "socket: {" + serverFields() + "}";
        }
    }

    @Nested
    class Tls extends Out {
        private TlsIdentity identity;

        @Override
        String serverFields() throws Exception {
            identity = identity == null ? TlsIdentity.create(directory, "server") : identity;
            return "network: tls, address: '%s', tls: {cert_file: %s, key_file: %s}"
                    .formatted(address, identity.certificate(), identity.key());
        }

        @Override
        protected String output() {
            return "socket: {network: tcp, address: '%s', tls: {enabled: true, root_cas_file: %s}}"
                    .formatted(address, identity.certificate());
        }
    }

    @Nested
    class ClientCertificates extends ConnectorFixture {
        /** The clients are, by their numbers: one without a certificate, a stranger, and one that is trusted. */
        @ParameterizedTest
        @CsvSource({"no, 0 1 2", "request, 0 1 2", "require_any, 1 2", "verify_if_given, 0 2", "require_valid, 2"})
        void aSelfSignedListenerAdmitsOnlyThoseThatItShould(String clientAuth, String admitted) throws Exception {
            TlsIdentity trusted = TlsIdentity.create(Files.createDirectory(directory.resolve("trusted")), "client");
            // With the same name, or the client would not offer it.
            TlsIdentity stranger = TlsIdentity.create(Files.createDirectory(directory.resolve("stranger")), "client");
            Pipeline server = start(
                    "input: {socket_server: {network: tls, address: '%s', tls: {self_signed: true, client_auth: '%s', root_cas_file: %s}}}\noutput: {sink: {}}"
                            .formatted(address, clientAuth, trusted.certificate()));
            await("it listens", server::isReady);

            String certificate = "{cert_file: %s, key_file: %s}";
            List<String> offers = List.of(
                    "",
                    certificate.formatted(stranger.certificate(), stranger.key()),
                    certificate.formatted(trusted.certificate(), trusted.key()));
            for (int n = 0; n < offers.size(); n++) {
                int client = n;
                int refusals = refusals();
                try (ComponentTester tester = new ComponentTester()) {
                    // Whether a client hears of its refusal before it has written is a matter of timing.
                    Throwable failure = catchThrowable(() -> tester.output(
                                    "socket: {network: tcp, address: '%s', tls: {enabled: true, skip_cert_verify: true, client_certs: [%s]}}"
                                            .formatted(address, offers.get(client)))
                            .write(List.of(Message.of(new Sample(client, 0).json()))));
                    await(
                            "the server has decided on a client that got " + failure,
                            () -> admitted.contains("" + client)
                                    ? sink.written.contains(client)
                                    : refusals() > refusals);
                }
            }
            assertThat(sink.written).map(String::valueOf).containsExactly(admitted.split(" "));
        }

        private int refusals() {
            return log().split("A connection is closed", -1).length;
        }
    }

    @Nested
    class HalfClosed extends ConnectorFixture {
        @Test
        void aPeerThatSendsNothingAndSaysSoGetsEveryMessage() throws Exception {
            ServerSocket listener = closedLater(new ServerSocket(port, 0, loopback));
            listener.setSoTimeout(60_000);
            start(
                    "input: {generate: {count: 3, interval: 50ms, mapping: root = counter()}}\noutput: {socket: {network: tcp, address: '"
                            + address + "'}}");

            StringBuilder received = new StringBuilder();
            while (received.length() < "1\n2\n3\n".length()) {
                try (Socket socket = listener.accept()) {
                    socket.shutdownOutput();
                    received.append(new String(socket.getInputStream().readAllBytes(), UTF_8));
                }
            }

            assertThat(received).hasToString("1\n2\n3\n");
        }
    }

    @Nested
    class Datagrams extends ConnectorFixture {
        @Test
        void eachIsScannedByItself() throws Exception {
            Pipeline server =
                    start("input: {socket_server: {network: udp, address: '" + address + "'}}\noutput: {sink: {}}");
            await("it listens", server::isReady);
            start(
                    "input: {generate: {count: 3, interval: '', mapping: root.n = counter()}}\noutput: {socket: {network: udp, codec: append, address: '"
                            + address + "'}}");
            await("three have arrived", () -> sink.written.size() == 3);
            assertThat(sink.written).containsExactlyInAnyOrder(1, 2, 3);
        }
    }
}
