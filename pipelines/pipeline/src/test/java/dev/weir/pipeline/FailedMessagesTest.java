package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.api.Checkpoint;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of a message that fails, for an input that does not end. */
class FailedMessagesTest {
    private static final String JOINED = "sink: {batching: {count: 5, period: 1s, processors: [join: {}]}}";

    private static Simulation with(long seed, String config) {
        String whole = config.contains("input:") ? config : "input: {source: {}}\n" + config;
        Simulation simulation =
                new Simulation(seed, whole.replace(';', '\n') + "\ncache_resources: [{label: c, memory: {}}]");
        simulation.fails = message -> Sample.of(message).offset() == 10;
        return simulation;
    }

    private static List<Sample> heldBackIn(FakePartition partition) {
        return partition.log.stream()
                .filter(sample -> sample.offset() >= 10
                        && sample.key() == partition.log.get(10).key())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pipeline: {processors: [fail: {}]};output: {sink: {}}",
                "pipeline: {threads: 1, processors: [fail: {}, log: {level: TRACE, message: '${! error() }'}]};output: {sink: {}}",
                "pipeline: {processors: [catch: [], try: [fail: {}]]};output: {" + JOINED + "}",
                "pipeline: {processors: [fail: {}]};output: {fallback: [sink: {}, sink: {}]}",
                "pipeline: {processors: [fail: {}]};output: {broker: {pattern: greedy, outputs: [sink: {}], batching: {period: 1s}}}",
                "pipeline: {processors: [fail: {}, catch: []]};output: {sink: {}};error_handling: {strict: true}",
                "pipeline: {processors: [fail: {}]};output: {sink: {}};error_handling: {strategy: reject}",
                "pipeline: {processors: [dedupe: {cache: c, key: '${! content() }'}, fail: {}]};output: {sink: {}}",
                "pipeline: {processors: [cache: {resource: c, operator: add, key: '${! content() }'}, catch: [mapping: root = deleted()], fail: {}]};output: {sink: {}}",
                "output: {sink: {}, processors: [fail: {}]}",
                "pipeline: {processors: [fail: {}]};output: {switch: {cases: [{check: '@offset >= 0', output: {sink: {}}}, {check: errored(), output: {sink: {}}}]}}",
                "pipeline: {processors: [fail: {}]};output: {broker: {outputs: [sink: {}, switch: {cases: [{check: errored(), output: {sink: {}}}]}]}}",
                "input: {source: {}, processors: [fail: {}]};pipeline: {processors: [switch: [{check: '@offset < 0', processors: [catch: []]}]]};output: {sink: {}}"
            })
    void itHoldsBackOnlyItsKeyUntilItIsProcessed(String config) {
        for (long seed = 0; seed < 8; seed++) {
            Simulation simulation = with(seed, config);
            FakePartition partition = simulation.partition(100, 5);

            simulation.runFor(Duration.ofSeconds(20));
            assertThat(simulation.await(partition.handle.checkpoint()).pending())
                    .isEqualTo(
                            heldBackIn(partition).stream().map(Sample::offset).toList());
            assertThat(simulation.sink().written)
                    .hasSize(100 - heldBackIn(partition).size());
            assertThat(simulation.engine.waitingFor())
                    .singleElement()
                    .asString()
                    .contains("the record of p0 at 10", "bad");
            assertThat(simulation.lastError()).contains("p0 at 10 is not written", "- reject_errored:");

            simulation.fails = message -> false;
            simulation.runToEnd();
            simulation.sink().assertInOrderOf(Sample::lane);
            assertThat(simulation.sink().written).hasSize(100);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pipeline: {processors: [fail: {}]};output: {" + JOINED + "}",
                "pipeline: {partitioning: '${! @key }', processors: [fail: {}]};output: {sink: {}}",
                "pipeline: {processors: [fail: {}]};output: {switch: {cases: [{check: '@offset >= 0', output: {sink: {}}}, {check: errored(), output: {sink: {}}}]}}",
                "output: {switch: {cases: [{check: 'if @offset == 10 { throw(\"no\") } else { true }', output: {sink: {}}}, output: {sink: {}}]}}",
                "output: {switch: {strict_mode: true, cases: [{check: '@offset != 10', output: {sink: {}}}]}}"
            })
    void aRevokeDoesNotWaitForItAndNothingPassesIt(String config) {
        for (long seed = 0; seed < 8; seed++) {
            Simulation simulation = with(seed, config);
            FakePartition partition = simulation.partition(100, 5);
            simulation.runFor(Duration.ofSeconds(20));

            Checkpoint<Integer> last = simulation.await(partition.revoke(Duration.ofSeconds(30)));

            assertThat(simulation.now()).isLessThan(Duration.ofSeconds(21));
            assertThat(last.acknowledgedThrough()).contains(9);
            assertThat(last.pending()).hasSameSizeAs(heldBackIn(partition));
            assertThat(simulation.sink().written)
                    .hasSize(100 - last.pending().size())
                    .doesNotContainAnyElementsOf(heldBackIn(partition));
            assertThat(simulation.scheduler.budget().used()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pipeline: {processors: [fail: {}]};output: {sink: {}};error_handling: {strict: false}",
                "pipeline: {processors: [fail: {}]};output: {sink: {}};error_handling: {strategy: none}",
                "pipeline: {processors: [fail: {}, catch: []]};output: {sink: {}};error_handling: {strategy: reject}",
                "pipeline: {processors: [try_catch: {processors: [fail: {}]}]};output: {sink: {}};error_handling: {strict: true}",
                "pipeline: {processors: [fail: {}, mapping: meta failed = errored()]};output: {sink: {}}",
                "pipeline: {processors: [fail: {}, switch: [{check: errored(), processors: [noop: {}]}]]};output: {sink: {}}",
                "pipeline: {processors: [fail: {}]};output: {sink: {}, processors: [resource: r]};processor_resources: [{label: r, for_each: [catch: []]}]",
                "pipeline: {processors: [fail: {}]};output: {switch: {cases: [{check: '!errored()', output: {sink: {}}}, output: {sink: {}}]}}",
                "pipeline: {processors: [fail: {}]};output: {switch: {cases: [{check: 'this.a == 1 || true', output: {sink: {}}}, output: {sink: {}}]}};error_handling: {strict: false}",
                "pipeline: {processors: [fail: {}]};output: {fallback: [reject_errored: {sink: {}}, sink: {}]}"
            })
    void aConfigThatDealsWithErrorsGetsItWritten(String config) {
        Simulation simulation = with(1, config);
        simulation.partition(30, 5);

        simulation.runToEnd();

        assertThat(simulation.sink().written).hasSize(30);
    }

    @Test
    void anArchiveDoesNotHideIt() {
        Simulation simulation = with(
                1,
                "input: {source: {batching: {count: 4}}};pipeline: {processors: [fail: {}, join: {}]};output: {sink: {}}");
        simulation.partition(20, 0);

        simulation.runFor(Duration.ofSeconds(20));

        assertThat(simulation.sink().written)
                .extracting(Sample::offset)
                .hasSize(16)
                .doesNotContain(8, 9, 10, 11);
    }

    @Test
    void whatAMappingMakesOfItIsWithheldToo() {
        Simulation simulation = with(
                1,
                "input: {source: {batching: {count: 4}}};pipeline: {processors: [fail: {}, mapping: 'root = if batch_index() == 0 { content().from(2) } else { deleted() }']};output: {sink: {}}");
        simulation.partition(20, 0);
        simulation.runFor(Duration.ofSeconds(20));

        assertThat(simulation.sink().written).hasSize(4);
    }

    @Test
    void aFallbackDoesNotWriteWhatItsFirstOutputWithheld() {
        Simulation simulation = with(
                1,
                "pipeline: {processors: [fail: {}]};output: {fallback: [switch: {cases: [{check: '@offset >= 0', output: {sink: {}}}, {check: errored(), output: {sink: {}}}]}, sink: {}]}");
        simulation.partition(20, 0);
        simulation.runFor(Duration.ofSeconds(20));

        assertThat(simulation.sink().written)
                .extracting(Sample::offset)
                .hasSize(19)
                .doesNotContain(10);
    }

    @Test
    void aDeadLetterWhoseOwnProcessorsFailIsNotWrittenEither() {
        Simulation simulation = with(
                1,
                "pipeline: {processors: [fail: {}]};output: {fallback: [reject_errored: {sink: {}}, {sink: {}, processors: [fail: {}]}]}");
        simulation.partition(20, 0);

        simulation.runFor(Duration.ofSeconds(20));

        assertThat(simulation.sink().written)
                .extracting(Sample::offset)
                .hasSize(19)
                .doesNotContain(10);
    }

    @Test
    void whatNoCaseOfASwitchTakesIsCounted() {
        Simulation simulation = with(1, "output: {switch: {cases: [{check: '@offset < 5', output: {sink: {}}}]}}");
        simulation.partition(30, 5);

        simulation.runToEnd();

        assertThat(simulation.counter("output_unmatched", Map.of())).isEqualTo(25);
    }

    @Test
    void dedupeForgetsWhatARevokeHasGivenUp() {
        Simulation simulation =
                with(1, "pipeline: {processors: [dedupe: {cache: c, key: '${! @offset }'}]};output: {sink: {}}");
        simulation.sink().refusesRecord = sample -> sample.offset() >= 10;
        FakePartition first = simulation.partition(30, 0);
        simulation.runFor(Duration.ofSeconds(1));
        simulation.await(first.revoke(Duration.ofSeconds(1)));
        simulation.sink().refusesRecord = sample -> false;

        simulation.partition(30, 0);
        simulation.runUntil(() -> simulation.sink().written.size() == 30);
        simulation.runFor(Duration.ofSeconds(1));

        assertThat(simulation.sink().written).extracting(Sample::offset).doesNotHaveDuplicates();
    }
}
