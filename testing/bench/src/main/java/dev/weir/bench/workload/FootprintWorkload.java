package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.JvmGauges;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;

/** The memory of a node whose partitions have each had a record written and read, and that has no client left. */
public record FootprintWorkload(int partitions) implements NodeWorkload {
    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        var gauges = new JvmGauges(broker);
        fillAndRead(broker, "warm-up", ManyPartitions.WARM_UP_PARTITIONS);
        try (Admin admin = broker.clients().admin()) {
            admin.deleteTopics(List.of("warm-up")).all().get();
        }
        long emptyHeapBytes = gauges.liveHeapBytes();

        for (int left = partitions; left > 0; left -= ManyPartitions.MOST_IN_A_TOPIC) {
            fillAndRead(broker, "many-" + left, Math.min(left, ManyPartitions.MOST_IN_A_TOPIC));
        }
        QuietPeriod.untilQuiet(broker);
        // Read first, since a forced collection gives back memory that a node in use would keep.
        long residentBytes = broker.residentBytes();
        long heapBytes = gauges.liveHeapBytes();
        return List.of(
                new Measurement("resident memory, MB", residentBytes / 1e6),
                new Measurement("live heap, MB", heapBytes / 1e6),
                new Measurement(
                        "live heap added by a partition, bytes", (double) (heapBytes - emptyHeapBytes) / partitions));
    }

    private static void fillAndRead(BrokerProcess broker, String topic, int count)
            throws ExecutionException, InterruptedException {
        RecordScript script = ManyPartitions.createAndFill(broker.clients(), topic, count, 1);
        try (var reader = new ScriptReader(broker.clients(), script)) {
            reader.read(count);
        }
    }
}
