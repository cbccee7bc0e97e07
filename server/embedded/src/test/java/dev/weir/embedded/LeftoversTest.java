package dev.weir.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** What a closed node or cluster leaves in the JVM and on the machine. */
class LeftoversTest {
    @Test
    void aNodeLeavesNoThreadFileOrPort() throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        List<String> addresses;
        Path data;
        try (var weir = Weir.builder().http("127.0.0.1:0").start()) {
            data = weir.dataDir();
            addresses =
                    List.of(weir.bootstrapServers(), URI.create(weir.httpUrl()).getAuthority());
            produce(weir.bootstrapServers());
            addresses.forEach(address -> assertThatCode(() -> connect(address)).doesNotThrowAnyException());
        }
        assertGone(before, data, addresses);
    }

    @Test
    void aClusterLeavesNoThreadFileOrPort() throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        String addresses;
        Path data;
        try (var cluster = WeirCluster.start()) {
            data = cluster.node(1).dataDir().getParent();
            addresses = cluster.bootstrapServers();
            produce(addresses);
            // Leaders that cannot reach a follower start threads of their own.
            cluster.stopNode(3);
            produce(addresses);
        }
        assertGone(before, data, List.of(addresses.split(",", -1)));
    }

    @Test
    void aStartThatFailsInAnyWayLeavesNoThreadFileOrPort() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        String http = LoopbackAddresses.next();
        AtomicReference<Path> data = new AtomicReference<>();
        Error failure = new NoClassDefFoundError("a library that the application left out");

        assertThatThrownBy(() -> Weir.builder().http(http).start(config -> {
                    data.set(config.dataDir());
                    throw failure;
                }))
                .isSameAs(failure);

        assertGone(before, data.get(), List.of(http));
    }

    private static void produce(String brokers) throws Exception {
        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", brokers), new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>("orders", "one")).get();
        }
    }

    private static void assertGone(Set<Thread> before, Path data, List<String> addresses) {
        assertThat(data).doesNotExist();
        addresses.forEach(address -> assertThatThrownBy(() -> connect(address)).isInstanceOf(ConnectException.class));
        await().atMost(Duration.ofSeconds(20))
                .pollInSameThread()
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .filteredOn(thread -> !before.contains(thread) && !isTheJdks(thread))
                        .map(Thread::getName)
                        .isEmpty());
    }

    private static boolean isTheJdks(Thread thread) {
        return thread.getName().matches("ForkJoinPool.commonPool.*|CompletableFutureDelayScheduler");
    }

    private static void connect(String address) throws IOException {
        int port = URI.create("tcp://" + address).getPort();
        new Socket(InetAddress.getLoopbackAddress(), port).close();
    }
}
