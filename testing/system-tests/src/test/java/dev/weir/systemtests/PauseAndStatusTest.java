package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.host.PipelineStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;

/** What an operator sees of a running pipeline, and does to it. */
class PauseAndStatusTest {
    private static final int RECORDS = 10;

    private final List<String> written = new CopyOnWriteArrayList<>();
    private final Semaphore toRead = new Semaphore(RECORDS);
    private volatile boolean down;

    private static ConditionFactory soon() {
        return await().pollInterval(Duration.ofMillis(5));
    }

    private PipelineConfig configOf(String output) {
        return PipelineConfig.fromText("input: {numbers: {}}\noutput: " + output)
                .component(Component.input("numbers", "", Type.block(), (config, context) -> intake -> {
                    intake.connected();
                    for (int number = 0; number < RECORDS; number++) {
                        toRead.acquire();
                        var unused = intake.submit(List.of(Message.of(Integer.toString(number))));
                    }
                }))
                .component(Component.output("sink", "", Type.block(), (config, context) -> new Output() {
                    @Override
                    public OutputPolicy policy() {
                        return OutputPolicy.of(OutputPolicy.Order.KEPT);
                    }

                    @Override
                    public void write(List<Message> batch) throws IOException {
                        if (down) {
                            throw new IOException("down");
                        }
                        batch.forEach(message -> written.add(message.text()));
                    }
                }))
                .component(Component.output("other", "", Type.block(), (config, context) -> new Output() {
                    @Override
                    public OutputPolicy policy() {
                        return OutputPolicy.of(OutputPolicy.Order.KEPT);
                    }

                    @Override
                    public void write(List<Message> batch) {}
                }))
                .load();
    }

    @Test
    void aMessageThatFansOutIsWrittenOnceAndOnlyWhenEveryOutputHasIt() throws InterruptedException {
        down = true;
        try (Pipeline pipeline =
                configOf("{broker: {outputs: [other: {}, sink: {}]}}").start()) {
            soon().untilAsserted(() -> assertThat(pipeline.status().sinks())
                    .extracting(
                            PipelineStatus.Sink::kind,
                            PipelineStatus.Sink::written,
                            PipelineStatus.Sink::lastWriteFailed)
                    .containsExactly(tuple("other", (long) RECORDS, false), tuple("sink", 0L, true)));
            assertThat(pipeline.status().written()).isZero();

            down = false;
            assertThat(pipeline.awaitEnd()).isEmpty();
            assertThat(pipeline.status().written()).isEqualTo(RECORDS);
        }
    }

    @Test
    void whatIsDroppedOnFailureIsNotWritten() throws InterruptedException {
        down = true;
        try (Pipeline pipeline = configOf(
                        "{drop_on: {error: true, output: {broker: {pattern: fan_out_fail_fast, outputs: [sink: {}, sink: {}]}}}}")
                .start()) {
            assertThat(pipeline.awaitEnd()).isEmpty();
            assertThat(pipeline.status().written()).isZero();
        }
    }

    @Test
    void aPauseWritesTheOpenBatchAndReadsOnFromItsPlaceAfterwards() throws InterruptedException {
        toRead.acquire(RECORDS - 3);
        try (Pipeline pipeline = configOf("{broker: {batching: {count: 100}, outputs: [sink: {}]}}")
                .start()) {
            soon().until(() -> pipeline.count("input_received") == 3);
            pipeline.pause();
            toRead.release(RECORDS);
            soon().until(() -> written.size() >= 3 && toRead.availablePermits() < RECORDS);
            assertThat(pipeline.count("input_received")).isEqualTo(3);

            pipeline.resume();
            assertThat(pipeline.awaitEnd()).isEmpty();
            assertThat(written)
                    .containsExactlyInAnyOrderElementsOf(IntStream.range(0, RECORDS)
                            .mapToObj(Integer::toString)
                            .toList());
        }
    }

    @Test
    void oneThatStartsPausedStopsWithoutHavingRead() {
        Pipeline pipeline = configOf("{sink: {}}").startPaused();
        soon().until(() -> toRead.availablePermits() < RECORDS);
        pipeline.close();

        assertThat(pipeline.ended().join()).isEmpty();
        assertThat(written).isEmpty();
    }
}
