package dev.weir.harness;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Stock Java clients of one broker. They retry sooner than by default, so that waiting does not blur a timing. */
public record Clients(String bootstrapServers, Map<String, ?> security) {
    public Clients(String bootstrapServers) {
        this(bootstrapServers, Map.of());
    }

    /** Clients that log in by SASL, over TLS if these do. */
    public Clients as(String user, String password, String mechanism) {
        Map<String, Object> config = new HashMap<>(security);
        config.put(
                "security.protocol", security.containsKey("ssl.truststore.location") ? "SASL_SSL" : "SASL_PLAINTEXT");
        config.put("sasl.mechanism", mechanism);
        config.put(
                "sasl.jaas.config",
                "org.apache.kafka.common.security.%sLoginModule required username=\"%s\" password=\"%s\";"
                        .formatted(mechanism.equals("PLAIN") ? "plain.Plain" : "scram.Scram", user, password));
        return new Clients(bootstrapServers, config);
    }

    public Admin admin() {
        return Admin.create(config(Map.of()));
    }

    public KafkaProducer<byte[], byte[]> producer(Map<String, ?> overrides) {
        return new KafkaProducer<>(config(overrides), new ByteArraySerializer(), new ByteArraySerializer());
    }

    public KafkaConsumer<byte[], byte[]> consumer(Map<String, ?> overrides) {
        Map<String, Object> config = config(overrides);
        config.putIfAbsent(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        config.putIfAbsent(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** It acknowledges only what it is told to, unless the overrides say otherwise. */
    public KafkaShareConsumer<byte[], byte[]> shareConsumer(String group, Map<String, ?> overrides) {
        Map<String, Object> config = config(overrides);
        config.put(ConsumerConfig.GROUP_ID_CONFIG, group);
        config.putIfAbsent(ConsumerConfig.SHARE_ACKNOWLEDGEMENT_MODE_CONFIG, "explicit");
        return new KafkaShareConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Returns once the broker shows the settings, which on Apache Kafka is some time after it has replied. */
    public void configureGroup(String group, Map<String, String> settings)
            throws ExecutionException, InterruptedException {
        var resource = new ConfigResource(ConfigResource.Type.GROUP, group);
        List<AlterConfigOp> changes = settings.entrySet().stream()
                .map(setting -> new AlterConfigOp(
                        new ConfigEntry(setting.getKey(), setting.getValue()), AlterConfigOp.OpType.SET))
                .toList();
        try (Admin admin = admin()) {
            admin.incrementalAlterConfigs(Map.of(resource, changes)).all().get();
            for (int looks = 0; looks < 1000; looks++) {
                var shown = requireNonNull(admin.describeConfigs(List.of(resource))
                                .values()
                                .get(resource))
                        .get();
                if (settings.entrySet().stream()
                        .allMatch(setting -> setting.getValue()
                                .equals(shown.get(setting.getKey()).value()))) {
                    return;
                }
                Thread.sleep(10);
            }
        }
        throw new IllegalStateException("The broker does not show the settings of group " + group);
    }

    /** Returns the partitions once all are served, which on Apache Kafka is some time after it has replied. */
    public List<TopicPartition> createTopic(String name, int partitionCount, Map<String, String> configs)
            throws ExecutionException, InterruptedException {
        List<TopicPartition> partitions = IntStream.range(0, partitionCount)
                .mapToObj(i -> new TopicPartition(name, i))
                .toList();
        try (Admin admin = admin()) {
            admin.createTopics(
                            List.of(new NewTopic(name, Optional.of(partitionCount), Optional.empty()).configs(configs)))
                    .all()
                    .get();
        }
        // Unlike the admin client, a consumer keeps asking about a topic that the broker does not know yet.
        try (var consumer = consumer(Map.of(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false))) {
            consumer.assign(partitions);
            consumer.endOffsets(partitions, Duration.ofMinutes(2));
        }
        return partitions;
    }

    public Map<String, Object> config(Map<String, ?> overrides) {
        Map<String, Object> config = new HashMap<>(Map.of(
                CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers,
                CommonClientConfigs.RETRY_BACKOFF_MS_CONFIG, 10,
                CommonClientConfigs.RETRY_BACKOFF_MAX_MS_CONFIG, 100,
                CommonClientConfigs.RECONNECT_BACKOFF_MS_CONFIG, 10,
                CommonClientConfigs.RECONNECT_BACKOFF_MAX_MS_CONFIG, 100));
        config.putAll(security);
        config.putAll(overrides);
        return config;
    }
}
