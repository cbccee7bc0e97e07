package dev.weir.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.schemas.SchemaLog;
import dev.weir.broker.topicconfig.TopicDefaults;
import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import dev.weir.nodesettings.NodeSettings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.utils.Utils;

/** The topic in memory. It can be compacted, and can lose requests and replies. */
final class FakeSchemaLog implements SchemaLog {
    record Entry(String key, String value) {}

    final NavigableMap<Long, Entry> entries = new TreeMap<>();
    BooleanSupplier loses = () -> false;
    int reads;
    private Topic topic;
    private long endOffset;

    synchronized void createWith(Map<String, String> settings) {
        entries.clear();
        endOffset = 0;
        topic = new Topic(
                TopicId.of(Uuid.randomUuid()),
                TOPIC,
                List.of(new LaneId(2)),
                settings,
                new TopicDefaults(NodeSettings.parse(List.of())).policy(settings, 1));
    }

    synchronized void add(String key, String value) {
        entries.put(endOffset++, new Entry(key, value));
    }

    /** Tombstones go at once. */
    synchronized void compact() {
        Set<String> later = new HashSet<>();
        entries.descendingMap().values().removeIf(entry -> !later.add(entry.key()) || entry.value() == null);
    }

    @Override
    public synchronized Optional<Topic> topic() {
        return Optional.ofNullable(topic);
    }

    @Override
    public synchronized CompletableFuture<Boolean> create() {
        if (topic == null) {
            createWith(Map.of("cleanup.policy", "compact"));
        }
        return completedFuture(true);
    }

    @Override
    public synchronized CompletableFuture<Page> read(long offset) {
        reads++;
        Map.Entry<Long, Entry> next = entries.ceilingEntry(offset);
        if (next == null) {
            return completedFuture(
                    topic == null ? Page.NO_TOPIC : new Page(topic.id(), new byte[0], endOffset, endOffset));
        }
        var record = new SimpleRecord(
                next.getValue().key().getBytes(UTF_8),
                next.getValue().value() == null ? null : next.getValue().value().getBytes(UTF_8));
        return completedFuture(new Page(
                topic.id(),
                Utils.toArray(MemoryRecords.withRecords(next.getKey(), Compression.NONE, record)
                        .buffer()),
                next.getKey() + 1,
                endOffset));
    }

    @Override
    public synchronized CompletableFuture<Boolean> append(TopicId id, long expectedEnd, byte[] batch) {
        if (!id.equals(topic.id()) || expectedEnd != endOffset) {
            return completedFuture(false);
        } else if (loses.getAsBoolean()) {
            return failedFuture(new IOException("the request was lost"));
        }
        for (Record record :
                MemoryRecords.readableRecords(ByteBuffer.wrap(batch)).records()) {
            add(Utils.utf8(record.key()), record.hasValue() ? Utils.utf8(record.value()) : null);
        }
        return loses.getAsBoolean() ? failedFuture(new IOException("the reply was lost")) : completedFuture(true);
    }
}
