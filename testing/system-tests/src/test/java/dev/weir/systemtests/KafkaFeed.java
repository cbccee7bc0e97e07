package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.harness.Clients;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A topic, and the group of the same name. */
record KafkaFeed(Clients clients) implements Feed {
    @Override
    public void create(String name, int partitions) throws Exception {
        clients.createTopic(name, partitions, Map.of());
    }

    @Override
    public void write(String name, int keys, int from, int to) {
        try (var producer = clients.producer(Map.of())) {
            int partitions = producer.partitionsFor(name).size();
            for (int n = from; n < to; n++) {
                var unused = producer.send(new ProducerRecord<>(
                        name, n % partitions, ("" + n % keys).getBytes(UTF_8), ("" + n).getBytes(UTF_8)));
            }
        }
    }

    @Override
    public String input(String name, String settings) {
        return "kafka_franz: {topics: [%s], consumer_group: %1$s, heartbeat_interval: 100ms, commit_period: 100ms%s}"
                .formatted(name, settings);
    }

    @Override
    public long committed(String name) throws Exception {
        return Topics.committed(clients, name);
    }

    @Override
    public String impatientMembership() {
        return ", rebalance_timeout: 2s";
    }

    @Override
    public String quickRestart() {
        return ", instance_id: one";
    }

    @Override
    public int many() {
        return 24_000;
    }

    @Override
    public Map<String, Object> metadataOfFourthInTen() {
        return Map.of("kafka_key", "3", "kafka_offset", 3L, "kafka_lag", 6L);
    }
}
