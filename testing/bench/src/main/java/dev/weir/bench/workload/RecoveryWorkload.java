package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.bench.report.Statistics;
import dev.weir.harness.BrokerProcess;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;

/**
 * From {@code kill -9} until every partition has acknowledged a write. The time depends on how much was written since
 * the last checkpoint, so the node is killed several times, each straight after more writes.
 */
public record RecoveryWorkload(int megabytes, int megabytesBetweenKills) implements NodeWorkload {
    private static final int RECORD_BYTES = 1000;
    private static final int RECORDS_PER_MEGABYTE = 1_000_000 / RECORD_BYTES;
    private static final int KILLS = 5;

    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        var script =
                new RecordScript(broker.clients().createTopic("log", BulkWorkload.PARTITIONS, Map.of()), RECORD_BYTES);
        long[] nanos = new long[KILLS];
        try (var writer = new ScriptWriter(broker.clients(), script, BulkWorkload.PRODUCER)) {
            writer.write((megabytes - KILLS * megabytesBetweenKills) * RECORDS_PER_MEGABYTE);
            QuietPeriod.untilQuiet(broker);
            for (int kill = 0; kill < KILLS; kill++) {
                writer.write(megabytesBetweenKills * RECORDS_PER_MEGABYTE);
                long killedAtNanos = System.nanoTime();
                broker.kill();
                broker.start();
                writer.write(BulkWorkload.PARTITIONS);
                nanos[kill] = System.nanoTime() - killedAtNanos;
            }
            try (var reader = new ScriptReader(broker.clients(), script)) {
                reader.read(writer.sent());
            }
        }
        return List.of(
                new Measurement(
                        "kill -9 to the next acknowledgement, median, s", Statistics.percentile(nanos, 50) / 1e9),
                new Measurement(
                        "kill -9 to the next acknowledgement, slowest, s", Statistics.percentile(nanos, 100) / 1e9));
    }
}
