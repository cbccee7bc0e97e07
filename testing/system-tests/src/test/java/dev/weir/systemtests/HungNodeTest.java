package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.admin.ClusterSession;
import dev.weir.channel.ChannelCall;
import dev.weir.channel.ChannelClient;
import dev.weir.embedded.Weir;
import dev.weir.harness.Clients;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A node that hangs still takes connections and keeps those that it has, but says nothing. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HungNodeTest {
    private final ExecutorService relays = Executors.newCachedThreadPool();
    private Weir weir;
    private volatile boolean hangs;

    @BeforeAll
    void start() throws Exception {
        weir = Weir.builder().set("shards", "1").start();
    }

    @AfterAll
    void stop() {
        weir.close();
        relays.shutdownNow();
    }

    private static ServerSocket listen() throws IOException {
        return new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    }

    @Test
    void theChannelPassesOverANodeThatHangsOnAnOpenConnection() throws Exception {
        try (ServerSocket front = listen();
                var channel = new ChannelClient(Map.of("bootstrap.servers", "127.0.0.1:" + front.getLocalPort()))) {
            var unused = relays.submit(() -> relayOne(front));
            assertThat(channel.askAnyNode(
                            ChannelCall.CLUSTER_STATUS, new ChannelCall.NoFields(), Duration.ofSeconds(30)))
                    .isPresent();

            hangs = true;

            assertThat(channel.askAnyNode(
                            ChannelCall.CLUSTER_STATUS, new ChannelCall.NoFields(), Duration.ofSeconds(20)))
                    .isPresent();
        }
    }

    @Test
    void aCommandPassesOverHungNodesAmongItsBrokers() throws Exception {
        try (ServerSocket hung = listen()) {
            String brokers = ("127.0.0.1:" + hung.getLocalPort() + ",") + weir.bootstrapServers();
            var cli = new CliFixture(brokers, "", false);
            new Clients(weir.bootstrapServers()).createTopic("t", 1, Map.of());

            assertThat(ClusterSession.withoutHungBrokers(Map.of("bootstrap.servers", brokers)))
                    .containsEntry("bootstrap.servers", weir.bootstrapServers());
            cli.piping("a\n").out("topic produce t --timeout 20");
            assertThat(cli.out("topic consume t --until-end --timeout 20")).isEqualTo("a\n");
        }
    }

    private boolean relayOne(ServerSocket front) throws IOException {
        int port = Integer.parseInt(weir.bootstrapServers().replaceFirst(".*:", ""));
        try (Socket client = front.accept();
                Socket node = new Socket(front.getInetAddress(), port)) {
            var unused = relays.submit(() -> node.getInputStream().transferTo(client.getOutputStream()));
            byte[] bytes = new byte[4096];
            for (int read; (read = client.getInputStream().read(bytes)) >= 0; ) {
                node.getOutputStream().write(bytes, 0, hangs ? 0 : read);
            }
            return true;
        }
    }
}
