package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.api.Checkpoint;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DrainTest {
    @Test
    void stoppingFlushesAHalfFullBatchAtOnce() {
        Simulation simulation = new Simulation(1, """
                input: {source: {batching: {count: 7, period: 10m}}}
                pipeline: {processors: [wait: 1ms]}
                output: {sink: {batching: {count: 100, period: 10m}}}
                """);
        FakePartition partition = simulation.partition(50, 5);
        simulation.runFor(Duration.ofSeconds(1));
        assertThat(simulation.sink().written).isEmpty();

        simulation.engine.stop(Duration.ofSeconds(20));
        Checkpoint<Integer> last = simulation.await(partition.revoke(Duration.ofMinutes(1)));

        assertThat(last).isEqualTo(new Checkpoint<>(Optional.of(49), List.of(), false, Optional.empty()));
        assertThat(simulation.sink().batchSizes()).containsExactly(50);
        assertThat(simulation.engine.stopped()).isCompletedWithValue(0L);
        assertThat(simulation.now()).isLessThan(Duration.ofMillis(1100));
    }

    @Property(tries = 20)
    void aCrashAfterAnyCheckpointLosesNothing(@ForAll long seed) {
        Simulation simulation = new Simulation(seed, """
                input: {source: {checkpoint_limit: 40}}
                pipeline: {threads: 4, processors: [twice: {}]}
                output: {sink: {order: not_kept, batching: {count: 5, period: 10ms}}}
                """);
        simulation.sink().refusesRecord = sample -> simulation.random.nextInt(100) < 15;
        FakePartition partition = simulation.partition(150, 15);

        while (simulation.sink().written.size() < 300) {
            simulation.runFor(Duration.ofMillis(40));
            int sent = partition.sent;
            Checkpoint<Integer> checkpoint = simulation.await(partition.handle.checkpoint());

            Set<Sample> written = Set.copyOf(simulation.sink().written);
            assertThat(partition.acknowledgedIn(checkpoint, sent))
                    .allMatch(sample -> written.contains(new Sample(0, sample.key(), sample.offset(), true)));
            assertThat(checkpoint.acknowledgedThrough().orElse(-1) + 1)
                    .isEqualTo(checkpoint.pending().stream().findFirst().orElse(sent));
        }
    }

    @Property(tries = 30)
    void aRevokeReportsExactlyWhatWasWrittenAndNothingIsWrittenAfterIt(@ForAll long seed, @ForAll boolean joined) {
        Simulation simulation = new Simulation(seed, """
                input: {source: {checkpoint_limit: 200}}
                pipeline: {threads: 4, processors: [wait: 1ms]}
                output: {sink: {batching: {count: 10, period: 50ms, processors: [%s]}}}
                """.formatted(joined ? "join: {}" : ""));
        FakeSink sink = simulation.sink();
        sink.writeTime = Duration.ofMillis(100);
        sink.refusesBatch = batch -> simulation.random.nextInt(100) < 15;
        FakePartition revoked = simulation.partition(600, 6);
        FakePartition kept = simulation.partition(300, 6);
        simulation.runFor(Duration.ofMillis(300));
        Duration deadline = Duration.ofSeconds(1 + simulation.random.nextInt(20));
        Duration start = simulation.now();

        Checkpoint<Integer> last = simulation.await(revoked.revoke(deadline));
        assertThat(simulation.now().minus(start)).isLessThanOrEqualTo(deadline);
        simulation.runFor(Duration.ofMinutes(5));

        sink.assertInOrderOf(Sample::lane);
        assertThat(sink.written)
                .filteredOn(sample -> sample.partition() == 0)
                .containsExactlyInAnyOrderElementsOf(revoked.acknowledgedIn(last, revoked.sent));
        assertThat(sink.written).containsAll(kept.log);
        assertThat(simulation.scheduler.budget().used()).isZero();
    }

    @Test
    void aStopWithTheSinkBlockedEndsAtItsDeadlineAndAcknowledgesNothing() {
        Simulation simulation = new Simulation(1, "{input: {source: {}}, output: {sink: {}}}");
        simulation.sink().writeTime = Duration.ofHours(1);
        FakePartition partition = simulation.partition(30, 3);
        simulation.runFor(Duration.ofSeconds(1));

        simulation.engine.stop(Duration.ofSeconds(20));

        assertThat(simulation.await(simulation.engine.stopped())).isEqualTo(30);
        assertThat(simulation.now()).isEqualTo(Duration.ofSeconds(21));
        assertThat(simulation.await(partition.revoke(Duration.ZERO)).pending()).hasSize(30);
    }

    @Property(tries = 5)
    void aStuckPartitionUsesOnlyItsShareOfTheBudget(@ForAll long seed) {
        Simulation simulation = new Simulation(seed, """
                input: {source: {}}
                pipeline: {max_bytes: 200KB}
                output: {sink: {batching: {count: 20, period: 10ms}}}
                """);
        simulation.sink().refusesRecord = sample -> sample.partition() == 0;
        FakePartition stuck = simulation.partition(5000, 3);
        simulation.partition(2000, 3);

        simulation.runUntil(() -> simulation.sink().written.size() == 2000);

        assertThat(stuck.sent).isLessThan(500);
    }

    @Test
    void memoryLevelsOffWhileTheSinkIsDownAndTheBacklogThenDrains() {
        Simulation simulation = new Simulation(1, """
                input: {source: {}}
                pipeline: {max_bytes: 1MB}
                output: {sink: {batching: {count: 500, period: 1s}}}
                """);
        simulation.sink().refusesBatch = batch -> true;
        IntStream.range(0, 64).forEach(i -> simulation.partition(500, 10));

        simulation.runFor(Duration.ofMinutes(5));
        assertThat(simulation.scheduler.budget().used()).isBetween(500_000L, 1_020_000L);
        assertThat(simulation.sink().attempts).isLessThan(3000);
        simulation.sink().refusesBatch = batch -> false;
        simulation.runToEnd();

        simulation.sink().assertInOrderOf(Sample::lane);
        assertThat(simulation.sink().written).hasSize(64 * 500);
    }
}
