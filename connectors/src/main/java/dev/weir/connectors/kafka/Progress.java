package dev.weir.connectors.kafka;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/** How far one partition has been read, and what its previous owner had already got acknowledged beyond that. */
final class Progress {
    private final ArrayDeque<AckRanges.Range> inherited = new ArrayDeque<>();
    private long nextOffset = -1;

    Progress(@Nullable OffsetAndMetadata committed) {
        if (committed != null) {
            nextOffset = committed.offset();
            inherited.addAll(AckRanges.decode(nextOffset, committed.metadata()));
        }
    }

    /** Notes that a record has been read, and says whether it is still to be delivered. */
    boolean read(long offset) {
        if (offset < nextOffset) {
            // The log was cut or made anew, so these offsets now name other records.
            inherited.clear();
        }
        advanceTo(offset);
        nextOffset = offset + 1;
        return inherited.isEmpty() || offset < inherited.element().from();
    }

    /** Moves past what holds no record to deliver, such as transaction markers. */
    void advanceTo(long offset) {
        nextOffset = offset;
        while (!inherited.isEmpty() && inherited.element().to() <= offset) {
            inherited.remove();
        }
    }

    /** What to commit, given which of the delivered offsets are not yet acknowledged. Empty if nothing is known. */
    Optional<OffsetAndMetadata> toCommit(List<Long> pending) {
        if (nextOffset < 0) {
            return Optional.empty();
        }
        long committed = nextOffset;
        List<AckRanges.Range> done = new ArrayList<>();
        // Offsets from before the log was cut are at or above the position, or out of order, and mean nothing now.
        long[] offsets = pending.stream()
                .mapToLong(Long::longValue)
                .filter(offset -> offset < nextOffset)
                .sorted()
                .toArray();
        for (int i = 0; i < offsets.length; i++) {
            committed = Math.min(committed, offsets[i]);
            add(done, offsets[i] + 1, i + 1 < offsets.length ? offsets[i + 1] : nextOffset);
        }
        inherited.forEach(range -> add(done, Math.max(range.from(), nextOffset), range.to()));
        return Optional.of(new OffsetAndMetadata(committed, AckRanges.encode(committed, done)));
    }

    private static void add(List<AckRanges.Range> ranges, long from, long to) {
        if (from < to) {
            ranges.add(new AckRanges.Range(from, to));
        }
    }
}
