package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.Pipeline;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** What every input promises. */
public abstract class InputContract extends ConnectorContract {
    /** What the other side does with a message. */
    protected enum Source {
        /** Keeps it until it is acknowledged, as Kafka does. */
        ACKNOWLEDGED,
        /** Is read to its end, and from its start each time, as a file is. */
        FINITE,
        /** Keeps it until it is read and no longer, as a Redis list does. */
        CONSUMED,
        /** Sends it to a running input, and waits for the answer, as an HTTP client does. */
        ANSWERED,
        /** Sends it to a running input, as fast as that reads, as a socket does. */
        STREAMED,
        /** Sends it to whoever listens, and may drop a listener that is slow, as Redis's pub/sub does. */
        BROADCAST;

        boolean keepsBacklog() {
            return this == ACKNOWLEDGED || this == FINITE || this == CONSUMED;
        }
    }

    private final ExecutorService feeder = Executors.newSingleThreadExecutor();
    private Future<?> feeding;

    protected abstract Source source();

    /**
     * The YAML under {@code input}, which reads {@link #name}. Messages must leave it with a sample's {@code n} and {@code key},
     * if need be through its own {@code processors}.
     */
    protected abstract String input();

    /** Adds these to the source, in order, through its bare client. A source that keeps no backlog is fed once the input is ready. */
    protected abstract void feed(List<Sample> samples) throws Exception;

    /** As {@link #input}, with {@link #WRONG_SECRET} as its password. Empty if it takes none. */
    protected Optional<String> inputWithWrongSecret() {
        return Optional.empty();
    }

    /**
     * For a server that is too slow for a flood that would show in the heap: how many samples the input has taken from it.
     * A smaller flood is then counted.
     */
    protected Optional<ToLongFunction<Pipeline>> samplesTaken() {
        return Optional.empty();
    }

    @AfterEach
    final void stopFeeding() {
        feeder.shutdownNow();
    }

    @Test
    final void keysKeepTheirOrderThroughEightThreadsAndASinkThatRefuses() throws Exception {
        Set<Integer> refused = ConcurrentHashMap.newKeySet();
        sink.refuses = n -> n % 25 == 3 && refused.add(n);
        Pipeline pipeline = startFed(Sample.range(0, 150), "pipeline: {" + KEYED + "}");

        awaitWritten(0, 150);
        if (source() == Source.FINITE) {
            await("the pipeline ends", () -> pipeline.ended().isDone());
        }
        pipeline.close();

        assertThat(pipeline.awaitEnd()).isEmpty();
        assertThat(sink.written).hasSize(150);
        assertInOrderByKey(sink.written);
    }

    @Test
    final void aBatchAtTheOutputNeverWaitsForItsOwnAcknowledgements() throws Exception {
        if (source() == Source.ANSWERED) {
            // A sender that waits for each answer fills no batch.
            startFed(Sample.range(0, 20), "", "{count: 100, period: 5ms}");
            awaitWritten(0, 20);
        } else {
            startFed(Sample.range(0, 200), "", "{count: 100, period: 200ms}");
            awaitWritten(0, 200);
        }
    }

    @Test
    final void nothingIsAcknowledgedBeforeTheOutputHasIt() throws Exception {
        boolean deliversAgain = source() == Source.ACKNOWLEDGED || source() == Source.FINITE;
        sink.holds = n -> n >= 20;
        Pipeline first = startFed(Sample.range(0, 21), deliversAgain ? "shutdown_timeout: 500ms" : "");
        await("the last sample is at the output", () -> sink.isHolding() && sink.written.size() >= 20);
        awaitSteady(() -> first.count("input_received"));

        if (deliversAgain) {
            first.close();
            sink.acceptAll();
            startInput(input(), "", "{}");
        } else {
            assertThat(source() == Source.ANSWERED && feeding.isDone())
                    .as("the sender has its answer")
                    .isFalse();
            // What cannot be read again must be written before the pipeline ends.
            first.requestStop();
            sink.acceptAll();
        }

        awaitWritten(0, 21);
    }

    @TestFactory
    final Stream<DynamicTest> aCleanStopLosesAndRepeatsNothing() {
        return given(Optional.of(source()).filter(it -> it == Source.ACKNOWLEDGED || it == Source.CONSUMED), unused -> {
            sink.holds = n -> n >= 20;
            Pipeline first = startFed(Sample.range(0, 300), "pipeline: {" + KEYED + "}");
            await("the output is slow", sink::isHolding);
            awaitSteady(() -> first.count("input_received"));
            first.requestStop();
            sink.acceptAll();
            assertThat(first.awaitEnd()).isEmpty();

            Pipeline second = startInput(input(), "pipeline: {" + KEYED + "}", "{}");
            awaitWritten(0, 300);
            second.close();

            assertThat(sink.written).hasSize(300);
            assertInOrderByKey(sink.written);
        });
    }

