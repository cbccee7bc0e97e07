package dev.weir.bench.workload;

import dev.weir.bench.bare.BareServer;
import dev.weir.bench.report.Measurement;
import dev.weir.harness.BrokerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/**
 * The writing half of {@link BulkWorkload}, which is all that a {@link BareServer} can answer. The broker must create topics of
 * {@link #PARTITIONS} when it is asked about them.
 *
 * @param bare whether it has only a file to show, and so cannot be read back
 */
public record BulkProduce(int records, boolean bare) implements NodeWorkload {
    public static final int PARTITIONS = BulkWorkload.PARTITIONS;
    private static final int RECORD_BYTES = 1000;

    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException {
        broker.start();
        RecordScript script = scriptOf("bulk");

        try (var writer = new ScriptWriter(broker.clients(), script, BulkWorkload.PRODUCER)) {
            writer.write(records / 2);
            SmallRequests.write(broker.clients(), scriptOf("warm-up"), records / 2);
            writer.write(records - records / 2);
            List<Measurement> readings = new BulkWorkload(RECORD_BYTES, records).measureWriting(broker, writer);
            check(broker, script, writer.sent());
            return readings;
        }
    }

    private void check(BrokerProcess broker, RecordScript script, int sent) throws IOException {
        if (bare) {
            long written = Files.size(broker.directory().resolve(BareServer.FILE));
            if (written < (long) (records / 2 + sent) * RECORD_BYTES) {
                throw new IllegalStateException("The bare server wrote only " + written + " bytes");
            }
        } else {
            try (var reader = new ScriptReader(broker.clients(), script)) {
                reader.read(sent);
            }
        }
    }

    private static RecordScript scriptOf(String topic) {
        return new RecordScript(
                IntStream.range(0, PARTITIONS)
                        .mapToObj(index -> new TopicPartition(topic, index))
                        .toList(),
                RECORD_BYTES);
    }
}
