package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Program;
import dev.weir.harness.RunningProgram;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class KinesisProcessInterop extends PipelineProcessContract {
    private KinesisFeed feed;

    @Override
    BrokerProcess prepare(Path directory) throws Exception {
        feed = new KinesisFeed(directory);
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }

    @AfterAll
    void stopServers() {
        feed.close();
    }

    @Override
    Feed feed() {
        return feed;
    }

    @Test
    void theExampleCopiesAStreamToATopic() throws Exception {
        feed.create("earthquakes", 1);
        feed.write("earthquakes", 5, 0, 600);
        TopicPartition topic =
                broker.clients().createTopic("earthquakes", 1, Map.of()).get(0);
        Program example = Aws.example("kinesis-to-topic", broker)
                .withVariable("KINESIS_ENDPOINT", feed.servers.kinesisEndpoint())
                .withVariable("DYNAMODB_ENDPOINT", feed.servers.dynamoEndpoint());

        try (RunningProgram weir = example.start(directory.resolve("example.log"))) {
            await().atMost(Topics.PATIENCE)
                    .untilAsserted(() -> assertThat(Topics.read(broker.clients(), topic))
                            .as(weir.log())
                            .containsExactlyInAnyOrderElementsOf(Topics.numbers(0, 600)));
            assertThat(weir.stop()).isZero();
        }
    }
}
