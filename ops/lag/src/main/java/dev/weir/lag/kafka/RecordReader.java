package dev.weir.lag.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.consumer.BoundedConsumer;
import dev.weir.consumer.ExpansionLimits;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads what {@link KnownRecords} ask for, many partitions at once. Whatever cannot be read stays unknown. */
final class RecordReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RecordReader.class);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final long MOST_BYTES_FOR_COUNTING = 32L << 20;
    private static final ExpansionLimits EXPANSION = ExpansionLimits.emptyingAbove(1 << 20, 8 << 20);

    private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
    private final Duration timeout;

    RecordReader(Map<String, Object> clientConfig, Duration timeout) {
        Map<String, Object> config = new HashMap<>(clientConfig);
        config.remove(ConsumerConfig.GROUP_ID_CONFIG);
        config.putAll(Map.of(
                ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
                false,
                ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
                false,
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                "none",
                ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                "read_committed",
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                10,
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                128 << 10,
                ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
                8 << 20,
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                20_000));
        consumer = new BoundedConsumer<>(config, new ByteBufferDeserializer(), new ByteBufferDeserializer(), EXPANSION);
        this.timeout = timeout;
    }

    /** Takes no longer than the timeout. Timestamps come first, since counts can be estimated. */
    void fill(Map<TopicPartition, KnownRecords> partitions) {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        Map<TopicPartition, KnownRecords> readable = new HashMap<>(partitions);
        try {
            read(readable, KnownRecords::nextReadForTimes, Long.MAX_VALUE, deadlineNanos);
            read(readable, KnownRecords::nextReadForCounts, MOST_BYTES_FOR_COUNTING, deadlineNanos);
        } catch (KafkaException failure) {
            LOG.debug("Cannot read records", failure);
        } finally {
            consumer.assign(List.of());
        }
    }

    private void read(
            Map<TopicPartition, KnownRecords> readable,
            ToLongFunction<KnownRecords> nextRead,
            long mostBytes,
            long deadlineNanos) {
        Map<TopicPartition, Long> reading = new HashMap<>();
        Collection<TopicPartition> toPlan = List.copyOf(readable.keySet());
        for (long bytes = 0; bytes < mostBytes && System.nanoTime() - deadlineNanos < 0; ) {
            Map<TopicPartition, Long> planned = new HashMap<>();
            for (TopicPartition partition : toPlan) {
                long offset = nextRead.applyAsLong(requireNonNull(readable.get(partition)));
                if (offset != KnownRecords.NONE) {
                    planned.put(partition, offset);
                }
            }
            reading.putAll(planned);
            if (reading.isEmpty()) {
                return;
            }
            consumer.assign(reading.keySet());
            planned.forEach(consumer::seek);
            ConsumerRecords<ByteBuffer, ByteBuffer> polled = poll(readable.keySet());
            reading.keySet().retainAll(readable.keySet());
            toPlan = learn(reading, readable, polled);
            for (ConsumerRecord<?, ?> record : polled) {
                bytes += Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
            }
        }
    }

    private ConsumerRecords<ByteBuffer, ByteBuffer> poll(Set<TopicPartition> readable) {
        try {
            return consumer.poll(POLL);
        } catch (TopicAuthorizationException denied) {
            readable.removeIf(partition -> denied.unauthorizedTopics().contains(partition.topic()));
        } catch (OffsetOutOfRangeException deletedMeanwhile) {
            readable.removeAll(deletedMeanwhile.partitions());
        }
        return ConsumerRecords.empty();
    }

    /** Takes the partitions that got somewhere out of those being read, and returns them. */
    private List<TopicPartition> learn(
            Map<TopicPartition, Long> reading,
            Map<TopicPartition, KnownRecords> readable,
            ConsumerRecords<ByteBuffer, ByteBuffer> polled) {
        List<TopicPartition> advanced = new ArrayList<>();
        reading.forEach((partition, from) -> {
            // The position also moves over markers and aborted records, which a poll does not return.
            long position = consumer.position(partition);
            if (position > from) {
                requireNonNull(readable.get(partition)).addRead(from, position, polled.records(partition));
                advanced.add(partition);
            }
        });
        advanced.forEach(reading::remove);
        return advanced;
    }

    /** Callable from any thread. */
    void abort() {
        consumer.wakeup();
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
