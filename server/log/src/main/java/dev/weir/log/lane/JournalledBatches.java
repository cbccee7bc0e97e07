package dev.weir.log.lane;

import dev.weir.log.PartitionId;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.disk.Checksums;
import dev.weir.log.journal.JournalEntry;
import dev.weir.log.journal.JournalSalvage;
import dev.weir.log.partition.PartitionRepair;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which sound entries of a damaged journal hold which batches, so that a batch in a segment file can be placed in it. */
final class JournalledBatches implements JournalSalvage.Visitor {
    static final long NOT_THERE = -1;

    private final Map<PartitionId, List<Appended>> byPartition = new HashMap<>();

    @Override
    public void entry(JournalEntry entry) {
        ByteBuffer in = entry.payload().duplicate();
        if (EntryInspector.isAppend(in.get(0))) {
            LaneCommand.Append append = LaneCommand.Append.read(in.position(LaneCommand.PREFIX_BYTES));
            byPartition
                    .computeIfAbsent(append.partition(), unused -> new ArrayList<>())
                    .add(new Appended(entry.index().value(), fingerprintOf(new BatchHeader(in, in.position()))));
        }
    }

    @Override
    public void lost(@Nullable ByteBuffer damagedPayload) {}

    /** Of what storing a batch leaves as it was. */
    private static long fingerprintOf(BatchHeader batch) {
        ByteBuffer records = batch.records();
        return (long) Checksums.of(records, 0, records.limit()) << 32
                | Integer.toUnsignedLong(Objects.hash(batch.producerId(), batch.baseSequence(), batch.baseTimestamp()));
    }

    Search from(PartitionId partition, long index) {
        return new Search(byPartition.getOrDefault(partition, List.of()).stream()
                .filter(appended -> appended.index() >= index)
                .toList());
    }

    /** Looks for where a partition's files meet its entries from some index on. */
    static final class Search implements PartitionRepair.NextBatchSource {
        private final List<Appended> rest;
        private final Map<Long, Long> firstIndexes = new HashMap<>();
        long foundIndex = NOT_THERE;

        private Search(List<Appended> rest) {
            this.rest = rest;
            rest.forEach(appended -> firstIndexes.putIfAbsent(appended.fingerprint(), appended.index()));
        }

        /** Files without a gap must meet the next entry, and a batch that is like a later one is only its twin. */
        @Override
        public boolean isAt(BatchHeader stored, boolean afterGap) {
            Long index = firstIndexes.get(fingerprintOf(stored));
            if (index != null && (afterGap || index == rest.get(0).index())) {
                foundIndex = index;
            }
            return foundIndex != NOT_THERE;
        }
    }

    private record Appended(long index, long fingerprint) {}
}
