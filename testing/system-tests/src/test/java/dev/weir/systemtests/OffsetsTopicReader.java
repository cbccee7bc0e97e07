package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.Clients;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.TopicPartition;

/** Follows {@code __consumer_offsets} from its beginning as a monitor does, and fails if an offset does not rise or is refused. */
public final class OffsetsTopicReader implements AutoCloseable {
    public static final String TOPIC = "__consumer_offsets";

    /** A commit is "group/topic-0" with "offset metadata", and a group is its id with "client=[partitions]" for each member. */
    public final Map<String, String> current = new HashMap<>();

    /** Each is "key=value", with null for a tombstone. */
    public final List<String> history = new ArrayList<>();

    public final KafkaConsumer<byte[], byte[]> consumer;
    private final Map<Integer, Long> lastOffsets = new HashMap<>();

    public OffsetsTopicReader(Clients clients) {
        consumer = clients.consumer(Map.of(
                "isolation.level", "read_committed", "auto.offset.reset", "none", "reconnect.backoff.max.ms", 100));
        consumer.assign(consumer.partitionsFor(TOPIC).stream()
                .map(info -> new TopicPartition(TOPIC, info.partition()))
                .toList());
        consumer.seekToBeginning(consumer.assignment());
    }

    public void readUntil(Consumer<Map<String, String>> assertion) {
        await().atMost(Topics.PATIENCE)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .untilAsserted(() -> {
                    consumer.poll(Duration.ofMillis(20)).forEach(this::apply);
                    assertion.accept(current);
                });
    }

    public void readToTheEnd() {
        Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
        readUntil(unused -> ends.forEach(
                (partition, end) -> assertThat(consumer.position(partition)).isGreaterThanOrEqualTo(end)));
    }

    private void apply(ConsumerRecord<byte[], byte[]> record) {
        Long last = lastOffsets.put(record.partition(), record.offset());
        if (last != null && last >= record.offset()) {
            throw new IllegalStateException("offset " + record.offset() + " came after " + last);
        }
        ByteBuffer key = ByteBuffer.wrap(record.key());
        short type = key.getShort();
        if (type == 1 || type == 2) {
            String name = type == 1 ? string(key) + "/" + string(key) + "-" + key.getInt() : string(key);
            ByteBuffer bytes = record.value() == null ? null : ByteBuffer.wrap(record.value());
            String value = bytes == null ? null : type == 1 ? commit(bytes) : members(bytes);
            current.compute(name, (same, earlier) -> value);
            history.add(name + "=" + value);
        }
    }

    /** Kafka writes version 4, which has a length of one byte for a short string. */
    private static String commit(ByteBuffer value) {
        short version = value.getShort();
        long offset = value.getLong();
        value.getInt();
        return offset + " " + (version < 4 ? string(value) : new String(take(value, value.get() - 1), UTF_8));
    }

    private static String members(ByteBuffer value) {
        assertThat(value.getShort()).isEqualTo((short) 3);
        string(value);
        value.getInt();
        string(value);
        string(value);
        value.getLong();
        StringBuilder members = new StringBuilder();
        for (int left = value.getInt(); left > 0; left--) {
            string(value);
            string(value);
            members.append(string(value)).append('=');
            string(value);
            value.getLong();
            take(value, value.getInt());
            members.append(ConsumerProtocol.deserializeAssignment(ByteBuffer.wrap(take(value, value.getInt())))
                    .partitions());
        }
        return members.toString();
    }

    private static String string(ByteBuffer in) {
        short length = in.getShort();
        return length < 0 ? null : new String(take(in, length), UTF_8);
    }

    private static byte[] take(ByteBuffer in, int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    @Override
    public void close() {
        consumer.close();
    }
}
