package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.StreamsGroupDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.junit.jupiter.api.Test;

class StreamsProtocolTest extends StreamsProtocolContract {
    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }

    @Test
    void aKilledBrokerCostsNoRebalanceAndNoCount() throws Exception {
        application.start("only", Map.of(StreamsConfig.NUM_STREAM_THREADS_CONFIG, 2));
        application.count(1000);
        int epoch = awaitStable(2).groupEpoch();

        broker.kill();
        broker.start();
        assertThat(awaitStable(2).groupEpoch()).isEqualTo(epoch);
        application.write(5000);
        broker.kill();
        broker.start();

        application.count(1000);
    }

    @Test
    void anInstanceThatComesBackGetsTheTasksWhoseStateItHasOnDisk() throws Exception {
        KafkaStreams first = application.start("ada", Map.of());
        awaitStable(1);
        application.start("bob", Map.of());
        List<String> withState = namesOf(shareOf(awaitStable(2), "ada").activeTasks()).stream()
                .filter(task -> task.startsWith("1_"))
                .toList();
        assertThat(withState).hasSize(2);
        application.count(1000);
        first.close();
        awaitStable(1);

        application.start("ada", Map.of());

        assertThat(namesOf(shareOf(awaitStable(2), "ada").activeTasks())).containsAll(withState);
        application.count(1000);
    }

    @Test
    void aStaticInstanceRestartsWithNoRebalance() throws Exception {
        Map<String, String> fixed = Map.of(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, "pod-0");
        KafkaStreams first = application.start("ada", fixed);
        application.start("bob", Map.of());
        application.count(1000);
        StreamsGroupDescription before = awaitStable(2);
        List<String> tasks = namesOf(shareOf(before, "ada").activeTasks());

        first.close();
        assertThat(namesOf(shareOf(describe(), "ada").activeTasks())).isEqualTo(tasks);
        application.start("ada", fixed);
        application.count(1000);

        assertThat(namesOf(shareOf(awaitStable(2), "ada").activeTasks())).isEqualTo(tasks);
        assertThat(describe().groupEpoch()).isEqualTo(before.groupEpoch());
        assertThat(application.failures).isEmpty();
    }
}
