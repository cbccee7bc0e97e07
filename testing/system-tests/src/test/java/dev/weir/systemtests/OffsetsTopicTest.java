package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class OffsetsTopicTest extends OffsetsTopicContract {
    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }

    @Test
    void aReaderGoesOnAfterAKillAndLearnsWhatChangedWhileItWasAway() throws Exception {
        List<TopicPartition> partitions = broker.clients().createTopic("killed", 3, Map.of());
        try (Admin admin = broker.clients().admin();
                var reader = new OffsetsTopicReader(broker.clients())) {
            for (TopicPartition partition : partitions) {
                admin.alterConsumerGroupOffsets("g", Map.of(partition, new OffsetAndMetadata(1)))
                        .all()
                        .get();
            }
            reader.readUntil(current -> assertThat(current).containsKey("g/killed-2"));

            broker.kill();
            broker.start();
            admin.deleteConsumerGroupOffsets("g", Set.of(partitions.get(0)))
                    .all()
                    .get();
            admin.alterConsumerGroupOffsets("g", Map.of(partitions.get(1), new OffsetAndMetadata(2)))
                    .all()
                    .get();

            reader.readUntil(current -> assertThat(current)
                    .doesNotContainKey("g/killed-0")
                    .containsEntry("g/killed-1", "2 ")
                    .containsEntry("g/killed-2", "1 "));
        }
    }
}
