package dev.weir.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A Java consumer that a test polls by hand, with a record of what it was given and what it lost. */
final class StockConsumer implements AutoCloseable, ConsumerRebalanceListener {
    final KafkaConsumer<String, String> client;
    final List<String> values = new ArrayList<>();
    final List<TopicPartition> takenAway = new ArrayList<>();

    /** Subscribes to the topic, as a member of the group of the same name. */
    StockConsumer(String bootstrap, String topic, Map<String, Object> overrides) {
        Map<String, Object> config = new HashMap<>(Map.of(
                "bootstrap.servers",
                bootstrap,
                "group.id",
                topic,
                "auto.offset.reset",
                "earliest",
                "enable.auto.commit",
                false,
                "heartbeat.interval.ms",
                50,
                "fetch.max.wait.ms",
                20));
        config.putAll(overrides);
        client = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
        client.subscribe(List.of(topic), this);
    }

    static void pollUntil(BooleanSupplier condition, StockConsumer... consumers) {
        long deadlineNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
        while (!condition.getAsBoolean()) {
            assertThat(deadlineNanos - System.nanoTime())
                    .as("time left for the group to settle")
                    .isPositive();
            for (StockConsumer consumer : consumers) {
                consumer.client.poll(Duration.ofMillis(10)).forEach(record -> consumer.values.add(record.value()));
            }
        }
    }

    static void pollUntilEachHolds(int partitions, StockConsumer... consumers) {
        pollUntil(
                () -> Stream.of(consumers)
                        .allMatch(each -> each.client.assignment().size() == partitions),
                consumers);
    }

    int generation() {
        return client.groupMetadata().generationId();
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        takenAway.addAll(partitions);
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}

    @Override
    public void close() {
        client.close();
    }
}
