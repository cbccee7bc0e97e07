package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.BrokerProcess;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;

/** Fills many partitions and reads them back, then does the reading again after {@code kill -9}. */
public record CapacityWorkload(int partitions) implements NodeWorkload {
    private static final int RECORDS_EACH = 20;

    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        var stopwatch = new Stopwatch(broker);
        RecordScript script = ManyPartitions.createAndFill(broker.clients(), "many", partitions, RECORDS_EACH);
        readBack(broker, script);
        var filling = new Measurement("create, write and read " + partitions + " partitions, s", stopwatch.seconds());
        var memory = new Measurement("resident memory, MB", broker.residentBytes() / 1e6);

        broker.kill();
        long killedAtNanos = System.nanoTime();
        broker.start();
        readBack(broker, script);
        return List.of(
                filling, memory, new Measurement("restart and read again, s", Stopwatch.secondsSince(killedAtNanos)));
    }

    private void readBack(BrokerProcess broker, RecordScript script) {
        try (var reader = new ScriptReader(broker.clients(), script)) {
            reader.read(partitions * RECORDS_EACH);
        }
    }
}
