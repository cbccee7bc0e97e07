package dev.weir.connectors.sqs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.connectors.aws.MockAws;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Type;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SqsInputTest {
    private static final String MD5_OF_X = "9dd4e461268c8034f5c8564e155c67a6";

    @Test
    void aSlowMessageStaysHiddenIsProcessedOnceAndIsDeletedByItsNewestHandle() throws Exception {
        AtomicInteger receives = new AtomicInteger();
        AtomicInteger processed = new AtomicInteger();
        CountDownLatch renewed = new CountDownLatch(1);
        CompletableFuture<String> deletion = new CompletableFuture<>();
        MockAws.Script queue = call -> {
            String action = call.header("X-Amz-Target");
            if (action.endsWith("ReceiveMessage")) {
                int count = receives.incrementAndGet();
                if (count <= 2) {
                    return Map.of(
                            "Messages",
                            List.of(Map.of(
                                    "MessageId",
                                    "m",
                                    "ReceiptHandle",
                                    "handle" + count,
                                    "Body",
                                    "x",
                                    "MD5OfBody",
                                    MD5_OF_X)));
                }
                Thread.sleep(50);
            } else if (action.endsWith("DeleteMessageBatch")) {
                deletion.complete(call.body());
            } else if (call.body().contains("handle2") && call.body().contains("\"VisibilityTimeout\":1")) {
                renewed.countDown();
            }
            return Map.of();
        };
        Component slow = Component.processor("slow", "", Type.block(), (config, context) -> batch -> {
            processed.addAndGet(batch.size());
            renewed.await();
            return List.of(batch);
        });
        try (MockAws aws = new MockAws(queue)) {
            String yaml =
                    "input: {aws_sqs: {url: '%s/1/q', message_timeout: 1s, %s}}\npipeline: {processors: [slow: {}]}\noutput: {drop: {}}"
                            .formatted(aws.endpoint(), aws.fields());
            try (Pipeline pipeline =
                    PipelineConfig.fromText(yaml).component(slow).load().start()) {
                assertThat(deletion.get(1, TimeUnit.MINUTES)).contains("handle2");
                assertThat(pipeline.count("input_received")).isEqualTo(1);
            }
        }
        assertThat(processed).hasValue(1);
    }
}
