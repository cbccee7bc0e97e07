package dev.weir.bench.workload;

import dev.weir.harness.Checkout;
import dev.weir.harness.KafkaConnect;
import dev.weir.harness.Program;
import java.io.File;
import java.nio.file.Files;

/** The programs that {@link CopyWorkload} runs. All get the same batch size, with idempotence and without compression. */
public final class CopyPrograms {
    private static final String PIPELINE = """
            input:
              kafka_franz: {seed_brokers: ['%1$s'], topics: [%2$s], consumer_group: copy}
            pipeline: %4$s
            output:
              kafka_franz: {seed_brokers: ['%1$s'], topic: %3$s, key: '${! @kafka_key }', compression: none}
            http: {enabled: false}
            """;

    /** Connect's own defaults are 16 KiB batches, one request in flight and no idempotence. */
    private static final String TUNED_WORKER = """
            producer.batch.size=131072
            producer.linger.ms=1
            producer.enable.idempotence=true
            producer.max.in.flight.requests.per.connection=5
            """;

    private static final String MIRROR = """
            name=mirror
            connector.class=org.apache.kafka.connect.mirror.MirrorSourceConnector
            tasks.max=%d
            source.cluster.alias=source
            target.cluster.alias=target
            source.cluster.bootstrap.servers=%2$s
            target.cluster.bootstrap.servers=%2$s
            source.consumer.max.poll.records=2048
            topics=%3$s
            replication.factor=1
            emit.offset-syncs.enabled=false
            sync.topic.acls.enabled=false
            sync.topic.configs.enabled=false
            """;

    private CopyPrograms() {}

    public static CopyWorkload.Copier weir(Program launcher, String ordering) {
        return pipeline(launcher, "{ordering: " + ordering + "}");
    }

    public static CopyWorkload.Copier weirWaiting(Program launcher, int threads, int waitMillis) {
        return pipeline(
                launcher,
                "{ordering: key, threads: %d, processors: [sleep: {duration: %dms}]}".formatted(threads, waitMillis));
    }

    public static CopyWorkload.Copier mirrorMaker() {
        int tasks = Runtime.getRuntime().availableProcessors();
        return (brokers, directory) -> KafkaConnect.standalone(
                directory, brokers, TUNED_WORKER, MIRROR.formatted(tasks, brokers, CopyWorkload.FROM));
    }

    public static CopyWorkload.Copier parallelConsumer(int threads, int waitMillis) {
        return (brokers, directory) -> Program.of(Checkout.java(), "-cp")
                .with(Checkout.classPathOf("parallel-consumer")
                        + File.pathSeparator
                        + System.getProperty("java.class.path"))
                .with(ParallelConsumerCopy.class.getName(), brokers, "" + threads, "" + waitMillis);
    }

    private static CopyWorkload.Copier pipeline(Program launcher, String pipeline) {
        return (brokers, directory) -> {
            String config = PIPELINE.formatted(brokers, CopyWorkload.FROM, CopyWorkload.TO, pipeline);
            return launcher.with(
                    "run",
                    Files.writeString(directory.resolve("copy.yaml"), config).toString());
        };
    }
}
