package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchingTest {
    @Property(tries = 10)
    void aCheckpointLimitOfOneStillFillsBatchesInOrder(@ForAll long seed, @ForAll boolean processed) {
        Simulation simulation = new Simulation(seed, """
                input: {source: {checkpoint_limit: 1}}
                pipeline: {processors: [%s]}
                output: {sink: {batching: {count: 500}}}
                """.formatted(processed ? "wait: 10us" : ""));
        FakePartition partition = simulation.partition(3000, 10);

        simulation.runUntil(() -> simulation.sink().written.size() == 3000);

        assertThat(simulation.sink().batchSizes()).containsOnly(500);
        assertThat(simulation.sink().written).isEqualTo(partition.log);
    }

    @Test
    void aPeriodFlushesOnItsBeatAndAnIdlePipelineHasNoTimer() {
        Simulation simulation =
                new Simulation(1, "{input: {source: {}}, output: {sink: {batching: {count: 100, period: 10s}}}}");
        simulation.runFor(Duration.ofSeconds(34));
        simulation.partition(5, 2);

        simulation.runUntil(() -> !simulation.sink().written.isEmpty());
        assertThat(simulation.now().toSeconds()).isEqualTo(40);
        simulation.runFor(Duration.ofMinutes(1));

        assertThat(simulation.counter("batch_created", Map.of("mechanism", "period")))
                .isOne();
        assertThat(simulation.scheduler.timers().nanosUntilNext()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"byte_size: 20|4|size", "check: '@offset % 3 == 2'|3|check", "count: 2|2|count"})
    void eachTriggerEndsABatchAtTheInputAndAtTheOutput(String trigger, int size, String mechanism) {
        for (String config : List.of(
                "{input: {source: {batching: {%s}}}, output: {sink: {}}}",
                "{input: {source: {}}, output: {sink: {batching: {%s}}}}")) {
            Simulation simulation = new Simulation(1, config.formatted(trigger));
            simulation.partition(9, 1);

            simulation.runFor(Duration.ofSeconds(1));

            assertThat(simulation.sink().batchSizes()).hasSize(9 / size).containsOnly(size);
            assertThat(simulation.counter("batch_created", Map.of("mechanism", mechanism)))
                    .isEqualTo(9 / size);
        }
    }

    @Test
    void aFullBudgetFlushesEarlyAndIsCounted() {
        Simulation simulation = new Simulation(1, """
                input: {source: {}}
                pipeline: {max_bytes: 100KB}
                output: {sink: {batching: {count: 100000}}}
                """);
        simulation.partition(2000, 10);

        simulation.runUntil(() -> simulation.sink().written.size() > 1500);

        assertThat(simulation.counter("batch_created", Map.of("mechanism", "budget")))
                .isGreaterThan(5);
    }

    @Property(tries = 10)
    void lockstepHasOneCappedBatchOutAndIsNotHeldByTheOutputsPolicy(@ForAll long seed) {
        Simulation simulation = new Simulation(
                seed, "{input: {source: {lockstep_count: 20}}, output: {sink: {batching: {count: 500}}}}");
        FakePartition partition = simulation.partition(300, 5);

        simulation.runUntil(() -> {
            assertThat(simulation.engine.unacknowledged()).isLessThanOrEqualTo(20);
            return simulation.sink().written.size() == 300;
        });

        assertThat(simulation.sink().batchSizes()).containsOnly(20);
        assertThat(simulation.sink().written).isEqualTo(partition.log);
    }

    @Property(tries = 20)
    void whatBatchProcessorsMadeIsRetriedAsItIs(@ForAll long seed, @ForAll boolean joined) {
        Simulation simulation = new Simulation(seed, """
                input: {source: {}}
                output: {sink: {batching: {count: 10, processors: [%s: {}]}}}
                """.formatted(joined ? "join" : "twice"));
        simulation.sink().refusesRecord = sample -> simulation.random.nextInt(100) < 15;
        simulation.partition(200, 30);

        simulation.runToEnd();

        simulation.sink().assertInOrderOf(Sample::key);
        assertThat(simulation.sink().written).hasSize(joined ? 200 : 400);
    }
}
