package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;

/** Apache Kafka as nodes that are both broker and controller, on a class path of its own. */
public final class ApacheKafka {

    /** A test's broker is gone before the optimising compiler would pay. The benchmark's gets every tier. */
    private static final String COMPILERS = "-XX:TieredStopAtLevel=" + Integer.getInteger("kafka.compilerTier", 4);

    /** What {@code kafka-server-start.sh} passes. */
    static final String[] JVM_OPTIONS = {
        "-Xms1g",
        "-Xmx1g",
        "-XX:+UseG1GC",
        "-XX:MaxGCPauseMillis=20",
        "-XX:InitiatingHeapOccupancyPercent=35",
        "-XX:+ExplicitGCInvokesConcurrent",
        "-XX:MaxInlineLevel=15"
    };

    private static final String PROPERTIES = """
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://%1$s:%2$d,CONTROLLER://%1$s:%3$d%6$s
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@%1$s:%3$d
            log.dirs=%4$s
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            share.coordinator.state.topic.replication.factor=1
            share.coordinator.state.topic.min.isr=1
            share.coordinator.state.topic.num.partitions=1
            group.initial.rebalance.delay.ms=0
            %5$s
            """;

    private static final String CLUSTER_PROPERTIES = """
            node.id=%1$d
            controller.quorum.voters=%2$s
            default.replication.factor=%3$d
            min.insync.replicas=%4$d
            """;

    private ApacheKafka() {}

    /**
     * Formats the storage of a node, and does not start it.
     *
     * @param properties more lines for {@code server.properties}
     */
    public static BrokerProcess prepare(Path directory, String... properties) throws IOException, InterruptedException {
        return prepareWithListener(directory, "", properties);
    }

    /** With one more listener, such as {@code SSL://127.0.0.1:9093}. */
    public static BrokerProcess prepareWithListener(Path directory, String listener, String... properties)
            throws IOException, InterruptedException {
        return format(directory, Uuid.randomUuid(), Ports.free(), listener, String.join("\n", properties));
    }

    /** Nodes that are all both broker and controller, and give each topic a replica on every one. */
    public static Brokers prepareCluster(Path directory, int size, String... properties)
            throws IOException, InterruptedException {
        return prepareCluster(directory, Collections.nCopies(size, ""), properties);
    }

    /** A node for each further listener, which may be empty. */
    public static Brokers prepareCluster(Path directory, List<String> listeners, String... properties)
            throws IOException, InterruptedException {
        int size = listeners.size();
        List<Integer> controllerPorts = Stream.generate(Ports::free).limit(size).toList();
        String voters = IntStream.range(0, size)
                .mapToObj(i -> (i + 1) + "@" + Ports.LOOPBACK + ":" + controllerPorts.get(i))
                .collect(Collectors.joining(","));
        Uuid clusterId = Uuid.randomUuid();
        List<BrokerProcess> nodes = new ArrayList<>();
        for (int id = 1; id <= size; id++) {
            String overrides =
                    CLUSTER_PROPERTIES.formatted(id, voters, size, size / 2 + 1) + String.join("\n", properties);
            nodes.add(format(
                    Files.createDirectories(directory.resolve("node" + id)),
                    clusterId,
                    controllerPorts.get(id - 1),
                    listeners.get(id - 1),
                    overrides));
        }
        return new BrokerGroup(nodes);
    }

    private static BrokerProcess format(
            Path directory, Uuid clusterId, int controllerPort, String listener, String overrides)
            throws IOException, InterruptedException {
        int port = Ports.free();
        String text = PROPERTIES.formatted(
                Ports.LOOPBACK,
                port,
                controllerPort,
                directory.resolve("data"),
                overrides,
                listener.isEmpty() ? "" : "," + listener);
        String file =
                Files.writeString(directory.resolve("server.properties"), text).toString();
        Program java = java("apache-kafka");
        java.with("-XX:TieredStopAtLevel=1", "kafka.tools.StorageTool", "format")
                .with("--cluster-id=" + clusterId, "--config", file)
                .run()
                .orThrow();
        return new BrokerProcess(
                java.with(JVM_OPTIONS).with(COMPILERS).with("kafka.Kafka", file), port, directory.resolve("kafka.log"));
    }

    /** One of Kafka's command-line tools, by its class below {@code org.apache.kafka.tools}. */
    public static Program tool(String name) {
        return java("kafka-tools").with("-XX:TieredStopAtLevel=1", "org.apache.kafka.tools." + name);
    }

    static Program java(String peer) {
        return Program.of(Checkout.java(), "-Dlog4j2.level=WARN", "-cp", Checkout.classPathOf(peer));
    }
}
