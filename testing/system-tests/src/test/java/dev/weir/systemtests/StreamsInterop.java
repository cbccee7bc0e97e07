package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Materialized;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kafka Streams with {@code exactly_once_v2}, a repartition topic and a state store. */
class StreamsInterop extends SharedBroker {
    private static final int RECORDS_PER_ROUND = 20_000;
    private static final int DIGITS = 10;

    @TempDir
    Path state;

    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }

    /** Counts numbers by their last digit, and emits every count. */
    private KafkaStreams counter() {
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>stream("numbers")
                .groupBy((key, number) -> number.substring(number.length() - 1), Grouped.as("digits"))
                .count(Materialized.as("counts"))
                .toStream()
                .mapValues(count -> Long.toString(count))
                .to("totals");
        KafkaStreams streams = new KafkaStreams(
                builder.build(),
                new StreamsConfig(Map.of(
                        StreamsConfig.APPLICATION_ID_CONFIG,
                        "counter",
                        StreamsConfig.BOOTSTRAP_SERVERS_CONFIG,
                        broker.bootstrapServers(),
                        StreamsConfig.PROCESSING_GUARANTEE_CONFIG,
                        StreamsConfig.EXACTLY_ONCE_V2,
                        StreamsConfig.STATE_DIR_CONFIG,
                        state.toString(),
                        StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG,
                        0,
                        StreamsConfig.REPARTITION_PURGE_INTERVAL_MS_CONFIG,
                        500,
                        StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG,
                        Serdes.StringSerde.class,
                        StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG,
                        Serdes.StringSerde.class,
                        StreamsConfig.consumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG),
                        6000,
                        StreamsConfig.consumerPrefix(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG),
                        500)));
        streams.setUncaughtExceptionHandler(failure -> StreamThreadExceptionResponse.REPLACE_THREAD);
        streams.start();
        return streams;
    }

    @Test
    void everyRecordIsCountedOnceAcrossAKilledBrokerAndALostStore() throws Exception {
        Clients clients = broker.clients();
        clients.createTopic("numbers", 2, Map.of());
        List<TopicPartition> totals = clients.createTopic("totals", 1, Map.of());
        List<ConsumerRecord<byte[], byte[]>> emitted = new ArrayList<>();
        try (var reader = clients.consumer(Map.of(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed"))) {
            reader.assign(totals);
            Topics.writeNumbered(clients, "numbers", 2, 7, RECORDS_PER_ROUND);
            KafkaStreams first = counter();
            try (first) {
                emitted.addAll(Topics.take(reader, 1));
                broker.kill();
                broker.start();
                emitted.addAll(Topics.take(reader, RECORDS_PER_ROUND - emitted.size()));
            }
            first.cleanUp();

            Topics.writeNumbered(clients, "numbers", 2, 7, RECORDS_PER_ROUND);
            KafkaStreams second = counter();
            try (second) {
                emitted.addAll(Topics.take(reader, RECORDS_PER_ROUND));
                var repartitioned = List.of(new TopicPartition("counter-digits-repartition", 0));
                await().atMost(Topics.PATIENCE)
                        .pollInSameThread()
                        .untilAsserted(() -> assertThat(
                                        reader.beginningOffsets(repartitioned).values())
                                .as("purged")
                                .allMatch(start -> start > 0));
            }
        }
        Map<String, List<String>> countsByDigit = emitted.stream()
                .collect(Collectors.groupingBy(
                        record -> new String(record.key(), UTF_8),
                        Collectors.mapping(Topics::value, Collectors.toList())));
        assertThat(countsByDigit.values())
                .hasSize(DIGITS)
                .containsOnly(Topics.numbers(1, 2 * RECORDS_PER_ROUND / DIGITS + 1));
    }
}
