package dev.weir.systemtests;

import static org.awaitility.Awaitility.await;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import dev.weir.pipeline.Pipeline;
import java.nio.file.Path;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class KafkaComponentsInterop extends KafkaComponentsContract {
    @Override
    BrokerProcess prepare(Path directory) throws Exception {
        return ApacheKafka.prepare(directory);
    }

    @Test
    void aPipelineIsNotReadyWhileItsBrokerIsGone() throws Exception {
        TopicPartition partition = create("", 1).get(0);
        Pipeline pipeline = start("input: {kafka: {topics: [TOPIC]}}\noutput: {probe: {}}");
        await().atMost(Topics.PATIENCE).until(pipeline::isReady);
        broker.kill();
        try {
            await().atMost(Topics.PATIENCE).until(() -> !pipeline.isReady());
        } finally {
            broker.start();
        }
        await().atMost(Topics.PATIENCE).until(pipeline::isReady);
        write(partition, "1");
        awaitWritten("1");
    }
}
