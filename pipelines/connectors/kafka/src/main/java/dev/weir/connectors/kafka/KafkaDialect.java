package dev.weir.connectors.kafka;

import java.util.Locale;

/** The three spellings of the Kafka components, which differ in their field names and defaults. */
enum KafkaDialect {
    KAFKA,
    KAFKA_FRANZ,
    REDPANDA;

    String componentName() {
        return name().toLowerCase(Locale.ROOT);
    }

    <T> T choose(T forKafka, T forTheOthers) {
        return this == KAFKA ? forKafka : forTheOthers;
    }
}
