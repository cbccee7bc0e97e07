package dev.weir.broker.group;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.store.CommittedOffset;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The valid partitions of one request to commit offsets, which are stored together or not at all. */
final class CommitDraft {
    private static final int MAX_METADATA_BYTES = 4096;
    private static final int MAX_COMMIT_BYTES = 4 * 1024 * 1024;
    private static final long RECORD_OVERHEAD_BYTES = 64;

    private final Map<PartitionId, CommittedOffset> offsets = new LinkedHashMap<>();
    private final Catalog catalog;
    private final boolean byTopicId;
    private final long nowMillis;
    private final long retentionMillis;

    CommitDraft(Catalog catalog, boolean byTopicId, long nowMillis, long retentionMillis) {
        this.catalog = catalog;
        this.byTopicId = byTopicId;
        this.nowMillis = nowMillis;
        this.retentionMillis = retentionMillis;
    }

    @Nullable
    Topic topic(String name, Uuid id) {
        return byTopicId ? catalog.topic(TopicId.of(id)) : catalog.topic(name);
    }

    /** Returns why the partition is left out, or NONE. */
    Errors add(@Nullable Topic topic, int index, long offset, int leaderEpoch, @Nullable String sentMetadata) {
        if (topic == null && byTopicId) {
            return Errors.UNKNOWN_TOPIC_ID;
        }
        if (topic == null || !topic.hasPartition(index)) {
            return Errors.UNKNOWN_TOPIC_OR_PARTITION;
        }
        String metadata = Objects.requireNonNullElse(sentMetadata, "");
        if (metadata.getBytes(UTF_8).length > MAX_METADATA_BYTES) {
            return Errors.OFFSET_METADATA_TOO_LARGE;
        }
        offsets.put(
                new PartitionId(topic.id(), index),
                new CommittedOffset(offset, leaderEpoch, metadata, nowMillis, retentionMillis, 0));
        return Errors.NONE;
    }

    /** Hands the offsets to {@code store}, unless there are none or too many. */
    void submit(String groupId, Consumer<Errors> reply, Consumer<Map<PartitionId, CommittedOffset>> store) {
        // Each record repeats the group's id, so a small request can be large to store.
        long each = RECORD_OVERHEAD_BYTES + groupId.getBytes(UTF_8).length;
        long bytes = offsets.values().stream()
                .mapToLong(offset -> each + offset.metadata().getBytes(UTF_8).length)
                .sum();
        if (offsets.isEmpty()) {
            reply.accept(Errors.NONE);
        } else if (bytes > MAX_COMMIT_BYTES) {
            reply.accept(Errors.INVALID_COMMIT_OFFSET_SIZE);
        } else {
            store.accept(offsets);
        }
    }
}
