package example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weir.bloblang.Mapping;
import dev.weir.bloblang.MessageView;
import dev.weir.embedded.Weir;
import dev.weir.embedded.WeirCluster;
import dev.weir.embedded.junit.WeirExtension;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.AppInfoParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.slf4j.spi.SLF4JServiceProvider;

@ExtendWith(WeirExtension.class)
@Timeout(60)
class EmbeddingTest {
    @Test
    void aBrokerServesThisProjectsClient() throws Exception {
        try (var weir = Weir.start()) {
            write(weir.bootstrapServers(), "greetings", "hello");
            assertEquals(List.of("hello"), read(weir.bootstrapServers(), "greetings", 1));
        }
    }

    @Test
    void aClusterGoesOnWithoutOneNode(WeirCluster cluster) throws Exception {
        write(cluster.bootstrapServers(), "orders", "before");
        cluster.stopNode(1);
        write(cluster.bootstrapServers(), "orders", "after");
        assertEquals(List.of("before", "after"), read(cluster.bootstrapServers(), "orders", 2));
    }

    @Test
    void aPipelineRunsACustomProcessor(Weir weir) throws Exception {
        write(weir.bootstrapServers(), "quiet", "{\"word\": \"hello\"}");
        PipelineConfig config = PipelineConfig.fromText("""
                        input:
                          kafka_franz: {topics: [quiet], consumer_group: shouting}
                        pipeline:
                          processors:
                            - mapping: root = this.word
                            - log: {message: Shouting}
                            - shout: '!'
                        output:
                          kafka_franz: {topic: loud}
                        """)
                .component(Shout.COMPONENT)
                .defaultBrokers(weir.bootstrapServers())
                .load();
        try (Pipeline pipeline = config.start()) {
            assertEquals(List.of("HELLO!"), read(weir.bootstrapServers(), "loud", 1));
        }
    }

    @Test
    void bloblangMapsJson() {
        Mapping mapping = Mapping.compile("root = this.place.uppercase()");
        MessageView quake = MessageView.of("{\"place\": \"Alaska\"}".getBytes(UTF_8));
        assertEquals("ALASKA", mapping.map(List.of(quake), 0).value());
    }

    @Test
    void weirLeavesTheChoiceOfLibrariesToThisProject() {
        assertEquals("3.9.1", AppInfoParser.getVersion());
        assertFalse(ServiceLoader.load(SLF4JServiceProvider.class).iterator().hasNext());
        for (String name : List.of("io.netty.buffer.ByteBuf", "com.fasterxml.jackson.core.JsonFactory")) {
            assertThrows(ClassNotFoundException.class, () -> Class.forName(name));
        }
    }

    private static void write(String brokers, String topic, String value) throws Exception {
        Map<String, Object> config = Map.of("bootstrap.servers", brokers, "compression.type", "lz4");
        try (var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>(topic, value)).get();
        }
    }

    private static List<String> read(String brokers, String topic, int count) {
        Map<String, Object> config =
                Map.of("bootstrap.servers", brokers, "group.id", "test", "auto.offset.reset", "earliest");
        try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
            consumer.subscribe(List.of(topic));
            List<String> values = new ArrayList<>();
            while (values.size() < count) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
            }
            return values;
        }
    }
}
