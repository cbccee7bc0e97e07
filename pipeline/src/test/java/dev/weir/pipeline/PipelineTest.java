package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.api.UnrecoverableException;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The engine on real threads. */
class PipelineTest {
    private final List<String> written = new CopyOnWriteArrayList<>();

    private Pipeline start(String settings, Input input) {
        Output output = new Output() {
            @Override
            public OutputPolicy policy() {
                return OutputPolicy.of(OutputPolicy.Order.KEPT);
            }

            @Override
            public void write(List<Message> batch) throws Exception {
                switch (batch.get(0).text()) {
                    case "refuse" -> throw new IOException("no");
                    case "block" -> new CountDownLatch(1).await();
                    default -> written.add(batch.get(0).text());
                }
            }
        };
        return PipelineConfig.fromText("input: {mine: {}}\noutput: {label: out, mine: {}}\n" + settings)
                .component(Component.input("mine", "", Type.block(), (config, context) -> input))
                .component(Component.output("mine", "", Type.block(), (config, context) -> output))
                .component(Component.processor(
                        "shout",
                        "",
                        Type.block(),
                        (config, context) -> Processor.forEach(message -> message.withText(message.text() + "!"))))
                .name("test")
                .load()
                .start();
    }

    private static CompletableFuture<Void> submit(Intake intake, String text) throws InterruptedException {
        return intake.submit(List.of(Message.of(text)));
    }

    @Test
    void aFiniteInputEndsThePipelineOnceAllIsWritten() throws InterruptedException {
        Pipeline pipeline = start("pipeline: {ordering: partition, processors: [shout: {}]}", intake -> {
            for (int i = 0; i < 2000; i++) {
                var unused = submit(intake, "" + i);
            }
        });

        assertThat(pipeline.awaitEnd()).isEmpty();

        assertThat(written)
                .isEqualTo(IntStream.range(0, 2000).mapToObj(i -> i + "!").toList());
        assertThat(pipeline.count("output_sent")).isEqualTo(2000);
        assertThat(Pipeline.metricsOf(() -> List.of(pipeline)).collect().stream())
                .filteredOn(snapshot -> snapshot.getMetadata().getName().equals("output_sent"))
                .flatExtracting(MetricSnapshot::getDataPoints)
                .singleElement()
                .extracting(point -> point.getLabels().toString())
                .isEqualTo("{label=\"out\",path=\"root.output\",stream=\"test\"}");
    }

    @Test
    void anInputThatFailsIsRunAgainUnlessItCannotRecover() throws InterruptedException {
        AtomicInteger runs = new AtomicInteger();
        Pipeline pipeline = start("", intake -> {
            var unused = submit(intake, "run");
            throw runs.incrementAndGet() < 3 ? new IOException("later") : new UnrecoverableException("never");
        });

        assertThat(pipeline.awaitEnd()).hasValue("root.input: never");
        assertThat(written).hasSize(3);
    }

    @Test
    void aRefusalReachesAnInputThatDoesNotReplay() throws InterruptedException {
        AtomicReference<CompletableFuture<Void>> answer = new AtomicReference<>();
        Pipeline pipeline = start("", new Input() {
            @Override
            public InputPolicy policy() {
                return InputPolicy.DEFAULT.withReplayedNacks(false);
            }

            @Override
            public void run(Intake intake) throws InterruptedException {
                answer.set(submit(intake, "refuse"));
            }
        });

        pipeline.awaitEnd();

        assertThatThrownBy(answer.get()::join).hasRootCauseMessage("no");
    }

    @Test
    void aStopCancelsABlockedWriteAtTheDeadlineAndSaysSo() throws Exception {
        CompletableFuture<CompletableFuture<Void>> answer = new CompletableFuture<>();
        Pipeline pipeline = start("shutdown_timeout: 100ms", intake -> {
            answer.complete(submit(intake, "block"));
            new CountDownLatch(1).await();
        });
        CompletableFuture<Void> acknowledgement = answer.get();

        pipeline.close();

        assertThat(pipeline.awaitEnd()).hasValue("shutdown_timeout passed with 1 records unwritten");
        assertThat(acknowledgement).isCompletedExceptionally();
    }
}
