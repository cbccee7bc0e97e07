package dev.weir.connectors.kinesis;

import dev.weir.connectors.checkpoint.AckRanges;
import dev.weir.connectors.checkpoint.InheritedAcks;
import dev.weir.connectors.checkpoint.WrittenWindows;
import dev.weir.pipeline.api.Checkpoint;
import dev.weir.pipeline.api.SourceRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far one shard has been read, and what its previous owner had got acknowledged beyond its checkpoint.
 *
 * <p>Sequence numbers have gaps, so messages are counted instead, from the first record after the checkpoint. That
 * record's sequence number is stored with the counts, which are ignored if reading starts at any other: after the shard
 * was trimmed, say, or somebody moved the checkpoint.
 */
final class ShardProgress {
    /**
     * One Kinesis record, which is several messages if it is aggregated.
     *
     * @param first the count of its first message
     * @param previous the sequence number of the record before
     */
    record Origin(long first, String sequence, @Nullable String previous) {}

    record Position(long count, Origin origin) {}

    private final ShardLease.Mark start;
    private final boolean deaggregates;
    private final InheritedAcks acknowledgements = new InheritedAcks();
    private final WrittenWindows windows = new WrittenWindows();
    private @Nullable Origin last;
    private long next;

    ShardProgress(ShardLease.Mark start, boolean deaggregates) {
        this.start = start;
        this.deaggregates = deaggregates;
    }

    /** The record after which reading goes on, if there is one. */
    @Nullable
    String lastSequence() {
        return last == null ? start.sequence() : last.sequence();
    }

    /** Notes a record with this many messages, and gives the positions of those that are still to be delivered. */
    List<Position> read(String sequence, int messages) {
        if (last == null && start.beyond().startsWith(anchor(sequence))) {
            String beyond = start.beyond().substring(anchor(sequence).length());
            acknowledgements.inherit(AckRanges.decode(0, beyond));
            windows.inherit(0, beyond);
        }
        last = new Origin(next, sequence, lastSequence());
        List<Position> fresh = new ArrayList<>(messages);
        for (int i = 0; i < messages; i++, next++) {
            if (!acknowledgements.covers(next)) {
                fresh.add(new Position(next, last));
            }
        }
        return fresh;
    }

    SourceRecord<Position> mark(SourceRecord<Position> record) {
        return windows.mark(record.position().count(), record);
    }

    ShardLease.Mark toCommit(Checkpoint<Position> checkpoint) {
        List<Position> pending = checkpoint.pending();
        if (last == null) {
            return start;
        } else if (pending.isEmpty() && !acknowledgements.reachBeyond(next)) {
            return new ShardLease.Mark(last.sequence(), "");
        }
        Origin from = pending.isEmpty() ? last : pending.get(0).origin();
        List<AckRanges.Range> ranges =
                acknowledgements
                        .between(
                                from.first(),
                                pending.stream().mapToLong(Position::count).toArray(),
                                next)
                        .stream()
                        .map(range -> new AckRanges.Range(range.from() - from.first(), range.to() - from.first()))
                        .toList();
        Optional<Checkpoint.Windows<Long>> written = checkpoint
                .windows()
                .map(known -> new Checkpoint.Windows<>(known.through().count(), known.writtenBefore(), known.layout()));
        String beyond = AckRanges.encode(0, ranges) + windows.encode(from.first(), written, from.first());
        return new ShardLease.Mark(from.previous(), beyond.isEmpty() ? "" : anchor(from.sequence()) + beyond);
    }

    private String anchor(String sequence) {
        return sequence + (deaggregates ? "+" : "=");
    }
}
