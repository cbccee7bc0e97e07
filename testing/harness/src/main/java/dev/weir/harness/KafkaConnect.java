package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Kafka Connect, with MirrorMaker 2 and the file connectors, on a class path of its own. */
public final class KafkaConnect {
    private static final String WORKER = """
            bootstrap.servers=%s
            listeners=http://%s:%d
            key.converter=org.apache.kafka.connect.converters.ByteArrayConverter
            value.converter=org.apache.kafka.connect.converters.ByteArrayConverter
            plugin.discovery=service_load
            %s
            """;

    private static final String[] FOR_THROUGHPUT = {"-Xms1g", "-Xmx2g", "-XX:+UseParallelGC"};

    private KafkaConnect() {}

    /** A standalone worker that writes to these brokers and runs one connector. Both texts are properties. It has the collector of {@code weir run}, so that the two compare fairly. */
    public static Program standalone(Path directory, String brokers, String worker, String connector)
            throws IOException {
        String offsets = "offset.storage.file.filename=" + directory.resolve("connect.offsets") + "\n";
        return run(
                        "cli.ConnectStandalone",
                        FOR_THROUGHPUT,
                        directory,
                        WORKER.formatted(brokers, Ports.LOOPBACK, Ports.free(), offsets + worker))
                .with(Files.writeString(directory.resolve("connector.properties"), connector)
                        .toString());
    }

    /** A worker that keeps its state in the brokers, and takes connectors through HTTP on this port. */
    public static Program distributed(Path directory, String brokers, int port, String worker) throws IOException {
        return run(
                "cli.ConnectDistributed",
                ApacheKafka.JVM_OPTIONS,
                directory,
                WORKER.formatted(brokers, Ports.LOOPBACK, port, worker));
    }

    public static Program mirrorMaker(Path directory, String properties) throws IOException {
        return run("mirror.MirrorMaker", ApacheKafka.JVM_OPTIONS, directory, properties);
    }

    private static Program run(String mainClass, String[] jvmOptions, Path directory, String properties)
            throws IOException {
        return ApacheKafka.java("kafka-connect")
                .with(jvmOptions)
                .with("org.apache.kafka.connect." + mainClass)
                .with(Files.writeString(directory.resolve("worker.properties"), properties)
                        .toString());
    }
}
