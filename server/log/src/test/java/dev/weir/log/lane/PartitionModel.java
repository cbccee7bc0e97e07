package dev.weir.log.lane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.partition.PartitionLog;
import dev.weir.log.sim.Batches.Stored;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** What clients were told of one partition, and so what it must hold whatever happens. */
final class PartitionModel {
    /** Acknowledged and not known to be lost, by offset. */
    private final NavigableMap<Long, Stored> acknowledged = new TreeMap<>();

    private final Set<String> sent = new HashSet<>();
    private long syncedEnd;
    private long acknowledgedStart;
    private long highestStartAsked;

    void sent(List<SimpleRecord> records) {
        records.forEach(
                record -> sent.add(UTF_8.decode(record.value().duplicate()).toString()));
    }

    /** A refusal is definite: these must never be read. */
    void refused(List<SimpleRecord> records) {
        records.forEach(
                record -> sent.remove(UTF_8.decode(record.value().duplicate()).toString()));
    }

    void acknowledged(long baseOffset, List<SimpleRecord> records, boolean synced) {
        long offset = baseOffset;
        for (SimpleRecord record : records) {
            Stored stored = new Stored(
                    offset,
                    record.timestamp(),
                    UTF_8.decode(record.value().duplicate()).toString());
            assertThat(acknowledged.put(offset++, stored))
                    .as("an earlier record at this offset")
                    .isIn(null, stored);
        }
        syncedEnd = synced ? Math.max(syncedEnd, offset) : syncedEnd;
    }

    void deleteAsked(long offset) {
        highestStartAsked = Math.max(highestStartAsked, offset);
    }

    void deleteAcknowledged(long offset) {
        acknowledgedStart = Math.max(acknowledgedStart, offset);
    }

    /** Power loss may take the records of a caching topic, but only from the end. */
    void lostPower(PartitionLog recovered) {
        assertThat(recovered.endOffset()).as("the end, after power loss").isGreaterThanOrEqualTo(syncedEnd);
        acknowledged.tailMap(recovered.endOffset()).clear();
    }

    void check(PartitionLog partition, List<Stored> read) {
        assertThat(partition.startOffset()).as("the start").isBetween(acknowledgedStart, highestStartAsked);
        assertThat(read.stream().map(Stored::offset).toList())
                .isEqualTo(LongStream.range(partition.startOffset(), partition.endOffset())
                        .boxed()
                        .toList());
        Set<Stored> distinct = new HashSet<>(read);
        assertThat(distinct.containsAll(
                        acknowledged.tailMap(partition.startOffset()).values()))
                .as("every acknowledged record that was not deleted is read")
                .isTrue();
        Set<String> values = read.stream().map(Stored::value).collect(Collectors.toSet());
        assertThat(values).as("distinct values").hasSameSizeAs(read);
        assertThat(sent.containsAll(values))
                .as("every record read was sent, and not refused")
                .isTrue();
    }
}
