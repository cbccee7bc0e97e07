package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.bench.report.Statistics;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Brokers;
import dev.weir.harness.Checkout;
import dev.weir.harness.Clients;
import dev.weir.harness.HttpCalls;
import dev.weir.harness.Program;
import dev.weir.harness.RunningProgram;
import dev.weir.harness.S3Server;
import dev.weir.harness.ScratchDirectory;
import dev.weir.harness.WeirProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * Reads a topic that is only in the object store, and several times the size of the cache, against a plain download of
 * its objects. It then follows another topic's tail, without and with such a reader beside it.
 */
public record ColdRead(int records, Duration phase) implements Workload {
    private static final String TOPIC = "cold";
    private static final int PARTITIONS = 4;
    private static final int RECORD_BYTES = 1000;
    private static final int TAIL_RATE = 1000;
    /** During the second pass the compilers of the node and the consumer still take a third of the machine. */
    private static final int WARM_UP_PASSES = 5;

    private static final Duration PATIENCE = Duration.ofMinutes(5);

    @Override
    public List<Measurement> run(Brokers brokers) throws IOException, InterruptedException, ExecutionException {
        TieredNode tiered = (TieredNode) brokers;
        brokers.start();
        fill(brokers.clients());
        QuietPeriod.untilQuiet(brokers);
        DiskWorkload.sync();
        var stopwatch = new Stopwatch(brokers);
        readAll(brokers.clients(), records);
        double firstSeconds = stopwatch.seconds();
        for (int pass = 1; pass < WARM_UP_PASSES; pass++) {
            readAll(brokers.clients(), records);
        }
        download(tiered.s3(), key -> OutputStream.nullOutputStream());

        stopwatch = new Stopwatch(brokers);
        double megabytes = download(tiered.s3(), key -> OutputStream.nullOutputStream()) / 1e6;
        double discarding = megabytes / stopwatch.seconds();
        stopwatch = new Stopwatch(brokers);
        readAll(brokers.clients(), records);
        double cold = megabytes / stopwatch.seconds();
        double toFiles;
        try (var files = ScratchDirectory.under(tiered.directory())) {
            stopwatch = new Stopwatch(brokers);
            download(tiered.s3(), key -> Files.newOutputStream(files.path().resolve(key.replace('/', '-'))));
            toFiles = megabytes / stopwatch.seconds();
        }
        List<Measurement> readings = new ArrayList<>(List.of(
                new Measurement("cold read, MB/s", cold),
                new Measurement("first cold read, in new JVMs, MB/s", megabytes / firstSeconds),
                new Measurement("download to files, MB/s", toFiles),
                new Measurement("download that keeps nothing, MB/s", discarding)));
        readings.addAll(tailBeside(tiered));
        return readings;
    }

    private void fill(Clients clients) throws InterruptedException, ExecutionException {
        List<TopicPartition> partitions = clients.createTopic(
                TOPIC, PARTITIONS, Map.of("remote.storage.enable", "true", "local.retention.ms", "3000"));
        try (var writer = new ScriptWriter(clients, scriptOf(), Map.of(ProducerConfig.BATCH_SIZE_CONFIG, 128 * 1024));
                Admin admin = clients.admin()) {
            writer.write(records);
            Map<TopicPartition, OffsetSpec> asked =
                    partitions.stream().collect(Collectors.toMap(each -> each, each -> OffsetSpec.earliestLocal()));
            long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
            while (admin.listOffsets(asked).all().get().values().stream()
                            .mapToLong(found -> found.offset())
                            .sum()
                    < records) {
                if (System.nanoTime() - deadlineNanos > 0) {
                    throw new IllegalStateException("The records have not left the disk");
                }
                Thread.sleep(200);
            }
        }
    }

    private static RecordScript scriptOf() {
        return new RecordScript(
                IntStream.range(0, PARTITIONS)
                        .mapToObj(index -> new TopicPartition(TOPIC, index))
                        .toList(),
                RECORD_BYTES);
    }

    private static void readAll(Clients clients, int records) {
        try (var reader = new ScriptReader(clients, scriptOf())) {
            reader.read(records);
        }
    }

    /** One object after another, each with one request. Returns their size. */
    private static long download(S3Server server, Destination destination) throws IOException {
        long bytes = 0;
        byte[] buffer = new byte[1 << 20];
        try (S3Client s3 = server.client()) {
            for (S3Object object : s3.listObjectsV2Paginator(list -> list.bucket(TieredNode.BUCKET))
                    .contents()) {
                try (InputStream in = s3.getObject(
                                get -> get.bucket(TieredNode.BUCKET).key(object.key()));
                        OutputStream out = destination.open(object.key())) {
                    for (int count; (count = in.read(buffer)) >= 0; ) {
                        out.write(buffer, 0, count);
                        bytes += count;
                    }
                }
            }
        }
        return bytes;
    }

    /** The cold reader is a process of low priority, as is the S3 server, since both would be on other machines. */
    private List<Measurement> tailBeside(TieredNode tiered)
            throws IOException, InterruptedException, ExecutionException {
        try (var tail = new TailedTopic(tiered.clients(), 10, 1)) {
            tail.stream(phase, 4 * TAIL_RATE);
            QuietPeriod.untilQuiet(tiered);
            DiskWorkload.sync();
            double alone = Statistics.percentile(tail.stream(phase, TAIL_RATE), 99) / 1e6;
            Program reader = Program.of(
                            "nice", "-n", "19", Checkout.java(), "-cp", System.getProperty("java.class.path"))
                    .with(ColdRead.class.getName(), tiered.node().bootstrapServers(), Integer.toString(records));
            try (RunningProgram reading = reader.start(tiered.directory().resolve("reader.log"))) {
                tail.stream(phase, TAIL_RATE);
                double before = downloadedBy(tiered.node());
                double beside = Statistics.percentile(tail.stream(phase, TAIL_RATE), 99) / 1e6;
                double rate = (downloadedBy(tiered.node()) - before) / 1e3 / phase.toMillis();
                if (!reading.isAlive()) {
                    throw new IllegalStateException("The cold reader failed: " + reading.log());
                }
                return List.of(
                        new Measurement("tail p99 alone, ms", alone),
                        new Measurement("tail p99 beside a cold read, ms", beside),
                        new Measurement("that cold read, MB/s", rate));
            }
        }
    }

    private static double downloadedBy(BrokerProcess node) throws IOException, InterruptedException {
        String name = "weir_tier_downloaded_bytes_total ";
        try (Stream<String> lines = HttpCalls.lines(WeirProcess.httpUrl(node) + "/metrics")) {
            return lines.filter(line -> line.startsWith(name))
                    .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
                    .sum();
        }
    }

    private interface Destination {
        OutputStream open(String key) throws IOException;
    }

    /** Reads the topic again and again, until it is killed. */
    public static void main(String[] brokersAndRecords) {
        while (true) {
            readAll(new Clients(brokersAndRecords[0]), Integer.parseInt(brokersAndRecords[1]));
        }
    }
}
