package dev.weir.bench.workload;

import static java.util.Objects.requireNonNull;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.Brokers;
import dev.weir.harness.Clients;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;

/**
 * As much as the brokers take from a {@link FloodClient}. Time, CPU and disk bytes run on until {@code sync} returns.
 *
 * @param expires whether nine partitions in ten keep only their newest records, and the tenth all
 */
public record FloodWorkload(FloodShape shape, Duration warmUp, Duration length, boolean expires) implements Workload {
    private static final Map<String, String> SHORT_LIVED = Map.of("retention.ms", "5000", "segment.ms", "3000");

    @Override
    public List<Measurement> run(Brokers brokers) throws IOException, InterruptedException, ExecutionException {
        brokers.start();
        return measure(brokers, Map.of());
    }

    /** On brokers that are running. The settings are those of the topic {@code kept}. */
    List<Measurement> measure(Brokers brokers, Map<String, String> settings)
            throws IOException, InterruptedException, ExecutionException {
        Clients clients = brokers.clients();
        int kept = expires ? Math.max(1, shape.partitions() / 10) : shape.partitions();
        List<TopicPartition> partitions = new ArrayList<>(clients.createTopic("kept", kept, settings));
        if (expires) {
            partitions.addAll(clients.createTopic("expiring", shape.partitions() - kept, SHORT_LIVED));
        }
        Path directory = brokers.nodes().get(0).directory();
        DiskWorkload.fillPageCache(directory);
        long batches = 0;
        // In parts, since a new cluster may still move its leaders.
        for (int part = 0; part < 4; part++) {
            try (FloodClient client = new FloodClient(shape, leadersOf(clients, partitions))) {
                batches += client.flood(warmUp.dividedBy(4));
            }
        }

        DiskWorkload.sync();

        try (FloodClient client = new FloodClient(shape, leadersOf(clients, partitions))) {
            MachineCounters before = MachineCounters.of(directory);
            long startNanos = System.nanoTime();
            long measured = client.flood(length);
            double sendingSeconds = (System.nanoTime() - startNanos) / 1e9;
            DiskWorkload.sync();
            double seconds = (System.nanoTime() - startNanos) / 1e9;
            MachineCounters after = MachineCounters.of(directory);
            check(clients, partitions, batches + measured);
            double bytes = (double) measured * client.batchBytes();
            return List.of(
                    new Measurement("while sending, MB/s", bytes / 1e6 / sendingSeconds),
                    new Measurement("until on disk, MB/s", bytes / 1e6 / seconds),
                    new Measurement("machine's CPU, s/GB", (after.cpuSeconds() - before.cpuSeconds()) / (bytes / 1e9)),
                    new Measurement(
                            "disk bytes a byte, on each node",
                            (after.diskBytes() - before.diskBytes())
                                    / bytes
                                    / brokers.nodes().size()));
        }
    }

    static List<PartitionInfo> leadersOf(Clients clients, List<TopicPartition> partitions) {
        try (var consumer = clients.consumer(Map.of())) {
            consumer.endOffsets(partitions);
            return partitions.stream()
                    .map(TopicPartition::topic)
                    .distinct()
                    .flatMap(topic -> consumer.partitionsFor(topic).stream())
                    .toList();
        }
    }

    /** Counts all partitions, and reads one. */
    private void check(Clients clients, List<TopicPartition> partitions, long batches) {
        try (var consumer = clients.consumer(Map.of())) {
            long records = consumer.endOffsets(partitions).values().stream()
                    .mapToLong(end -> end)
                    .sum();
            if (records < batches * shape.recordsPerBatch()) {
                throw new IllegalStateException(
                        batches + " batches were acknowledged, but there are only " + records + " records");
            }
        }
        read(clients, shape, partitions.get(0));
    }

    /** Reads a partition that a flood has written, checks each record, and returns their number. */
    static long read(Clients clients, FloodShape shape, TopicPartition partition) {
        List<byte[]> values = IntStream.range(0, shape.recordsPerBatch())
                .mapToObj(index -> FloodClient.valueOf(shape, index))
                .toList();
        // Closing waits for the fetch that finds nothing more, and is timed with the rest.
        try (var consumer = clients.consumer(Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 1))) {
            consumer.assign(List.of(partition));
            long end = requireNonNull(consumer.endOffsets(List.of(partition)).get(partition));
            for (long next = 0; next < end; ) {
                var records = consumer.poll(Duration.ofMinutes(1));
                if (records.isEmpty()) {
                    throw new IllegalStateException(partition + " ends at " + next);
                }
                for (var record : records) {
                    if (record.offset() != next
                            || !Arrays.equals(record.value(), values.get((int) (next++ % values.size())))) {
                        throw new IllegalStateException(partition + " has a wrong record at " + record.offset());
                    }
                }
            }
            return end;
        }
    }
}
