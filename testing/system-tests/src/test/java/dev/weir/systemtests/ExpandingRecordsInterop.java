package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From outside, lag reads records for their timestamps. */
class ExpandingRecordsInterop {
    @Test
    void lagDoesNotExpandThem(@TempDir Path directory) throws Exception {
        try (BrokerProcess kafka = ApacheKafka.prepare(directory)) {
            kafka.start();
            ExpandingRecordsTest.fill(kafka.clients());
            Map<TopicPartition, OffsetAndMetadata> offsets =
                    new HashMap<>(Map.of(new TopicPartition("huge", 0), new OffsetAndMetadata(1)));
            IntStream.range(0, 50)
                    .forEach(partition -> offsets.put(new TopicPartition("many", partition), new OffsetAndMetadata(0)));
            try (var admin = kafka.clients().admin()) {
                admin.alterConsumerGroupOffsets("behind", offsets).all().get();
            }

            String table = ExpandingRecordsTest.WEIR
                    .with("lag", "--sample", "0", "--by", "group", "--brokers", kafka.bootstrapServers())
                    .run()
                    .orThrow();

            assertThat(table).containsPattern("behind .*1002 +~?\\d");
        }
    }
}
