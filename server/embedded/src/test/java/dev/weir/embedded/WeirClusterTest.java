package dev.weir.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class WeirClusterTest {
    private static final TopicPartition ORDERS = new TopicPartition("orders", 0);

    @Test
    void recordsOutliveTheirLeaderWhichComesBack() throws Exception {
        try (var cluster = WeirCluster.start();
                var admin = Admin.create(configOf(cluster));
                var producer = new KafkaProducer<>(configOf(cluster), new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>(ORDERS.topic(), "first")).get();
            TopicPartitionInfo partition = admin.describeTopics(List.of(ORDERS.topic()))
                    .allTopicNames()
                    .get()
                    .get(ORDERS.topic())
                    .partitions()
                    .get(0);
            assertThat(partition.replicas()).hasSize(3);
            int leader = partition.leader().id();

            cluster.stopNode(leader);
            assertThatThrownBy(() -> cluster.node(leader)).hasMessage("Node %d is stopped", leader);
            assertThat(producer.send(new ProducerRecord<>(ORDERS.topic(), "second"))
                            .get()
                            .offset())
                    .isEqualTo(1);

            // The majority now needs the node that came back.
            cluster.startNode(leader);
            cluster.stopNode(leader % 3 + 1);
            assertThat(producer.send(new ProducerRecord<>(ORDERS.topic(), "third"))
                            .get()
                            .offset())
                    .isEqualTo(2);
            assertThatThrownBy(() -> cluster.startNode(leader)).hasMessageContaining("already running");
            assertThatThrownBy(() -> cluster.stopNode(4)).hasMessage("The nodes are 1 to 3, not 4");
        }
    }

    private static Map<String, Object> configOf(WeirCluster cluster) {
        return Map.of("bootstrap.servers", cluster.bootstrapServers());
    }
}
