package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.Clients;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Materialized;

/** Instances of Kafka Streams that count numbers by their last digit, exactly once. The input topic is named as the application is. */
public final class CountingApplication implements AutoCloseable {
    static final int PARTITIONS = 4;
    static final String STORE = "counts";
    private static final int DIGITS = 10;

    /** What has ended a thread. Each is replaced. */
    final List<Throwable> failures = new CopyOnWriteArrayList<>();

    private final Clients clients;
    private final String id;
    private final Path state;
    private final List<KafkaStreams> instances = new ArrayList<>();
    private final Consumer<byte[], byte[]> totals;
    private final Map<String, List<String>> countsByDigit = new HashMap<>();
    private int written;

    public CountingApplication(Clients clients, String id, Path state) throws Exception {
        this.clients = clients;
        this.id = id;
        this.state = state;
        clients.createTopic(id, PARTITIONS, Map.of());
        List<TopicPartition> output = clients.createTopic(id + ".totals", 1, Map.of());
        clients.configureGroup(
                id, Map.of("streams.heartbeat.interval.ms", "200", "streams.initial.rebalance.delay.ms", "0"));
        totals = clients.consumer(Map.of("isolation.level", "read_committed", "fetch.max.wait.ms", 50));
        totals.assign(output);
    }

    /** The name is that of its client, its state directory and the host that it gives for queries. */
    public KafkaStreams start(String name, Map<String, ?> overrides) {
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>stream(id)
                .groupBy((key, number) -> number.substring(number.length() - 1), Grouped.as("digits"))
                .count(Materialized.as(STORE))
                .toStream()
                .mapValues(count -> Long.toString(count))
                .to(id + ".totals");
        Map<String, Object> config = new HashMap<>();
        config.put(StreamsConfig.APPLICATION_ID_CONFIG, id);
        config.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, clients.bootstrapServers());
        config.put(StreamsConfig.GROUP_PROTOCOL_CONFIG, "streams");
        config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        config.put(StreamsConfig.CLIENT_ID_CONFIG, name);
        config.put(StreamsConfig.STATE_DIR_CONFIG, state.resolve(name).toString());
        config.put(StreamsConfig.APPLICATION_SERVER_CONFIG, name + ":80");
        config.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);
        config.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
        config.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
        config.put(StreamsConfig.consumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG), 50);
        config.putAll(overrides);
        KafkaStreams instance = new KafkaStreams(builder.build(), new StreamsConfig(config));
        instance.setUncaughtExceptionHandler(failure -> {
            failures.add(failure);
            return StreamThreadExceptionResponse.REPLACE_THREAD;
        });
        instances.add(instance);
        instance.start();
        return instance;
    }

    /** Writes this many more numbers, a multiple of ten, and checks that every number so far has been counted once. */
    public void count(int numbers) {
        write(numbers);
        awaitCounts();
    }

    void write(int numbers) {
        Topics.writeNumbered(clients, id, PARTITIONS, 7, numbers);
        written += numbers;
    }

    void awaitCounts() {
        int seen = countsByDigit.values().stream().mapToInt(List::size).sum();
        Topics.take(totals, written - seen)
                .forEach(record -> countsByDigit
                        .computeIfAbsent(new String(record.key(), UTF_8), unused -> new ArrayList<>())
                        .add(Topics.value(record)));
        assertThat(countsByDigit.values()).hasSize(DIGITS).containsOnly(Topics.numbers(1, written / DIGITS + 1));
    }

    @Override
    public void close() {
        instances.forEach(instance -> instance.close(Topics.PATIENCE));
        totals.close();
    }
}
