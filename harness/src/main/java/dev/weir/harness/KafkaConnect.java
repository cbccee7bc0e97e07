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
            offset.storage.file.filename=%s
            %s
            """;

    private KafkaConnect() {}

    /** A standalone worker that writes to these brokers and runs one connector. Both texts are properties. */
    public static Program standalone(Path directory, String brokers, String worker, String connector)
            throws IOException {
        String properties =
                WORKER.formatted(brokers, Ports.LOOPBACK, Ports.free(), directory.resolve("connect.offsets"), worker);
        return ApacheKafka.java("kafka-connect")
                .with(ApacheKafka.JVM_OPTIONS)
                .with(
                        "org.apache.kafka.connect.cli.ConnectStandalone",
                        Files.writeString(directory.resolve("worker.properties"), properties)
                                .toString(),
                        Files.writeString(directory.resolve("connector.properties"), connector)
                                .toString());
    }
}