    @Test
    final void aSlowSinkLeavesTheBacklogOutsideTheHeap() throws Exception {
        sink.holds = n -> true;
        if (samplesTaken().isPresent()) {
            assertMostOfASmallFloodStaysInTheServer(samplesTaken().get());
            return;
        }
        long bytesBefore = liveHeapBytes();
        Pipeline pipeline = startFed(Sample.range(0, FLOOD, LARGE_BYTES), "pipeline: {" + SMALL_BUDGET + "}");
        await("the output is slow", sink::isHolding);
        if (source() == Source.BROADCAST) {
            feeding.get();
        }
        awaitSteady(() -> pipeline.count("input_received"));

        assertFloodIsNotInHeap(bytesBefore);

        sink.acceptAll();
        if (source() == Source.BROADCAST) {
            await("it reads again", () -> {
                feed(Sample.range(FLOOD, FLOOD + 1));
                return sink.written.contains(FLOOD);
            });
        } else {
            awaitWritten(0, FLOOD);
        }
    }

    @TestFactory
    final Stream<DynamicTest> itSaysThatItsServerIsKilledAndGoesOnWhenThatIsBack() {
        return given(server(), server -> {
            sink.holds = n -> n >= 20;
            Pipeline pipeline = startFed(Sample.range(0, 300), "pipeline: {" + KEYED + "}");
            await("the output is slow", sink::isHolding);
            if (source() == Source.BROADCAST) {
                feeding.get();
            }
            awaitSteady(() -> pipeline.count("input_received"));

            server.kill();
            try {
                sink.acceptAll();
                await("it is not ready", () -> !pipeline.isReady());
            } finally {
                server.restart();
            }

            if (source() != Source.FINITE) {
                await("it is ready again", pipeline::isReady);
                feed(Sample.range(300, 350));
                awaitWritten(300, 350);
            }
            if (source().keepsBacklog()) {
                awaitWritten(0, 300);
            }
            if (serverKeepsOrderThroughRestart()) {
                assertInOrderByKey(sink.written);
            }
        });
    }

    @TestFactory
    final Stream<DynamicTest> aWrongSecretIsReportedAndNeverShown() {
        return given(inputWithWrongSecret(), input -> {
            create();
            assertFailsWithoutShowingTheSecret(input, startInput(input, "", "{}"));
            assertThat(sink.written).isEmpty();
        });
    }

    /** Creates the source, and runs {@link #input} into the sink with these samples. */
    protected final Pipeline startFed(List<Sample> samples, String moreYaml) throws Exception {
        return startFed(samples, moreYaml, "{}");
    }

    protected final void awaitWritten(int from, int to) {
        await("the samples from " + from + " to " + to + " are written", () -> {
            if (feeding != null && feeding.isDone() && server().isEmpty()) {
                feeding.get();
            }
            return new HashSet<>(sink.written).containsAll(Sample.numbers(from, to));
        });
    }

    private void assertMostOfASmallFloodStaysInTheServer(ToLongFunction<Pipeline> taken) throws Exception {
        Pipeline pipeline = startFed(Sample.range(0, 300, 4 << 10), "pipeline: {max_bytes: 128KiB}");
        await("the pipeline is full", () -> sink.isHolding() && taken.applyAsLong(pipeline) >= 16);
        awaitSteady(() -> taken.applyAsLong(pipeline));

        int count = (int) taken.applyAsLong(pipeline);
        assertThat(count).isLessThan(200);

        sink.acceptAll();
        await("it reads on", () -> sink.written.size() > count);
    }

    private Pipeline startFed(List<Sample> samples, String moreYaml, String batching) throws Exception {
        create();
        if (source().keepsBacklog()) {
            feed(samples);
            return startInput(input(), moreYaml, batching);
        }
        Pipeline pipeline = startInput(input(), moreYaml, batching);
        await("it is ready", pipeline::isReady);
        feeding = feeder.submit(() -> {
            feed(samples);
            return null;
        });
        return pipeline;
    }

    private Pipeline startInput(String input, String moreYaml, String batching) {
        return start("input:\n" + input.indent(2) + "output: {sink: {batching: " + batching + "}}\n" + moreYaml);
    }
}
