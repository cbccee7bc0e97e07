package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.RestartableServer;
import dev.weir.harness.RunningProgram;
import dev.weir.harness.WeirProcess;
import dev.weir.systemtests.Topics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class KafkaContractTest {
    private static BrokerProcess broker;

    private final RestartableServer restartable = new RestartableServer() {
        @Override
        public RunningProgram program() {
            return broker;
        }

        @Override
        public void restart() throws IOException, InterruptedException {
            broker.start();
        }
    };

    @BeforeAll
    static void startBroker(@TempDir Path directory) throws Exception {
        broker = WeirProcess.serve(WeirProcess.fromClassPath(), directory);
        broker.start();
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @Nested
    class In extends InputContract {
        @Override
        protected Source source() {
            return Source.ACKNOWLEDGED;
        }

        @Override
        protected Optional<RestartableServer> server() {
            return Optional.of(restartable);
        }

        @Override
        protected void create() throws Exception {
            broker.clients().createTopic(name, 1, Map.of());
        }

        @Override
        protected String input() {
            return "kafka_franz: {seed_brokers: ['%s'], topics: [%s], consumer_group: %2$s, fetch_max_wait: 100ms}"
                    .formatted(broker.bootstrapServers(), name);
        }

        /** A consumer that fails is replaced, and the new one waits for the old one's session to end. */
        @AfterEach
        void itKeptItsConsumer() {
            assertThat(log()).doesNotContain("cannot be cast");
        }

        @Override
        protected void feed(List<Sample> samples) {
            try (var producer = broker.clients().producer(Map.of())) {
                for (Sample sample : samples) {
                    var unused = producer.send(new ProducerRecord<>(name, sample.bytes()));
                }
            }
        }
    }

    @Nested
    class Out extends OutputContract {
        @Override
        protected Destination destination() {
            return Destination.SEQUENCE;
        }

        @Override
        protected Optional<RestartableServer> server() {
            return Optional.of(restartable);
        }

        @Override
        protected void create() throws Exception {
            broker.clients().createTopic(name, 1, Map.of());
        }

        @Override
        protected String output() {
            return "kafka_franz: {seed_brokers: ['%s'], topic: %s}".formatted(broker.bootstrapServers(), name);
        }

        @Override
        protected Optional<String> outputThatRefusesBadSamples() {
            return Optional.of(
                    output().replace(name, "'${! if this.bad { \"no such name\" } else { \"" + name + "\" } }'"));
        }

        @Override
        protected List<Integer> read() {
            return Topics.read(broker.clients(), new TopicPartition(name, 0)).stream()
                    .map(Sample::numberIn)
                    .toList();
        }
    }
}
