package dev.weir.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Context;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/**
 * Where a partition starts when it has no commit, and goes on when its position is no longer in the log. The client would
 * apply {@code latest} also to a commit that deletion has passed, and again after every restart until a record had been
 * read; both skip records.
 */
record StartingPoints(Consumer<?, ?> consumer, InputFields.Reading reading, Context context) {
    /** Moves the partitions that have no commit. Returns the offsets of those that it moved to their end. */
    Map<TopicPartition, Long> seek(
            Collection<TopicPartition> partitions, Map<TopicPartition, OffsetAndMetadata> committed) {
        List<TopicPartition> fresh = partitions.stream()
                .filter(id -> committed.get(id) == null
                        && reading.selection()
                                .partitions()
                                .getOrDefault(id, OptionalLong.empty())
                                .isEmpty())
                .toList();
        if (reading.start() == GroupFields.Start.LATEST) {
            Map<TopicPartition, Long> ends = consumer.endOffsets(fresh);
            ends.forEach(consumer::seek);
            return ends;
        }
        // An empty list would mean every partition.
        if (reading.start() == GroupFields.Start.EARLIEST && !fresh.isEmpty()) {
            consumer.seekToBeginning(fresh);
        }
        return Map.of();
    }

    /** Moves the partitions whose position is gone, and returns where to. */
    Map<TopicPartition, Long> recover(OffsetOutOfRangeException failure) {
        if (reading.start() == GroupFields.Start.NOWHERE) {
            throw failure;
        }
        Map<TopicPartition, Long> starts = new HashMap<>(consumer.beginningOffsets(failure.partitions()));
        if (failure instanceof LogTruncationException truncation) {
            truncation.divergentOffsets().forEach((id, divergence) -> starts.merge(id, divergence.offset(), Math::max));
        }
        starts.forEach((id, start) -> {
            long position = requireNonNull(failure.offsetOutOfRangePartitions().get(id));
            if (start > position) {
                context.counter("kafka_deleted_unread", AssignedPartitions.labelsOf(id))
                        .accept(start - position);
                context.logger()
                        .warn(
                                "{} offsets of {} were deleted before they were read; it now starts at {}",
                                start - position,
                                id,
                                start);
            } else {
                context.logger()
                        .warn("{} no longer has the offset {}, so it is read again from {}", id, position, start);
            }
            consumer.seek(id, start);
        });
        return starts;
    }
}
