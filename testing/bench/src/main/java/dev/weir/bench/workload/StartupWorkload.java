package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.BrokerProcess;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** From starting the process, on an empty data directory, to the first acknowledged record. */
public final class StartupWorkload implements NodeWorkload {
    private static final RecordScript SCRIPT = new RecordScript(List.of(new TopicPartition("first", 0)), 100);

    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        broker.start();
        try (var writer = new ScriptWriter(broker.clients(), SCRIPT, Map.of())) {
            writer.write(1);
            List<Measurement> readings = List.of(
                    new Measurement("first acknowledgement, s", Stopwatch.secondsSince(startNanos)),
                    new Measurement("resident memory, MB", broker.residentBytes() / 1e6));
            try (var reader = new ScriptReader(broker.clients(), SCRIPT)) {
                reader.read(1);
            }
            return readings;
        }
    }

    /** Loading the client's classes takes as long as a quick broker does to start. */
    @Override
    public boolean needsRehearsal() {
        return true;
    }
}
