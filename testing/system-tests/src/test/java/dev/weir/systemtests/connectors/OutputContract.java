package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.Pipeline;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** What every output promises. */
public abstract class OutputContract extends ConnectorContract {
    /** What the other side does with a message. */
    protected enum Destination {
        /** Confirms it, and keeps it in the order of arrival, as a topic does. */
        SEQUENCE,
        /** Confirms it, and keeps it in no order that can be seen, as a bucket does. */
        SET,
        /** Confirms it, and passes it to whoever listens. {@link #create} starts to listen, also after a restart. */
        BROADCAST,
        /** Confirms nothing, as a socket does. {@link #create} starts to listen, also after a restart. */
        STREAM;

        boolean keeps() {
            return this == SEQUENCE || this == SET;
        }
    }

    protected final SampleSource source = new SampleSource();

    protected abstract Destination destination();

    /** The YAML under {@code output}, which writes to {@link #name}. Each message is a {@link Sample#json}. */
    protected abstract String output();

    /** The numbers of all samples that have arrived so far, in their order, as the bare client finds them. */
    protected abstract List<Integer> read() throws Exception;

    /** As {@link #output}, but the samples with {@code "bad":true} cannot be written. Empty if any message can. */
    protected Optional<String> outputThatRefusesBadSamples() {
        return Optional.empty();
    }

    /** As {@link #output}, with {@link #WRONG_SECRET} as its password. Empty if it takes none. */
    protected Optional<String> outputWithWrongSecret() {
        return Optional.empty();
    }

    @Test
    final void keysKeepTheirOrderThroughEightThreads() throws Exception {
        create();
        Pipeline pipeline = startOutput(output(), KEYED);

        send(Sample.range(0, 200));
        if (!destination().keeps()) {
            awaitArrived(0, 200);
        }

        assertThat(read()).containsExactlyInAnyOrderElementsOf(Sample.numbers(0, 200));
        assertInOrder();
        pipeline.close();
        assertThat(pipeline.awaitEnd()).isEmpty();
    }

    @TestFactory
    final Stream<DynamicTest> whatIsRefusedGoesToAFallbackAndTheRestIsWritten() {
        return given(outputThatRefusesBadSamples(), output -> {
            create();
            startOutput("fallback:\n  -\n" + output.indent(4) + "  - sink: {}", KEYED);

            send(Sample.range(0, 40));

            List<Integer> good = new ArrayList<>(Sample.numbers(0, 40));
            good.removeAll(List.of(3, 13, 23, 33));
            assertThat(sink.written).containsExactlyInAnyOrder(3, 13, 23, 33);
            await("the others have arrived", () -> read().containsAll(good));
            assertThat(read()).isSubsetOf(good);
            assertInOrder();
        });
    }

    @TestFactory
    final Stream<DynamicTest> aFrozenServerGetsNothingAcknowledgedAndTheBacklogStaysOutsideTheHeap() {
        return given(server(), server -> {
            create();
            Pipeline pipeline = startOutput(output(), SMALL_BUDGET);
            send(Sample.range(0, 1));
            long bytesBefore = liveHeapBytes();

            server.pause();
            try {
                source.offer(Sample.range(1, 10));
                source.offer(Sample.range(10, FLOOD, LARGE_BYTES));
                await("it reads", () -> pipeline.count("input_received") > 10);
                awaitSteady(() -> pipeline.count("input_received"));

                assertFloodIsNotInHeap(bytesBefore);
                if (destination() != Destination.STREAM) {
                    assertThat(source.acknowledged).containsExactly(0);
                }
                // The rest of the flood would only take time.
                pipeline.pause();
            } finally {
                server.resume();
            }

            int taken = (int) pipeline.count("input_received");
            await("what it took is acknowledged", () -> source.acknowledged.size() >= taken);
            awaitArrived(0, taken);
        });
    }

    @TestFactory
    final Stream<DynamicTest> itSaysThatItsServerIsKilledAndGoesOnWhenThatIsBack() {
        return given(server(), server -> {
            create();
            Pipeline pipeline = startOutput(output(), KEYED);
            send(Sample.range(0, 50));

            server.kill();
            try {
                source.offer(Sample.range(50, 100));
                // A client that retries by itself, as Kafka's does, fails no write. Then the stall is what is reported.
                await(
                        "it reports the failure",
                        () -> pipeline.status().lastFailure().isPresent()
                                || pipeline.status().stalled());
                if (destination() != Destination.STREAM) {
                    assertThat(source.acknowledged).hasSize(50);
                }
            } finally {
                server.restart();
            }

            await("the waiting samples are acknowledged", () -> source.acknowledged.size() == 100);
            if (!destination().keeps()) {
                create();
            }
            send(Sample.range(100, 150));
            awaitArrived(destination().keeps() ? 0 : 100, 150);
            if (serverKeepsOrderThroughRestart()) {
                assertInOrder();
            }
            await("it is ready again", pipeline::isReady);
        });
    }

    @TestFactory
    final Stream<DynamicTest> aWrongSecretIsReportedAndNeverShown() {
        return given(outputWithWrongSecret(), output -> {
            create();
            source.offer(Sample.range(0, 1));
            String yaml = "input: {samples: {}}\nshutdown_timeout: 200ms\noutput:\n" + output.indent(2);
            assertFailsWithoutShowingTheSecret(output, start(yaml, source.component()));
            assertThat(source.acknowledged).isEmpty();
        });
    }

    /** Runs the input {@code samples} into this output, with these settings under {@code pipeline}. */
    protected final Pipeline startOutput(String output, String settings) {
        return start(
                "input: {samples: {}}\npipeline: {" + settings + "}\noutput:\n" + output.indent(2), source.component());
    }

    /** Returns once they are acknowledged. */
    protected final void send(List<Sample> samples) {
        source.offer(samples);
        await(
                "the samples are acknowledged",
                () -> samples.stream().allMatch(sample -> source.acknowledged.contains(sample.n())));
    }

    private void awaitArrived(int from, int to) {
        await(
                "the samples from " + from + " to " + to + " have arrived",
                () -> new HashSet<>(read()).containsAll(Sample.numbers(from, to)));
    }

    private void assertInOrder() throws Exception {
        if (destination() != Destination.SET) {
            assertInOrderByKey(read());
        }
    }
}
