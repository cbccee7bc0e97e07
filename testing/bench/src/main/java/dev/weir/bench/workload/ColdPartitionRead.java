package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.Program;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.TopicPartition;

/** One consumer reads one partition of a hundred that a flood has written, with none of it in the page cache. */
public record ColdPartitionRead(int recordsPerBatch, Duration filling) implements NodeWorkload {
    private static final int PARTITIONS = 100;
    private static final int READ_PARTITIONS = 10;
    private static final int WARM_UP_PASSES = 4;

    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        Clients clients = broker.clients();
        var shape = new FloodShape(PARTITIONS, 16, recordsPerBatch, 1000, recordsPerBatch > 100 ? 1 : 4);
        List<TopicPartition> partitions = clients.createTopic("flood", PARTITIONS, Map.of());
        try (FloodClient client = new FloodClient(shape, FloodWorkload.leadersOf(clients, partitions))) {
            client.flood(filling);
        }
        // The consumer's own compiler would otherwise take one of the cores.
        for (int pass = 0; pass < WARM_UP_PASSES; pass++) {
            partitions.forEach(partition -> FloodWorkload.read(clients, shape, partition));
        }
        QuietPeriod.untilQuiet(broker);
        long records = 0;
        long nanos = 0;
        for (TopicPartition partition : partitions.subList(0, READ_PARTITIONS)) {
            Program.of(
                            "find",
                            broker.directory().toString(),
                            "-type",
                            "f",
                            "-size",
                            "+16k",
                            "-exec",
                            "sh",
                            "-c",
                            "for f; do dd if=\"$f\" iflag=nocache count=0 status=none; done; true",
                            "sh",
                            "{}",
                            "+")
                    .run()
                    .orThrow();
            long startNanos = System.nanoTime();
            records += FloodWorkload.read(clients, shape, partition);
            nanos += System.nanoTime() - startNanos;
        }
        return List.of(new Measurement("consume, MB/s", records * shape.recordBytes() / 1e6 / (nanos / 1e9)));
    }
}
