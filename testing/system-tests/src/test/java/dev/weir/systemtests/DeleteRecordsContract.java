package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The answers to DeleteRecords that Weir and Apache Kafka must both give. */
abstract class DeleteRecordsContract extends SharedBroker {
    private Wire wire() {
        return new Wire(broker.bootstrapServers());
    }

    private TopicPartition partitionOf(int records, String codec, String policy) throws Exception {
        TopicPartition partition = broker.clients()
                .createTopic(uniqueName(), 1, Map.of("cleanup.policy", policy))
                .get(0);
        Topics.write(broker.clients(), partition, codec, Topics.numbers(0, records));
        return partition;
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            # case,                       records, codec, policy,           cuts,  error,               watermark, start
            zero on an empty log,         0,       none,  delete,           0,     NONE,                0,         0
            zero,                         1,       none,  delete,           0,     NONE,                0,         0
            the only record,              1,       none,  delete,           1,     NONE,                1,         1
            inside a batch,               40,      none,  delete,           38,    NONE,                38,        38
            inside a compressed batch,    40,      zstd,  delete,           3 7 8, NONE,                8,         8
            at the log start,             40,      none,  delete,           9 9,   NONE,                9,         9
            below the log start,          40,      none,  delete,           9 4,   NONE,                9,         9
            the high watermark,           40,      none,  delete,           40,    NONE,                40,        40
            minus one,                    40,      none,  delete,           -1,    NONE,                40,        40
            above the high watermark,     40,      none,  delete,           41,    OFFSET_OUT_OF_RANGE, -1,        0
            another negative,             40,      none,  delete,           -2,    OFFSET_OUT_OF_RANGE, -1,        0
            compacted,                    0,       none,  compact,          0,     POLICY_VIOLATION,    -1,        0
            compacted and out of range,   0,       none,  compact,          5,     POLICY_VIOLATION,    -1,        0
            compacted with deletion,      0,       none,  'compact,delete', 0,     NONE,                0,         0
            """)
    void answersAsInTheTable(
            String name, int records, String codec, String policy, String cuts, Errors error, long watermark, int start)
            throws Exception {
        TopicPartition partition = partitionOf(records, codec, policy);

        Wire.Deletion last = null;
        for (String cut : cuts.split(" ", -1)) {
            last = wire().deleteRecords(partition, Long.parseLong(cut));
        }

        assertThat(last).as(name).isEqualTo(new Wire.Deletion(error, watermark));
        assertThat(Topics.read(broker.clients(), partition)).isEqualTo(Topics.numbers(start, records));
    }

    @Test
    void anUnknownTopicOrPartitionIsRefused() throws Exception {
        var unknown = new Wire.Deletion(Errors.UNKNOWN_TOPIC_OR_PARTITION, -1);
        String topic = partitionOf(0, "none", "delete").topic();

        assertThat(wire().deleteRecords(new TopicPartition(topic, 1), 0)).isEqualTo(unknown);
        assertThat(wire().deleteRecords(new TopicPartition(uniqueName(), 0), 0)).isEqualTo(unknown);
    }

    @Test
    void anInternalTopicIsRefused() throws Exception {
        // Apache Kafka creates the topic when a group first needs it.
        try (var admin = broker.clients().admin()) {
            admin.listConsumerGroupOffsets("any").all().get();
        }

        assertThat(wire().deleteRecords(new TopicPartition("__consumer_offsets", 0), 0))
                .isEqualTo(new Wire.Deletion(Errors.INVALID_TOPIC_EXCEPTION, -1));
    }

    @Test
    void aFetchBelowTheNewStartIsOutOfRangeAndOffsetsCarryOn() throws Exception {
        TopicPartition partition = partitionOf(10, "none", "delete");
        wire().deleteRecords(partition, -1);
        Topics.write(broker.clients(), partition, "none", List.of("next"));

        assertThat(Errors.forCode(wire().fetch(partition, 9).errorCode())).isEqualTo(Errors.OFFSET_OUT_OF_RANGE);
        FetchResponseData.PartitionData atStart = wire().fetch(partition, 10);
        assertThat(atStart.logStartOffset()).isEqualTo(10);
        assertThat(atStart.highWatermark()).isEqualTo(11);
    }

    @Test
    void aTimestampLookUpFindsNoDeletedRecord() throws Exception {
        TopicPartition partition = partitionOf(10, "gzip", "delete");
        wire().deleteRecords(partition, 6);

        try (var consumer = broker.clients().consumer(Map.of())) {
            assertThat(consumer.offsetsForTimes(Map.of(partition, 0L))
                            .get(partition)
                            .offset())
                    .isEqualTo(6);
        }
    }
}
