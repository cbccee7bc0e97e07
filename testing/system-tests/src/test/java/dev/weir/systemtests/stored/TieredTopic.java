package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.systemtests.Topics;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** A topic whose older records are only in the object store. */
final class TieredTopic implements Content {
    private static final int RECORDS_A_BATCH = 100;
    private static final int RECORDS = 400;

    @Override
    public void write(Node node, String name) throws Exception {
        Map<String, String> settings =
                Map.of("remote.storage.enable", "true", "segment.bytes", "1024", "local.retention.bytes", "1");
        TopicPartition history =
                node.clients.createTopic(name + "-history", 1, settings).get(0);
        for (int from = 0; from < RECORDS; from += RECORDS_A_BATCH) {
            Topics.write(node.clients, history, "none", Topics.numbers(from, from + RECORDS_A_BATCH));
        }
        awaitEviction(node, history);
    }

    @Override
    public void check(Node node, String name) throws Exception {
        var history = new TopicPartition(name + "-history", 0);
        // Replaying the journal writes the local segments again.
        awaitEviction(node, history);
        assertThat(Topics.read(node.clients, history)).isEqualTo(Topics.numbers(0, RECORDS));
    }

    private static void awaitEviction(Node node, TopicPartition history) {
        Node.soon().until(() -> node.offset(history, OffsetSpec.earliestLocal()) >= RECORDS / 2);
    }
}
