package dev.weir.broker;

import static dev.weir.broker.testing.TestBroker.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.TestBroker;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The stock Java client against the whole broker. */
class RoundTripTest {
    @TempDir
    Path dataDir;

    @ParameterizedTest
    @CsvSource({
        "none,all,non_polling",
        "gzip,1,non_polling_with_debounce",
        "snappy,0,polling",
        "lz4,all,non_polling",
        "zstd,all,non_polling"
    })
    void aGroupReadsWhatWasWrittenAlsoAfterARestart(String codec, String acks, String strategy) {
        try (TestBroker broker =
                TestBroker.start(dataDir, "fetch_read_strategy=" + strategy, "journal_checkpoint_bytes=200000")) {
            broker.createTopic("events", 4, "segment.bytes=100000");
            KafkaProducer<String, String> producer = broker.producer("compression.type=" + codec, "acks=" + acks);
            Random random = new Random(1);
            Map<Integer, List<String>> written = new TreeMap<>();
            List<Future<RecordMetadata>> sends = new ArrayList<>();
            for (int i = 0; i < 4000; i++) {
                String value = new BigInteger(1 + random.nextInt(3000), random).toString(36);
                written.computeIfAbsent(i % 4, partition -> new ArrayList<>()).add(value);
                sends.add(producer.send(new ProducerRecord<>("events", i % 4, "key", value)));
            }
            sends.forEach(send -> assertThat(get(send).topic()).isEqualTo("events"));

            assertThat(readAll(broker, "before", 4000)).isEqualTo(written);
            broker.restart();
            assertThat(readAll(broker, "after", 4000)).isEqualTo(written);
        }
    }

    private static Map<Integer, List<String>> readAll(TestBroker broker, String group, int count) {
        KafkaConsumer<String, String> consumer = broker.consumer("group.id=" + group);
        consumer.subscribe(List.of("events"));
        Map<Integer, List<String>> read = new TreeMap<>();
        for (int polls = 0, total = 0; total < count && polls < 600; polls++) {
            for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) {
                List<String> values = read.computeIfAbsent(record.partition(), partition -> new ArrayList<>());
                assertThat(record.offset()).isEqualTo(values.size());
                values.add(record.value());
                total++;
            }
        }
        return read;
    }
}
