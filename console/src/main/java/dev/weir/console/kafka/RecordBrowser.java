package dev.weir.console.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one page of a topic as a {@code read_committed} consumer sees it. It joins no group and commits nothing.
 *
 * @param <T> what is kept of a record, which bounds the memory of a page
 */
public final class RecordBrowser<T> implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration POLL_TIME = Duration.ofMillis(20);
    /** Compaction and transactions leave offsets without records, so a look backwards may have to reach further. */
    private static final List<Integer> REACHES = List.of(1, 16, 256);

    /** The records lie between the two sets of offsets, the earliest first. */
    public record Page<T>(List<T> records, Map<TopicPartition, Long> from, Map<TopicPartition, Long> until) {}

    private final Cluster cluster;
    private final int limit;
    private final Function<ConsumerRecord<byte[], byte[]>, T> keep;
    private final long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
    private @Nullable Consumer<byte[], byte[]> consumer;

    public RecordBrowser(Cluster cluster, int limit, Function<ConsumerRecord<byte[], byte[]>, T> keep) {
        this.cluster = cluster;
        this.limit = limit;
        this.keep = keep;
    }

    public Page<T> after(List<Span> spans, Map<TopicPartition, Long> from) {
        Map<TopicPartition, Long> until = new HashMap<>();
        spans.forEach(span -> until.put(span.partition(), span.end()));
        Selection<T> selection = new Selection<>(limit, false);
        read(from, until, selection, selection.cuts()::containsKey);
        until.putAll(selection.cuts());
        return new Page<>(selection.items(), from, until);
    }

    public Page<T> before(List<Span> spans, Map<TopicPartition, Long> until) {
        Page<T> page = new Page<>(List.of(), until, until);
        for (int reach : REACHES) {
            Map<TopicPartition, Long> from = new HashMap<>();
            spans.forEach(span -> from.put(
                    span.partition(), span.clamp(requireNonNull(until.get(span.partition())) - (long) limit * reach)));
            if (page.records().size() == limit || from.equals(page.from())) {
                break;
            }
            Selection<T> selection = new Selection<>(limit, true);
            read(from, until, selection, partition -> false);
            from.putAll(selection.cuts());
            page = new Page<>(selection.items(), from, until);
        }
        return page;
    }

    private void read(
            Map<TopicPartition, Long> from,
            Map<TopicPartition, Long> until,
            Selection<T> selection,
            Predicate<TopicPartition> hasEnough) {
        ToLongFunction<TopicPartition> end = partition -> requireNonNull(until.get(partition));
        Set<TopicPartition> unread = new HashSet<>(from.keySet());
        unread.removeIf(partition -> requireNonNull(from.get(partition)) >= end.applyAsLong(partition));
        if (unread.isEmpty()) {
            // So a tail of a quiet topic opens no consumer.
            return;
        }
        Consumer<byte[], byte[]> reader = consumer();
        reader.assign(unread);
        reader.resume(unread);
        unread.forEach(partition -> reader.seek(partition, requireNonNull(from.get(partition))));
        while (!unread.isEmpty()) {
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new TimeoutException("reading " + unread.iterator().next());
            }
            for (ConsumerRecord<byte[], byte[]> record : reader.poll(POLL_TIME)) {
                var partition = new TopicPartition(record.topic(), record.partition());
                if (record.offset() < end.applyAsLong(partition) && !hasEnough.test(partition)) {
                    selection.offer(partition, record.offset(), record.timestamp(), keep.apply(record));
                }
            }
            unread.removeIf(partition -> {
                boolean done = hasEnough.test(partition) || reader.position(partition) >= end.applyAsLong(partition);
                if (done) {
                    reader.pause(List.of(partition));
                }
                return done;
            });
        }
    }

    private Consumer<byte[], byte[]> consumer() {
        if (consumer == null) {
            Map<String, Object> settings = new HashMap<>(cluster.config());
            settings.putAll(Map.of(
                    ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                    "read_committed",
                    ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
                    false,
                    // Retention may overtake the read.
                    ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                    "earliest",
                    ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                    (int) POLL_TIME.toMillis(),
                    ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
                    2 << 20,
                    ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                    256 << 10,
                    ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                    100));
            consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        }
        return consumer;
    }

    @Override
    public void close() {
        if (consumer != null) {
            // Long enough to end its fetch sessions.
            consumer.close(CloseOptions.timeout(Duration.ofMillis(500)));
        }
    }
}
