package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.Clients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;

/** Writing and reading text with the stock client. */
public final class Topics {
    public static final Duration PATIENCE = Duration.ofSeconds(60);

    private Topics() {}

    /** Writes the values as one batch, if they fit in one, and waits for the acknowledgement. */
    public static void write(Clients clients, TopicPartition partition, String codec, List<String> values)
            throws ExecutionException, InterruptedException {
        Map<String, Object> config =
                Map.of(ProducerConfig.COMPRESSION_TYPE_CONFIG, codec, ProducerConfig.LINGER_MS_CONFIG, 10_000);
        try (var producer = clients.producer(config)) {
            List<Future<RecordMetadata>> receipts = values.stream()
                    .map(value -> producer.send(new ProducerRecord<>(
                            partition.topic(), partition.partition(), null, value.getBytes(UTF_8))))
                    .toList();
            producer.flush();
            for (Future<RecordMetadata> receipt : receipts) {
                receipt.get();
            }
        }
    }

    /** Record n has the value n, the key n % keys and the partition n % partitions. */
    public static void writeNumbered(Clients clients, String topic, int partitions, int keys, int count) {
        try (var producer = clients.producer(Map.of())) {
            for (int n = 0; n < count; n++) {
                byte[] key = Integer.toString(n % keys).getBytes(UTF_8);
                var unused = producer.send(new ProducerRecord<>(topic, n % partitions, key, ("" + n).getBytes(UTF_8)));
            }
        }
    }

    /** Every value that the partition now offers, in order. */
    public static List<String> read(Clients clients, TopicPartition partition) {
        try (var consumer = clients.consumer(Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 20))) {
            consumer.assign(List.of(partition));
            long end = consumer.endOffsets(List.of(partition)).get(partition);
            return take(consumer, Math.toIntExact(end - consumer.position(partition))).stream()
                    .map(Topics::value)
                    .toList();
        }
    }

    /** Polls until at least this many records have come. */
    public static List<ConsumerRecord<byte[], byte[]>> take(Consumer<byte[], byte[]> consumer, int count) {
        List<ConsumerRecord<byte[], byte[]>> taken = new ArrayList<>();
        long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
        while (taken.size() < count) {
            assertThat(deadlineNanos - System.nanoTime())
                    .as("time left after the first %d of %d", taken.size(), count)
                    .isPositive();
            consumer.poll(Duration.ofSeconds(1)).forEach(taken::add);
        }
        return taken;
    }

    /** The sum of a group's committed offsets. */
    public static long committed(Clients clients, String group) throws ExecutionException, InterruptedException {
        try (var admin = clients.admin()) {
            return admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get().values().stream()
                    .mapToLong(offset -> offset.offset())
                    .sum();
        }
    }

    public static String value(ConsumerRecord<byte[], byte[]> record) {
        return new String(record.value(), UTF_8);
    }

    /** The numbers [from, to) as text. */
    public static List<String> numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).toList();
    }
}
