package dev.weir.systemtests.stored;

import static dev.weir.systemtests.stored.Node.bytes;
import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * When records were appended: in the batch for LogAppendTime, and otherwise only in the index, where lag finds it. The
 * metadata of a group's commits holds what the writer saw.
 */
final class AppendTimes implements Content {
    private static final long FIRST_TIMESTAMP = 1_700_000_000_000L;

    /** Between the last record that the group has read and the next, so that the wait tells them apart. */
    private static final long PAUSE_MILLIS = 2000;

    private static final long RESOLUTION_MILLIS = 100;

    @Override
    public void write(Node node, String name) throws Exception {
        node.clients.createTopic(stamped(name).topic(), 1, Map.of("message.timestamp.type", "LogAppendTime"));
        node.clients.createTopic(waiting(name).topic(), 1, Map.of());
        try (var producer = node.clients.producer(Map.of("linger.ms", 0))) {
            long stamp = producer.send(record(stamped(name), 0)).get().timestamp();
            node.commit(name + "-timers", stamped(name), new OffsetAndMetadata(1, "" + stamp));

            producer.send(record(waiting(name), 0)).get();
            long before = System.currentTimeMillis() + PAUSE_MILLIS;
            Node.soon().until(() -> System.currentTimeMillis() >= before);
            producer.send(record(waiting(name), 1)).get();
            long after = System.currentTimeMillis();
            producer.send(record(waiting(name), 2)).get();
            node.commit(name + "-timers", waiting(name), new OffsetAndMetadata(1, before + " " + after));
        }
    }

    @Override
    public void check(Node node, String name) throws Exception {
        Map<TopicPartition, OffsetAndMetadata> notes = node.commitsOf(name + "-timers");
        assertThat(node.read(stamped(name), READ_UNCOMMITTED))
                .map(ConsumerRecord::timestamp)
                .containsExactly(Long.parseLong(notes.get(stamped(name)).metadata()));

        String[] appended = notes.get(waiting(name)).metadata().split(" ", -1);
        // A slow answer only widens the range. On a clock that is behind the writer's, the wait is 0.
        long least = System.currentTimeMillis() - Long.parseLong(appended[1]) - RESOLUTION_MILLIS;
        JsonNode lag = node.lag(name + "-timers", waiting(name));
        long most = System.currentTimeMillis() - Long.parseLong(appended[0]) + RESOLUTION_MILLIS;
        assertThat(Math.round(1000 * lag.required("wait_seconds").asDouble(-1)))
                .as("the wait in %s", lag)
                .isBetween(Math.max(0, least), Math.max(0, most));
        assertThat(lag.required("lag").asLong()).isEqualTo(2);
        assertThat(lag.required("time_lag_seconds").asDouble()).isEqualTo(60);
    }

    private static ProducerRecord<byte[], byte[]> record(TopicPartition partition, int minute) {
        return new ProducerRecord<>(partition.topic(), 0, FIRST_TIMESTAMP + 60_000L * minute, null, bytes("" + minute));
    }

    private static TopicPartition stamped(String name) {
        return new TopicPartition(name + "-clocked", 0);
    }

    private static TopicPartition waiting(String name) {
        return new TopicPartition(name + "-waiting", 0);
    }
}
