package dev.weir.connectors.kafka;

import dev.weir.connectors.checkpoint.AckRanges;
import dev.weir.connectors.checkpoint.InheritedAcks;
import dev.weir.connectors.checkpoint.WrittenWindows;
import dev.weir.pipeline.api.Checkpoint;
import dev.weir.pipeline.api.SourceRecord;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/** How far one partition has been read, and what its previous owner had already got acknowledged beyond that. */
final class PartitionProgress {
    private final InheritedAcks inherited = new InheritedAcks();
    private final WrittenWindows windows = new WrittenWindows();
    private long nextOffset = -1;

    PartitionProgress(@Nullable OffsetAndMetadata committed) {
        if (committed != null) {
            nextOffset = committed.offset();
            inherited.inherit(AckRanges.decode(nextOffset, committed.metadata()));
            windows.inherit(nextOffset, committed.metadata());
        }
    }

    /** Notes that a record has been read, and says whether it is still to be delivered. */
    boolean read(long offset) {
        if (offset < nextOffset) {
            // The log was cut or made anew, so these offsets now name other records.
            forgetInherited();
        }
        nextOffset = offset + 1;
        return !inherited.covers(offset);
    }

    SourceRecord<Long> mark(SourceRecord<Long> record) {
        return windows.mark(record.position(), record);
    }

    private void forgetInherited() {
        inherited.inherit(List.of());
        windows.forget();
    }

    /** Moves past what holds no record to deliver, such as transaction markers. */
    void advanceTo(long offset) {
        nextOffset = offset;
    }

    /** For a position that was set, and not reached by reading. */
    void restartAt(long offset) {
        if (offset < nextOffset) {
            forgetInherited();
        }
        nextOffset = offset;
    }

    /** What to commit, given which of the delivered offsets are not yet acknowledged. Empty if nothing is known. */
    Optional<OffsetAndMetadata> toCommit(List<Long> pending, Optional<Checkpoint.Windows<Long>> written) {
        if (nextOffset < 0) {
            return Optional.empty();
        }
        long[] offsets = sorted(pending);
        long committed = offsets.length == 0 ? nextOffset : offsets[0];
        return Optional.of(new OffsetAndMetadata(
                committed,
                AckRanges.encode(committed, inherited.between(committed, offsets, nextOffset))
                        + windows.encode(committed, written.filter(known -> known.through() < nextOffset), 0)));
    }

    /** Whether the commit's metadata has room for every acknowledgement above it. */
    boolean canCommitExactly(List<Long> pending) {
        return toCommit(pending, Optional.empty())
                .map(commit ->
                        AckRanges.decode(commit.offset(), commit.metadata()).size()
                                == inherited
                                        .between(commit.offset(), sorted(pending), nextOffset)
                                        .size())
                .orElse(true);
    }

    /** Offsets from before the log was cut are at or above the position, or out of order, and mean nothing now. */
    private long[] sorted(List<Long> pending) {
        return pending.stream()
                .mapToLong(Long::longValue)
                .filter(offset -> offset < nextOffset)
                .sorted()
                .toArray();
    }
}
