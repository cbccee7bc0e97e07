package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.api.Checkpoint;
import dev.weir.pipeline.api.OutputPolicy;
import java.time.Duration;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class OrderingTest {
    @Property(tries = 30)
    void anOutputThatIsOneSequenceGetsRecordsWithoutAKeyInOrder(@ForAll long seed, @ForAll boolean tightBudget) {
        Simulation simulation = new Simulation(seed, """
        input: {source: {}, processors: [wait: 1ms]}
        pipeline: {threads: 8, max_bytes: %s, processors: [twice: {}, wait: 20ms]}
        output: {sink: {is_sequence: true, max_in_flight: 1}}""".formatted(tightBudget ? "8KiB" : "1MiB"));
        simulation.jitter = Duration.ofMillis(5);
        simulation.sink().refusesRecord = sample -> simulation.random.nextInt(100) < 2;
        simulation.partition(200, 0);

        simulation.runToEnd();

        simulation.sink().assertInOrderOf(Sample::partition);
        assertThat(simulation.sink().written).hasSize(400);
    }

    @Property(tries = 30)
    void oneThreadReordersNothing(@ForAll long seed, @ForAll boolean keyed) {
        Simulation simulation = new Simulation(seed, """
        input: {source: {}}
        pipeline: {threads: 1, processors: [noop: {}]}
        output: {sink: {max_in_flight: 1}}""");
        simulation.jitter = Duration.ofNanos(1L << simulation.random.nextInt(27));
        simulation.partition(300, keyed ? 7 : 0);

        simulation.runToEnd();

        simulation.sink().assertInOrderOf(Sample::partition);
    }

    private static Simulation withEightThreads(long seed, String settings) {
        return new Simulation(seed, """
                input: {source: {}}
                pipeline: {threads: 8, processors: [wait: 1ms], %s}
                output: {sink: {batching: {count: 7, period: 5ms}}}
                """.formatted(settings));
    }

    @Property(tries = 20)
    void partitionOrderingWritesInOffsetOrder(@ForAll long seed) {
        Simulation simulation = withEightThreads(seed, "ordering: partition");
        FakePartition partition = simulation.partition(300, 10);

        simulation.runToEnd();

        assertThat(simulation.sink().written).isEqualTo(partition.log);
    }

    @Property(tries = 20)
    void keyOrderingKeepsEachKeyAndLetsKeysOvertake(@ForAll long seed) {
        Simulation simulation = withEightThreads(seed, "");
        FakePartition partition = simulation.partition(400, 20);

        simulation.runToEnd();

        simulation.sink().assertInOrderOf(Sample::key);
        assertThat(simulation.sink().written).hasSize(400).isNotEqualTo(partition.log);
    }

    @Property(tries = 20)
    void partitioningReplacesTheSourceKey(@ForAll long seed) {
        Simulation simulation = withEightThreads(seed, "partitioning: '${! @offset % 5 }'");
        FakePartition partition = simulation.partition(400, 0);

        simulation.runToEnd();

        simulation.sink().assertInOrderOf(sample -> sample.offset() % 5);
        assertThat(simulation.sink().written).hasSize(400).isNotEqualTo(partition.log);
    }

    @Property(tries = 40)
    void aSinkThatRefusesBatchesAndRecordsReordersAndRepeatsNothing(
            @ForAll long seed, @ForAll OutputPolicy.Order order, @ForAll boolean batched) {
        Simulation simulation = new Simulation(seed, """
                input: {source: {checkpoint_limit: 50}}
                pipeline: {threads: 8, processors: [twice: {}]}
                output: {sink: {order: %s, batching: {count: %d}}}
                """.formatted(order, batched ? 9 : 0));
        FakeSink sink = simulation.sink();
        sink.refusesBatch = batch -> simulation.random.nextInt(100) < 15;
        sink.refusesRecord = sample -> simulation.random.nextInt(100) < 5;
        simulation.partition(200, 12);
        simulation.partition(200, 2);

        simulation.runToEnd();

        sink.assertInOrderOf(Sample::lane);
        assertThat(sink.written).hasSize(800);
        assertThat(sink.batchSizes()).allMatch(size -> size <= (batched ? 9 : 2));
    }

    @Test
    void sixtyFourThreadsGiveFiftyTimesTheSerialRateInKeyOrder() {
        Simulation simulation = new Simulation(1, """
                input: {source: {}}
                pipeline: {threads: 64, processors: [wait: 10ms]}
                output: {sink: {batching: {count: 100, period: 10ms}}}
                """);
        simulation.jitter = Duration.ofNanos(200_000);
        simulation.partition(10_000, 1000);

        simulation.runToEnd();

        simulation.sink().assertInOrderOf(Sample::key);
        assertThat(simulation.now()).isLessThan(Duration.ofMillis(10).multipliedBy(10_000 / 50));
    }

    @Property(tries = 10)
    void aRecordThatSpoilsEveryBatchHoldsBackOnlyItsOwnKey(@ForAll long seed) {
        Simulation simulation = new Simulation(seed, """
                input: {source: {}}
                output: {sink: {max_in_flight: 1, batching: {count: 50, period: 100ms}}}
                """);
        FakePartition partition = simulation.partition(500, 25);
        Sample poison = partition.log.get(3);
        simulation.sink().refusesBatch = batch -> batch.contains(poison);

        simulation.runFor(Duration.ofMinutes(2));

        assertThat(simulation.sink().written)
                .containsAll(partition.log.stream()
                        .filter(sample -> sample.key() != poison.key())
                        .toList());
        Checkpoint<Integer> checkpoint = simulation.await(partition.handle.checkpoint());
        assertThat(partition.acknowledgedIn(checkpoint, 500)).hasSameElementsAs(simulation.sink().written);
        assertThat(simulation.engine.waitingFor()).singleElement().asString().contains("the sink is down");
        assertThat(simulation.counter("pipeline_stall_reported", Map.of())).isPositive();
    }
}
