package dev.weir.broker.offsetstopic;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.store.OffsetRecords;
import dev.weir.log.PartitionId;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A log in memory that is compacted as it grows. It has the latest record of every key. It also keeps the values that were
 * replaced last, so that a reader that keeps up sees every commit, and as many tombstones as it takes to remove everything at once.
 */
final class CompactedRecords {
    static final long SPARE_BYTES = 1 << 20;

    private record Replaced(long offset, long byOffset) {}

    private final Catalog catalog;
    private final NavigableMap<Long, GroupRecord> byOffset = new TreeMap<>();
    private final Map<ByteBuffer, Long> currentOffsets = new HashMap<>();
    private final Queue<Replaced> replaced = new ArrayDeque<>();
    private final Queue<Long> tombstones = new ArrayDeque<>();
    private long endOffset;
    private long currentBytes;
    private long mostCurrentBytes;
    private long replacedBytes;
    private long tombstoneBytes;

    CompactedRecords(long firstOffset, Catalog catalog) {
        this.catalog = catalog;
        endOffset = firstOffset;
    }

    long endOffset() {
        return endOffset;
    }

    long heapBytes() {
        return currentBytes + replacedBytes + tombstoneBytes;
    }

    SortedMap<Long, GroupRecord> between(long offset, long limitOffset) {
        return byOffset.subMap(offset, limitOffset);
    }

    void append(GroupRecord record) {
        Long earlierOffset = currentOffsets.remove(ByteBuffer.wrap(record.key()));
        GroupRecord named = record;
        if (earlierOffset != null) {
            GroupRecord earlier = requireNonNull(byOffset.get(earlierOffset));
            // The offsets of a deleted topic are removed after its name has left the catalog.
            named = record.inTopicOf(earlier);
            currentBytes -= earlier.heapBytes();
            if (hasSuccessor(named)) {
                byOffset.remove(earlierOffset);
                return;
            }
            replaced.add(new Replaced(earlierOffset, endOffset));
            replacedBytes += bytesWithValue(earlier);
        } else if (record.isCommit() && record.topicName() == null) {
            return;
        }
        Long offset = endOffset++;
        byOffset.put(offset, named);
        if (named.value() == null) {
            tombstones.add(offset);
            tombstoneBytes += named.heapBytes();
        } else {
            currentOffsets.put(ByteBuffer.wrap(named.key()), offset);
            currentBytes += named.heapBytes();
            mostCurrentBytes = Math.max(mostCurrentBytes, currentBytes);
        }
        compact();
    }

    /** Kafka's key has the topic's name, so the tombstone of an old topic would hide a commit in a new one of that name. */
    private boolean hasSuccessor(GroupRecord record) {
        Topic topic = record.topicName() == null ? null : catalog.topic(record.topicName());
        if (topic == null || topic.id().equals(record.partition().topic())) {
            return false;
        }
        PartitionId successor = new PartitionId(topic.id(), record.partition().index());
        return currentOffsets.containsKey(ByteBuffer.wrap(OffsetRecords.offsetKey(record.groupId(), successor)));
    }

    private void compact() {
        long lastDroppedTombstone = -1;
        while (tombstoneBytes > mostCurrentBytes + SPARE_BYTES) {
            lastDroppedTombstone = tombstones.remove();
            tombstoneBytes -=
                    requireNonNull(byOffset.remove(lastDroppedTombstone)).heapBytes();
        }
        // A value that outlived its tombstone would seem to be current.
        while (!replaced.isEmpty()
                && (replacedBytes > SPARE_BYTES || replaced.element().byOffset() <= lastDroppedTombstone)) {
            replacedBytes -= bytesWithValue(
                    requireNonNull(byOffset.remove(replaced.remove().offset())));
        }
    }

    private static long bytesWithValue(GroupRecord record) {
        return record.heapBytes() + requireNonNull(record.value()).length;
    }
}
