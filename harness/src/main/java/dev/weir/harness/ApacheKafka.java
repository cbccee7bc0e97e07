package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.Uuid;

/** Apache Kafka as one node that is both broker and controller, on a class path of its own. */
public final class ApacheKafka {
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
            group.initial.rebalance.delay.ms=0
            %5$s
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
        int port = Ports.free();
        String text = PROPERTIES.formatted(
                Ports.LOOPBACK,
                port,
                Ports.free(),
                directory.resolve("data"),
                String.join("\n", properties),
                listener.isEmpty() ? "" : "," + listener);
        String file =
                Files.writeString(directory.resolve("server.properties"), text).toString();
        Program java = java("apache-kafka");
        java.with("-XX:TieredStopAtLevel=1", "kafka.tools.StorageTool", "format")
                .with("--cluster-id=" + Uuid.randomUuid(), "--config", file)
                .run()
                .orThrow();
        return new BrokerProcess(
                java.with(JVM_OPTIONS).with("kafka.Kafka", file), port, directory.resolve("kafka.log"));
    }

    /** One of Kafka's command-line tools, by its class below {@code org.apache.kafka.tools}. */
    public static Program tool(String name) {
        return java("kafka-tools").with("-XX:TieredStopAtLevel=1", "org.apache.kafka.tools." + name);
    }

    static Program java(String peer) {
        return Program.of(Checkout.java(), "-Dlog4j2.level=WARN", "-cp", Checkout.classPathOf(peer));
    }
}
