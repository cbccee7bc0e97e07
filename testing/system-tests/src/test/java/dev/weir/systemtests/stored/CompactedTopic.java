package dev.weir.systemtests.stored;

import static dev.weir.systemtests.stored.Node.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.systemtests.Topics;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;

/** A topic that compaction has been through, with a tombstone that is kept. */
final class CompactedTopic implements Content {
    private static final int KEYS = 4;
    private static final int UPDATES = 20;

    @Override
    public void write(Node node, String name) throws Exception {
        Map<String, String> settings = Map.of(
                "cleanup.policy",
                "compact",
                "max.compaction.lag.ms",
                "200",
                "delete.retention.ms",
                "" + Node.CENTURY_MILLIS);
        TopicPartition table =
                node.clients.createTopic(name + "-table", 1, settings).get(0);
        try (var producer = node.clients.producer(Map.of("compression.type", "lz4"))) {
            for (int number = 0; number < UPDATES; number++) {
                producer.send(new ProducerRecord<>(table.topic(), bytes("" + number % KEYS), bytes("" + number)))
                        .get();
            }
            producer.send(new ProducerRecord<>(table.topic(), bytes("1"), null)).get();
        }
        Node.soon().until(() -> node.read(table, READ_UNCOMMITTED).size() == KEYS);
    }

    @Override
    public void check(Node node, String name) throws Exception {
        assertThat(node.read(new TopicPartition(name + "-table", 0), READ_UNCOMMITTED))
                .map(record -> record.offset() + ": " + new String(record.key(), UTF_8) + "="
                        + (record.value() == null ? null : Topics.value(record)))
                .containsExactly("16: 0=16", "18: 2=18", "19: 3=19", "20: 1=null");
        // The topic's past is stored too.
        node.set(ConfigResource.Type.TOPIC, name + "-table", "cleanup.policy", "delete");
        assertThatThrownBy(() -> node.set(ConfigResource.Type.TOPIC, name + "-table", "remote.storage.enable", "true"))
                .hasMessageContaining("compacted");
    }
}
