package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.systemtests.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.common.TopicPartition;

/** A share group that has finished records on both sides of one that it has put back. */
final class ShareGroup implements Content {
    private static final int RECORDS = 6;
    private static final int RELEASED = 2;

    @Override
    public void write(Node node, String name) throws Exception {
        String group = name + "-queue";
        TopicPartition jobs = node.clients.createTopic(group, 1, Map.of()).get(0);
        Topics.write(node.clients, jobs, "none", Topics.numbers(0, RECORDS));
        node.clients.configureGroup(
                group, Map.of("share.auto.offset.reset", "earliest", "share.heartbeat.interval.ms", "100"));
        try (var member = join(node, group)) {
            List<ConsumerRecord<byte[], byte[]>> records = take(member, jobs);
            assertThat(records).hasSize(RECORDS);
            records.forEach(record -> member.acknowledge(
                    record, record.offset() == RELEASED ? AcknowledgeType.RELEASE : AcknowledgeType.ACCEPT));
            assertThat(member.commitSync().values()).containsOnly(Optional.empty());
        }
    }

    @Override
    public void check(Node node, String name) throws Exception {
        String group = name + "-queue";
        try (var member = join(node, group)) {
            assertThat(take(member, new TopicPartition(group, 0)))
                    .singleElement()
                    .satisfies(record -> {
                        assertThat(record.offset()).isEqualTo(RELEASED);
                        assertThat(record.deliveryCount().orElseThrow()).isGreaterThan((short) 1);
                    });
        }
    }

    private static KafkaShareConsumer<byte[], byte[]> join(Node node, String group) {
        var member = node.clients.shareConsumer(
                group, Map.of("share.acknowledgement.mode", "explicit", "fetch.max.wait.ms", 50));
        member.subscribe(List.of(group));
        return member;
    }

    private static List<ConsumerRecord<byte[], byte[]>> take(
            KafkaShareConsumer<byte[], byte[]> member, TopicPartition partition) {
        return Node.soon()
                .until(() -> member.poll(Duration.ofMillis(50)).records(partition), records -> !records.isEmpty());
    }
}
