package dev.weir.connectors.kafka;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;

/**
 * Where a partition that has just been assigned starts. The client would apply {@code latest} also to a commit that
 * deletion has passed, and again after every restart until a record had been read; both skip records.
 */
record StartingPoints(Consumer<?, ?> consumer, InputFields.Reading reading, Logger log) {
    /** Moves the partitions that have no commit to their end, if that is the setting, and returns those offsets. */
    Map<TopicPartition, Long> seek(
            Collection<TopicPartition> partitions, Map<TopicPartition, OffsetAndMetadata> committed) {
        Map<Boolean, List<TopicPartition>> byCommit = partitions.stream()
                .filter(id -> reading.selection()
                        .partitions()
                        .getOrDefault(id, OptionalLong.empty())
                        .isEmpty())
                .collect(Collectors.partitioningBy(id -> committed.get(id) != null));
        consumer.beginningOffsets(byCommit.getOrDefault(true, List.of())).forEach((id, start) -> {
            long gone = start - requireNonNull(committed.get(id)).offset();
            if (gone > 0) {
                log.warn("{} offsets of {} were deleted before they were read; it now starts at {}", gone, id, start);
            }
        });
        Map<TopicPartition, Long> ends =
                reading.startsAtEnd() ? consumer.endOffsets(byCommit.getOrDefault(false, List.of())) : Map.of();
        ends.forEach(consumer::seek);
        return ends;
    }
}
