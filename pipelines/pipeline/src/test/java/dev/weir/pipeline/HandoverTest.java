package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.api.OutputPolicy;
import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Quick writes cross to a worker together, and behave as if each had crossed alone. */
class HandoverTest {
    private static Simulation quick(long seed, String output) {
        Simulation simulation = new Simulation(seed, "input: {source: {}}\noutput: " + output);
        simulation.jitter = Duration.ofNanos(20_000);
        return simulation;
    }

    @Test
    void anOutputWithoutABatchPolicyGetsSingleMessagesInFewHandovers() {
        Simulation simulation = quick(1, "{sink: {max_in_flight: 1}}");
        FakePartition partition = simulation.partition(5000, 0);

        simulation.runToEnd();

        assertThat(simulation.sink().written).isEqualTo(partition.log);
        assertThat(simulation.sink().batchSizes()).containsOnly(1);
        assertThat(simulation.handovers).isLessThan(100);
    }

    @Property(tries = 40)
    void refusalsReorderAndRepeatNothing(
            @ForAll long seed, @ForAll OutputPolicy.Order order, @ForAll boolean alone, @ForAll boolean failsOver) {
        String sink = "{sink: {order: %s, max_in_flight: %d}}".formatted(order, alone ? 1 : 4);
        Simulation simulation = quick(seed, failsOver ? "{fallback: [" + sink + ", sink: {name: spare}]}" : sink);
        simulation.sink().refusesBatch = batch -> simulation.random.nextInt(100) < 3;
        simulation.sink().refusesRecord = sample -> simulation.random.nextInt(100) < 3;
        simulation.partition(600, 12);
        simulation.partition(600, 2);

        simulation.runToEnd();

        simulation.sink().assertInOrderOf(Sample::lane);
        simulation.sink("spare").assertInOrderOf(Sample::lane);
        assertThat(simulation.sink().written.size()
                        + simulation.sink("spare").written.size())
                .isEqualTo(1200);
    }
}
