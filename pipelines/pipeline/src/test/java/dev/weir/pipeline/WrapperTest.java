package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class WrapperTest {
    private static final String A = "sink: {name: a, batching: {count: 6}}";
    private static final String B = "sink: {name: b, order: not_kept}";

    private static Simulation with(long seed, String input, String output) {
        return new Simulation(seed, """
                input: {source: {checkpoint_limit: 30, %s}}
                pipeline: {threads: 4, processors: [fail: {}]}
                output: {%s}
                error_handling: {strict: false}
                """.formatted(input, output));
    }

    private static void makeUnreliable(Simulation simulation) {
        for (FakeSink sink : List.of(simulation.sink("a"), simulation.sink("b"))) {
            sink.refusesBatch = batch -> simulation.random.nextInt(100) < 15;
            sink.refusesRecord = sample -> simulation.random.nextInt(100) < 10;
        }
    }

    private static List<Sample> inOrderAtBoth(Simulation simulation) {
        simulation.sink("a").assertInOrderOf(Sample::lane);
        simulation.sink("b").assertInOrderOf(Sample::lane);
        return Stream.of("a", "b")
                .flatMap(name -> simulation.sink(name).written.stream())
                .toList();
    }

    @Property(tries = 20)
    void oneBadMessageInTenIsDeadLettered(@ForAll long seed, @ForAll boolean inBatches, @ForAll boolean flagged) {
        Simulation simulation = with(
                seed, inBatches ? "batching: {count: 10}" : "", "fallback: [reject_errored: {%s}, %s]".formatted(A, B));
        simulation.fails = message -> flagged && Sample.of(message).offset() % 10 == 3;
        simulation.sink("a").refusesRecord = sample -> sample.offset() % 10 == 3;
        simulation.partition(100, 4);

        simulation.runToEnd();

        assertThat(inOrderAtBoth(simulation)).hasSize(100);
        assertThat(simulation.sink("b").written).hasSize(10).allMatch(sample -> sample.offset() % 10 == 3);
        assertThat(simulation.sink("b").batches.get(0).get(0).metadata())
                .containsEntry("fallback_error", flagged ? "rejected due to failed processing: bad" : "refused");
    }

    @Property(tries = 20)
    void copiesOfOneOutputDoNotReorderAKey(@ForAll long seed, @ForAll boolean greedy) {
        Simulation simulation = with(
                seed,
                "",
                "broker: {pattern: %s, copies: 4, outputs: [%s]}".formatted(greedy ? "greedy" : "round_robin", B));
        makeUnreliable(simulation);
        simulation.partition(100, 4);
        simulation.runToEnd();

        assertThat(inOrderAtBoth(simulation)).hasSize(100);
    }

    static Stream<String> outputsThatWriteEachRecordOnce() {
        return Stream.of(
                        "fallback: [%s, %s]",
                        "fallback: [%2$s, %1$s]",
                        "fallback: [reject_errored: {%s}, %s]",
                        "fallback: [retry: {max_retries: 1, output: {%s}}, %s]",
                        "fallback: [{%s, processors: [wait: 1ms]}, %s]",
                        "fallback: [fallback: [%s, sink: {name: down}], sink: {name: down}, %s]",
                        "switch: {cases: [{check: '@offset %% 2 == 0', output: {%s}}, output: {%s}]}",
                        "broker: {pattern: round_robin, outputs: [%s, %s]}",
                        "broker: {pattern: greedy, batching: {count: 4}, outputs: [%s, %s]}")
                .map(output -> output.formatted(A, B));
    }

    @ParameterizedTest
    @MethodSource("outputsThatWriteEachRecordOnce")
    void orderHoldsAtEachDestinationWhileAllOfThemFail(String output) {
        for (long seed = 0; seed < 15; seed++) {
            Simulation simulation = with(seed, "", output);
            simulation.fails = message -> Sample.of(message).offset() % 7 == 0;
            simulation.sink("down").refusesBatch = batch -> true;
            makeUnreliable(simulation);
            FakePartition partition = simulation.partition(150, 5);

            simulation.runToEnd();

            assertThat(inOrderAtBoth(simulation))
                    .as("seed %d", seed)
                    .hasSize(150)
                    .containsAll(partition.log);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fallback: [%s, %s]",
                "fallback: [{%s, processors: [twice: {}]}, %s]",
                "fallback: [sink: {name: a, batching: {count: 5, processors: [join: {}]}}, %2$s]",
                "fallback: [broker: {pattern: fan_out_fail_fast, outputs: [%s, sink: {name: c}]}, %s]"
            })
    void batchesThatFailOverLoseNothing(String output) {
        for (long seed = 0; seed < 15; seed++) {
            Simulation simulation = with(seed, "batching: {count: 8}", output.formatted(A, B));
            makeUnreliable(simulation);
            FakePartition partition = simulation.partition(150, 5);

            simulation.runToEnd();

            assertThat(Stream.concat(simulation.sink("a").written.stream(), simulation.sink("b").written.stream()))
                    .as("seed %d", seed)
                    .containsAll(partition.log);
        }
    }

    @Property(tries = 60)
    void casesThatLeadToOneResourceKeepEachKeyInOrder(
            @ForAll long seed, @ForAll boolean batches, @ForAll boolean failsOver) {
        String cases = """
                switch: {cases: [{check: '@offset % 3 == 0', output: {resource: out, processors: [wait: 20ms]}}, \
                {check: '@offset % 3 == 1', output: {resource: out}}, output: {resource: out}]}""";
        Simulation simulation = new Simulation(seed, """
                input: {source: {%s}}
                output: {%s}
                output_resources: [{label: out, sink: {name: a, batching: {count: 6}}}]""".formatted(
                batches ? "batching: {count: 8}" : "", failsOver ? "fallback: [{%s}, %s]".formatted(cases, B) : cases));
        makeUnreliable(simulation);
        FakePartition partition = simulation.partition(150, 5);

        simulation.runToEnd();

        // A record that both outputs have refused may be written by both.
        assertThat(inOrderAtBoth(simulation)).containsAll(partition.log);
    }

    static Stream<String> primariesThatRefuseOutOfOrder() {
        String c = "sink: {name: c, order: not_kept}";
        String split = "switch: {cases: [{check: '@offset %% 3 == 0', output: {%s}}, output: {%s}]}";
        String batched = "sink: {name: %s, batching: {count: 5, processors: [wait: 1ms]}}";
        return Stream.of(
                "reject_errored: {" + A + "}",
                "reject_errored: {" + A + ", processors: [wait: 1ms]}",
                "retry: {max_retries: 1, output: {reject_errored: {" + A + "}}}",
                split.formatted(A, c),
                split.formatted(A, batched.formatted("c")),
                split.formatted(batched.formatted("a"), batched.formatted("c")),
                "broker: {batching: {count: 7}, outputs: [" + split.formatted(A, c) + "]}",
                "broker: {pattern: fan_out_fail_fast, outputs: [" + A + ", " + c + "]}",
                "broker: {pattern: fan_out_sequential_fail_fast, outputs: [" + A + ", " + c + "]}",
                "fallback: [" + split.formatted(A, c) + ", sink: {name: d}]");
    }

    @ParameterizedTest
    @MethodSource("primariesThatRefuseOutOfOrder")
    void aDeadLetterOutputGetsEachKeyInOrder(String primary) {
        for (long seed = 0; seed < 18; seed++) {
            String input = seed % 3 == 0 ? "" : "batching: {count: 8}";
            Simulation simulation = with(seed, input, "fallback: [{%s}, %s]".formatted(primary, B));
            simulation.fails = message -> Sample.of(message).offset() % 7 == 0;
            for (String name : List.of("a", "c", "d")) {
                simulation.sink(name).refusesBatch = batch -> simulation.random.nextInt(100) < 20;
                simulation.sink(name).refusesRecord = sample -> simulation.random.nextInt(100) < 20;
            }
            FakePartition partition = simulation.partition(100, 3);

            simulation.runToEnd();

            assertDeadLettersInKeyOrder(simulation, seed);
            assertThat(Stream.of("a", "b", "c", "d").flatMap(name -> simulation.sink(name).written.stream()))
                    .containsAll(partition.log);
        }
    }

    private static void assertDeadLettersInKeyOrder(Simulation simulation, long seed) {
        // A message that two outputs of a broker refuse may be dead-lettered for each.
        Map<Integer, List<Integer>> byKey = simulation.sink("b").written.stream()
                .distinct()
                .collect(Collectors.groupingBy(Sample::key, Collectors.mapping(Sample::offset, Collectors.toList())));
        assertThat(byKey.values())
                .as("seed %d", seed)
                .isNotEmpty()
                .allSatisfy(lane -> assertThat(lane).isSorted());
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "retry: {max_retries: 2, output: {%s}}"})
    void anOutputThatIsDownIsSkippedUntilItConnectsAgain(String primary) {
        Simulation simulation = with(1, "", "fallback: [%s, %s]".formatted(primary.formatted("sink: {name: a}"), B));
        simulation.sink("a").isDown = true;
        simulation.sink("a").writeTime = Duration.ofSeconds(3);
        simulation.partition(20, 1);

        simulation.runUntil(() -> simulation.sink("b").written.size() == 20);
        assertThat(simulation.now()).isLessThan(Duration.ofSeconds(15));

        simulation.sink("a").isDown = false;
        simulation.runFor(Duration.ofSeconds(10));
        simulation.partition(3, 1);
        simulation.runToEnd();
        assertThat(inOrderAtBoth(simulation)).hasSize(23);
        assertThat(simulation.sink("a").written).hasSize(3);
    }

    @Property(tries = 200)
    void processorsThatRegroupABatchNeitherStallNorReorderItsFailover(@ForAll long seed, @ForAll boolean twoRoutes) {
        String regrouped = "{%s, processors: [group_by_value: {value: '${! @offset %% 2 }'}]}".formatted(A);
        String crossed = """
            switch: {cases: [{check: '@offset % 2 == 0', output: {processors: [wait: 1ms], \
            sink: {name: a, batching: {count: 4, processors: [wait: 1ms]}}}}, \
            output: {processors: [wait: 1ms], sink: {name: a, batching: {count: 4, processors: [wait: 1ms]}}}]}""";
        Simulation simulation = with(
                seed,
                twoRoutes ? "" : "batching: {count: 8}",
                "fallback: [%s, %s]".formatted(twoRoutes ? crossed : regrouped, B));
        makeUnreliable(simulation);
        simulation.sink("a").refusesRecord = sample -> simulation.random.nextBoolean();
        FakePartition partition = simulation.partition(150, 5);

        simulation.runToEnd();

        assertThat(Stream.of("a", "b").flatMap(name -> simulation.sink(name).written.stream()))
                .containsAll(partition.log);
        assertDeadLettersInKeyOrder(simulation, seed);
    }

    @Property(tries = 10)
    void aRejectedInputBatchHoldsBackNoOtherPartition(@ForAll long seed) {
        Simulation simulation = with(seed, "batching: {count: 6}", "reject_errored: {" + A + "}");
        simulation.fails = message -> message.text().matches("0,\\d+,8");
        simulation.partition(60, 5);
        simulation.partition(60, 5);

        simulation.runFor(Duration.ofSeconds(10));
        assertThat(inOrderAtBoth(simulation)).hasSize(66);

        simulation.fails = message -> false;
        simulation.runToEnd();
        assertThat(inOrderAtBoth(simulation)).hasSize(120);
    }

    @ParameterizedTest
    @ValueSource(strings = {"fan_out", "fan_out_fail_fast", "fan_out_sequential", "fan_out_sequential_fail_fast"})
    void fanningOutWritesEverythingOnceToEachOutput(String pattern) {
        for (long seed = 0; seed < 10; seed++) {
            Simulation simulation = with(seed, "", "broker: {pattern: %s, outputs: [%s, %s]}".formatted(pattern, A, B));
            makeUnreliable(simulation);
            simulation.partition(150, 5);

            simulation.runToEnd();

            assertThat(inOrderAtBoth(simulation)).as("seed %d", seed).hasSize(300);
        }
    }

    @Property(tries = 10)
    void aRejectedMessageWithNoFallbackIsProcessedAgainInItsPlace(@ForAll long seed) {
        Simulation simulation = with(seed, "", "reject_errored: {" + A + "}");
        simulation.fails = message -> simulation.random.nextInt(100) < 20;
        simulation.partition(150, 5);

        simulation.runToEnd();

        assertThat(inOrderAtBoth(simulation)).hasSize(150);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"error: true|0", "error_patterns: [refu]|0", "back_pressure: 1s|0", "error_patterns: [other]|1"})
    void dropOnAcknowledgesOnlyWhatItIsToldToDrop(String condition, int pending) {
        Simulation simulation = with(1, "", "drop_on: {%s, output: {%s}}".formatted(condition, B));
        simulation.sink("b").refusesRecord = sample -> sample.offset() == 4;
        FakePartition partition = simulation.partition(10, 0);

        simulation.runFor(Duration.ofSeconds(5));

        assertThat(simulation.sink("b").written).hasSize(9);
        assertThat(simulation.await(partition.handle.checkpoint()).pending()).hasSize(pending);
    }
}
