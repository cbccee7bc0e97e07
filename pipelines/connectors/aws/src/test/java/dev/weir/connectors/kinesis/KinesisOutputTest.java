package dev.weir.connectors.kinesis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.connectors.aws.AwsFields;
import dev.weir.connectors.aws.MockAws;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Against a server that only records: kinesis-local takes about a second of CPU time for each megabyte. */
class KinesisOutputTest {
    private static final Map<String, String> WRITTEN = Map.of("SequenceNumber", "1");

    private static List<String> textsOf(MockAws.Call call) {
        return !(call.json().get("Records") instanceof List<?> records)
                ? List.of()
                : records.stream()
                        .map(record -> (String) ((Map<?, ?>) record).get("Data"))
                        .map(data -> new String(Base64.getDecoder().decode(data), UTF_8))
                        .toList();
    }

    private static Object answerEach(MockAws.Call call, Map<String, String> result) {
        return Map.of("Records", Collections.nCopies(textsOf(call).size(), result));
    }

    private static String output(MockAws kinesis, String key, String more) {
        return "{stream: events, %s, partition_key: '%s'%s}".formatted(kinesis.fields(), key, more);
    }

    @Test
    void aBatchIsSplitByBytesAndByCount() throws Exception {
        List<String> texts = IntStream.range(0, 520)
                .mapToObj(n -> n + " ".repeat(n < 7 ? 900_000 : 0))
                .toList();
        try (MockAws kinesis = new MockAws(call -> answerEach(call, WRITTEN));
                ComponentTester tester = new ComponentTester()) {
            tester.output("aws_kinesis: " + output(kinesis, "${! this }", ""))
                    .write(texts.stream().map(Message::of).toList());

            List<List<String>> requests =
                    kinesis.calls.stream().map(KinesisOutputTest::textsOf).toList();
            assertThat(requests).extracting(List::size).containsExactly(5, 500, 15);
            assertThat(requests.stream().flatMap(List::stream).toList().equals(texts))
                    .as("each record once, whole and in order")
                    .isTrue();
        }
    }

    @Test
    void aRequestThatTimesOutIsSentAgainInSmallerOnes() throws Exception {
        Component impatient = Component.output(
                "impatient",
                "",
                AwsFields.with(
                        KinesisFields.STREAM,
                        KinesisFields.PARTITION_KEY,
                        KinesisFields.HASH_KEY,
                        KinesisFields.BACKOFF),
                (config, context) -> new KinesisOutput(config, context, Duration.ofSeconds(2)));
        List<String> texts = IntStream.range(10, 22).mapToObj(Integer::toString).toList();
        List<String> written = new CopyOnWriteArrayList<>();
        try (MockAws kinesis = new MockAws(call -> {
                    Thread.sleep(textsOf(call).size() > 8 ? 60_000 : 0);
                    written.addAll(textsOf(call));
                    return answerEach(call, WRITTEN);
                });
                ComponentTester tester = new ComponentTester(impatient)) {
            tester.output("impatient: " + output(kinesis, "${! this }", ""))
                    .write(texts.stream().map(Message::of).toList());

            assertThat(written).isEqualTo(texts);
            assertThat(kinesis.calls)
                    .extracting(call -> textsOf(call).size())
                    .startsWith(12)
                    .contains(1);
        }
    }

    @Test
    void maxRetriesSaysWhenARefusedRecordFailsOver() throws Exception {
        try (MockAws kinesis = new MockAws(call -> answerEach(call, Map.of("ErrorCode", "InternalFailure")));
                Pipeline pipeline = PipelineConfig.fromText("""
                        input: {generate: {count: 1, mapping: root = 1}}
                        output: {fallback: [aws_kinesis: %s, drop: {}]}""".formatted(
                                        output(kinesis, "k", ", max_retries: 2, backoff: {initial_interval: 1ms}")))
                        .load()
                        .start()) {
            assertThat(pipeline.awaitEnd()).isEmpty();
            assertThat(kinesis.calls)
                    .filteredOn(call -> !textsOf(call).isEmpty())
                    .hasSize(3);
        }
    }

    @Test
    void aThrottledRecordIsSentAgainAlthoughItsInputDoesNotReplay() throws Exception {
        var throttlesLeft = new AtomicInteger(2);
        Map<String, String> throttled = Map.of("ErrorCode", "ProvisionedThroughputExceededException");
        try (MockAws kinesis = new MockAws(call -> answerEach(
                        call, !textsOf(call).isEmpty() && throttlesLeft.getAndDecrement() > 0 ? throttled : WRITTEN));
                Pipeline pipeline = PipelineConfig.fromText(
                                """
                        input: {generate: {count: 1, mapping: root = 1, auto_replay_nacks: false}}
                        output: {aws_kinesis: %s}""".formatted(output(kinesis, "k", ", backoff: {initial_interval: 1ms}")))
                        .load()
                        .start()) {
            assertThat(pipeline.awaitEnd()).isEmpty();
            assertThat(pipeline.count("output_sent")).isEqualTo(1);
        }
    }

    @Test
    void aKeyThatIsNotUtf8IsRefused() throws Exception {
        try (MockAws kinesis = new MockAws(call -> answerEach(call, WRITTEN));
                ComponentTester tester = new ComponentTester()) {
            Output output = tester.output("aws_kinesis: " + output(kinesis, "${! content() }", ""));

            assertThatThrownBy(() -> output.write(List.of(Message.of(new byte[] {(byte) 0xc8}))))
                    .hasStackTraceContaining("not UTF-8");
            assertThat(kinesis.calls).isEmpty();
        }
    }
}
