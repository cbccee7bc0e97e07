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
import dev.weir.pipeline.api.SourceRecord;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.api.UnrecoverableException;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
    void anInputThatEndsFailsForARecordThatIsWithheldFromItsOwnPartition() throws InterruptedException {
        Input input = new Input() {
            @Override
            public InputPolicy policy() {
                return InputPolicy.DEFAULT.withEnd(true);
            }

            @Override
            public void run(Intake intake) {
                intake.<Integer>open("rows")
                        .send(List.of(new SourceRecord<>(0, null, List.of(Message.of("not json")))));
            }
        };

        assertThat(start("pipeline: {processors: [mapping: root = this]}", input)
                        .awaitEnd())
                .hasValue("1 record was not written, because processing failed");
    }

    private static Input finite(List<String> texts, List<CompletableFuture<Void>> answers) {
        return new Input() {
            @Override
            public InputPolicy policy() {
                return InputPolicy.DEFAULT.withEnd(true);
            }

            @Override
            public void run(Intake intake) throws InterruptedException {
                for (String text : texts) {
                    answers.add(submit(intake, text));
                }
            }
        };
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"ordering: key|900", "ordering: partition|3", "partitioning: '${! this % 2 }'|501"})
    void anInputThatEndsGivesUpWhatFailsAndTheRestOfItsKey(String ordering, int writtenCount)
            throws InterruptedException {
        List<CompletableFuture<Void>> answers = new CopyOnWriteArrayList<>();
        Pipeline pipeline = start(
                "pipeline: {" + ordering + ", processors: [mapping: 'root = if this % 10 == 3 { throw(\"no\") }']}",
                finite(IntStream.range(0, 1000).mapToObj(Integer::toString).toList(), answers));

        assertThat(pipeline.awaitEnd()).get().asString().contains("not written, because processing failed");

        assertThat(written).hasSize(writtenCount).noneMatch(text -> text.endsWith("3"));
        assertThat(answers.get(3)).isCompletedExceptionally();
    }

    @Test
    void aWriteThatHangsDelaysNoAnswerToTheQuickOnesBeforeIt() throws InterruptedException {
        List<String> texts = IntStream.range(0, 3000)
                .mapToObj(number -> number == 2990 ? "block" : Integer.toString(number))
                .toList();
        List<CompletableFuture<Void>> answers = new CopyOnWriteArrayList<>();
        CountDownLatch submitted = new CountDownLatch(1);
        Pipeline pipeline = start("shutdown_timeout: 50ms", intake -> {
            finite(texts, answers).run(intake);
            submitted.countDown();
        });
        submitted.await();

        answers.subList(0, 2990).forEach(CompletableFuture::join);
        pipeline.requestStop();

        assertThat(pipeline.awaitEnd()).get().asString().contains("10 records unwritten");
        assertThat(written).isEqualTo(texts.subList(0, 2990));
    }

    @Test
    void aDuplicateSucceedsOnlyIfItsOriginalIsWritten() throws InterruptedException {
        CountDownLatch ended = new CountDownLatch(1);
        List<CompletableFuture<Void>> answers = new CopyOnWriteArrayList<>();
        Pipeline pipeline = start("""
        pipeline: {ordering: partition, processors: [dedupe: {cache: c, key: k}]}
        cache_resources: [{label: c, memory: {}}]
        shutdown_timeout: 50ms""", intake -> {
            finite(List.of("block", "again"), answers).run(intake);
            ended.countDown();
        });
        ended.await();

        pipeline.close();

        assertThat(answers).hasSize(2).allMatch(CompletableFuture::isCompletedExceptionally);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mapping: %s",
                "for_each: [mapping: %s]",
                "branch: {processors: [noop: {}], result_map: %s}",
                "branch: {request_map: %s, processors: [mapping: root = 1]}"
            })
    void aBatchCannotGrowWithoutBound(String processor) throws InterruptedException {
        Pipeline pipeline = start(
                """
        pipeline:
          max_bytes: 16MiB
          processors:
            - unarchive: {format: lines}
            - %s
            - mapping: root = error().or("fine")
            - dedupe: {cache: c, key: '${! content() }'}
            - split: {}
        cache_resources: [{label: c, memory: {}}]""".formatted(processor.formatted("'root = \"x\".repeat(1000000)'")),
                finite(List.of("a\n".repeat(40)), new ArrayList<>()));

        assertThat(pipeline.awaitEnd()).isEmpty();
        assertThat(written).hasSize(2).startsWith("fine").last().asString().contains("the batch expands to more than");
    }

    @Test
    void threadsThatExpandTooMuchTogetherTakeTurns() throws InterruptedException {
        Pipeline pipeline = start("""
        pipeline:
          threads: 4
          max_bytes: 16MiB
          processors:
            - mapping: root = range(0, this).map_each(n -> "x".repeat(1000000)).join().compress("zstd")
            - decompress: {algorithm: zstd}
            - sleep: {duration: 20ms}
            - mapping: root = content().length()""", finite(List.of("9", "9", "20", "9", "9", "9"), new ArrayList<>()));

        assertThat(pipeline.awaitEnd()).contains("1 record was not written, because processing failed");
        assertThat(written).hasSize(5).containsOnly("9000000");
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
