package dev.weir.systemtests.stored;

import static dev.weir.systemtests.stored.Node.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.systemtests.Topics;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.record.TimestampType;

/** Batches of every codec, a cut inside one of them, and topics that were changed, deleted and made again. */
final class PlainTopics implements Content {
    private static final List<String> CODECS = List.of("none", "gzip", "snappy", "lz4", "zstd");
    private static final int RECORDS_A_BATCH = 20;
    private static final int RECORDS = CODECS.size() * RECORDS_A_BATCH;
    private static final int CUT = 25;
    private static final long FIRST_TIMESTAMP = 1_700_000_000_000L;

    @Override
    public void write(Node node, String name) throws Exception {
        node.clients.createTopic(name + "-events", 2, Map.of("segment.bytes", "1024"));
        node.admin
                .createPartitions(Map.of(name + "-events", NewPartitions.increaseTo(3)))
                .all()
                .get();
        node.set(ConfigResource.Type.TOPIC, name + "-events", "max.message.bytes", "65536");
        for (int batch = 0; batch < CODECS.size(); batch++) {
            try (var producer =
                    node.clients.producer(Map.of("compression.type", CODECS.get(batch), "linger.ms", 10_000))) {
                for (int number = batch * RECORDS_A_BATCH; number < (batch + 1) * RECORDS_A_BATCH; number++) {
                    var unused = producer.send(record(name, 0, number));
                    unused = producer.send(record(name, 1, number));
                }
            }
        }
        node.admin
                .deleteRecords(Map.of(events(name, 1), RecordsToDelete.beforeOffset(CUT)))
                .all()
                .get();

        for (String topic : List.of(name + "-gone", name + "-stamped")) {
            Topics.write(
                    node.clients, node.clients.createTopic(topic, 1, Map.of()).get(0), "none", List.of("deleted"));
            node.admin.deleteTopics(List.of(topic)).all().get();
        }
        node.clients.createTopic(name + "-stamped", 1, Map.of("message.timestamp.type", "LogAppendTime"));
        Topics.write(node.clients, new TopicPartition(name + "-stamped", 0), "none", List.of("again"));
    }

    @Override
    public void check(Node node, String name) throws Exception {
        assertThat(node.settingsOf(ConfigResource.Type.TOPIC, name + "-events"))
                .isEqualTo(Map.of("segment.bytes", "1024", "max.message.bytes", "65536"));
        assertHolds(node, name, 0, 0);
        assertHolds(node, name, 1, CUT);
        assertThat(node.offset(events(name, 0), OffsetSpec.forTimestamp(FIRST_TIMESTAMP + 77)))
                .isEqualTo(77);
        assertThat(node.offset(events(name, 2), OffsetSpec.latest())).isZero();

        assertThat(node.admin.listTopics().names().get()).doesNotContain(name + "-gone");
        assertThat(node.read(new TopicPartition(name + "-stamped", 0), READ_UNCOMMITTED))
                .extracting(Topics::value, ConsumerRecord::timestampType)
                .containsExactly(tuple("again", TimestampType.LOG_APPEND_TIME));

        // A new producer that was given an old one's id would be taken for it, or its batch for a repeat.
        Topics.write(node.clients, events(name, 0), "none", List.of("new"));
        assertThat(node.offset(events(name, 0), OffsetSpec.latest())).isEqualTo(RECORDS + 1);
        assertThat(node.admin
                        .describeProducers(List.of(events(name, 0)))
                        .partitionResult(events(name, 0))
                        .get()
                        .activeProducers())
                .extracting("lastSequence")
                .containsExactlyInAnyOrder(19, 19, 19, 19, 19, 0);
    }

    private static void assertHolds(Node node, String name, int partition, int from) throws Exception {
        assertThat(node.read(events(name, partition), READ_UNCOMMITTED))
                .map(stored -> stored.offset() + " "
                        + new ProducerRecord<>(
                                stored.topic(),
                                stored.partition(),
                                stored.timestamp(),
                                text(stored.key()),
                                text(stored.value()),
                                stored.headers()))
                .isEqualTo(IntStream.range(from, RECORDS)
                        .mapToObj(number -> number + " " + textRecord(name, partition, number))
                        .toList());
    }

    private static ProducerRecord<String, String> textRecord(String name, int partition, int number) {
        var record = new ProducerRecord<>(
                name + "-events", partition, FIRST_TIMESTAMP + number, "key " + number, "value " + number);
        record.headers().add("header", bytes("" + number));
        return record;
    }

    private static ProducerRecord<byte[], byte[]> record(String name, int partition, int number) {
        ProducerRecord<String, String> text = textRecord(name, partition, number);
        return new ProducerRecord<>(
                text.topic(), partition, text.timestamp(), bytes(text.key()), bytes(text.value()), text.headers());
    }

    private static String text(byte[] bytes) {
        return new String(bytes, UTF_8);
    }

    private static TopicPartition events(String name, int partition) {
        return new TopicPartition(name + "-events", partition);
    }
}
