package dev.weir.cluster.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.log.LaneId;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class StorageReportTest {
    private static StorageReport received(Consumer<FieldWriter> fields) {
        FieldWriter out = FieldWriter.value((byte) 0);
        fields.accept(out);
        return StorageReport.readFrom(FieldReader.value("report", out.toBytes(), (byte) 0));
    }

    @Test
    void aPeerLearnsWhatEachOpenReplicaHolds() {
        var budget = new StateBudget(5000, (lane, key, value) -> null);
        StateBudget.Account kept = budget.openAccountOf(new LaneId(1));
        StateBudget.Account dropped = budget.openAccountOf(new LaneId(2));
        kept.add(StateKind.PRODUCERS, 700);
        kept.add(StateKind.SEGMENTS, 800);
        dropped.add(StateKind.SEGMENTS, 800);
        dropped.close();

        var sent = new StorageReport(StorageReport.FORMAT_VERSION, false, Map.of(), MemoryReport.of(budget));

        assertThat(received(sent::writeTo).memory())
                .isEqualTo(new MemoryReport(5000, 1500, Map.of(new LaneId(1), 1500L)));
    }

    @Test
    void theReportOfAnEarlierNodeEndsBeforeItsMemory() {
        StorageReport report =
                received(out -> out.int32(3).int8((byte) 0).list(List.<Integer>of(), FieldWriter::int32));

        assertThat(report).isEqualTo(new StorageReport(3, false, Map.of(), MemoryReport.UNKNOWN));
    }
}
