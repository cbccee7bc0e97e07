package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.api.Checkpoint;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** A record's time is as many seconds after the start of the simulation as its offset says, less {@code back}. */
class WindowTest {
    private static Simulation simulation(long seed, long back, String window, String more) {
        return new Simulation(seed, """
                input: {source: {checkpoint_limit: 8}}
                buffer: {system_window: {timestamp_mapping: 'root = @offset + %d', %s}}
                output: {sink: {}}
                %s""".formatted(Simulation.START.getEpochSecond() - back, window, more));
    }

    private static List<String> windowsOf(Simulation simulation) {
        return simulation.sink().batches.stream()
                .map(batch -> batch.get(0)
                                .metadata()
                                .get("window_end_timestamp")
                                .toString()
                                .substring(11) + " " + batch.size())
                .toList();
    }

    @Test
    void aWindowIsWrittenWhenTheClockPassesItsEndAndNothingIsAcknowledgedBefore() {
        Simulation simulation = simulation(1, 0, "size: 1m, allowed_lateness: 10s", "");
        FakePartition partition = simulation.partition(150, 7);

        simulation.runFor(Duration.ofSeconds(69));
        assertThat(windowsOf(simulation)).containsExactly("00:00:00Z 1");
        assertThat(simulation.await(partition.handle.checkpoint()).acknowledgedThrough())
                .contains(0);

        simulation.runFor(Duration.ofSeconds(2));
        assertThat(windowsOf(simulation)).containsExactly("00:00:00Z 1", "00:01:00Z 60");
        assertThat(simulation.await(partition.handle.checkpoint()).acknowledgedThrough())
                .contains(60);
        assertThat(simulation.engine.isStalled()).isFalse();
    }

    @Test
    void aRecordInSlidingWindowsIsAcknowledgedWithTheLastOfThem() {
        Simulation simulation = simulation(1, -1, "size: 30s, slide: 10s, offset: 5s", "");
        FakePartition partition = simulation.partition(20, 3);

        simulation.runFor(Duration.ofSeconds(24));
        assertThat(simulation.await(partition.handle.checkpoint()).acknowledgedThrough())
                .isEmpty();
        simulation.runFor(Duration.ofSeconds(2));
        assertThat(simulation.await(partition.handle.checkpoint()).acknowledgedThrough())
                .contains(4);
        simulation.runToEnd();
        assertThat(windowsOf(simulation))
                .containsExactly("00:00:05Z 5", "00:00:15Z 15", "00:00:25Z 20", "00:00:35Z 15", "00:00:45Z 5");
    }

    @Property(tries = 30)
    void aBacklogGivesWholeWindowsInOrderThroughRefusals(@ForAll long seed) {
        Simulation simulation = simulation(seed, 86_399, "size: 1m", "pipeline: {processors: [wait: 5ms]}");
        simulation.sink().refusesBatch = batch -> simulation.random.nextInt(4) == 0;
        simulation.partition(600, 5);
        simulation.partition(600, 0);

        simulation.runFor(Duration.ofMinutes(5));

        assertThat(simulation.sink().batchSizes()).hasSize(10).containsOnly(120);
        simulation.sink().assertInOrderOf(Sample::partition);
        simulation.runToEnd();
    }

    @Test
    void aRevokedPartitionLeavesItsOpenWindowToItsNextReader() {
        Simulation simulation = simulation(1, -1, "size: 1m", "");
        FakePartition revoked = simulation.partition(100, 5);
        simulation.partition(100, 5);
        simulation.runFor(Duration.ofSeconds(70));

        Checkpoint<Integer> last = simulation.await(revoked.revoke(Duration.ofSeconds(20)));

        assertThat(simulation.now()).isLessThan(Duration.ofSeconds(71));
        assertThat(last.acknowledgedThrough()).contains(59);
        assertThat(last.pending()).hasSize(40);
        assertThat(last.cutShort()).isFalse();
        simulation.runFor(Duration.ofMinutes(1));
        assertThat(windowsOf(simulation)).containsExactly("00:01:00Z 120", "00:02:00Z 40");
    }

    @Test
    void aShutdownWritesNoHalfWindowOfRecordsThatAreReadAgain() {
        Simulation simulation = simulation(1, -1, "size: 1h", "");
        simulation.partition(100, 5);
        simulation.runFor(Duration.ofSeconds(1));

        simulation.engine.stop(Duration.ofSeconds(20));

        assertThat(simulation.await(simulation.engine.stopped()))
                .as("records given up")
                .isZero();
        assertThat(simulation.sink().batches).isEmpty();
        assertThat(simulation.scheduler.budget().used()).isZero();
    }

    private static Simulation sliding(long seed, String source) {
        return new Simulation(seed, """
                input: {source: {%s}, processors: [wait: 3ms]}
                buffer: {system_window: {timestamp_mapping: 'root = @offset + %d', size: 30s, slide: 10s}}
                output: {sink: {}}""".formatted(source, Simulation.START.getEpochSecond() + 1));
    }

    private static void resume(Simulation next, FakePartition partition, Checkpoint<Integer> last) {
        next.partition(0, 5)
                .handle
                .send(partition.log.stream()
                        .filter(sample -> sample.offset() >= partition.sent
                                || last.pending().contains(sample.offset()))
                        .map(sample -> last.windows()
                                .filter(windows -> sample.offset() <= windows.through())
                                .map(windows -> sample.toRecord().withWrittenWindows(windows))
                                .orElse(sample.toRecord()))
                        .toList());
        next.runToEnd();
    }

    @Test
    void windowsThatAreCutAnotherWayAfterARestartGetEveryRecordThatIsReadAgain() {
        Simulation first = sliding(1, "stores_windows: true");
        FakePartition partition = first.partition(8, 5);
        first.runFor(Duration.ofSeconds(9));
        Checkpoint<Integer> last = first.await(partition.revoke(Duration.ofSeconds(20)));
        assertThat(windowsOf(first)).isEmpty();
        assertThat(last.windows()).isPresent();

        Simulation second = simulation(1, -1, "size: 4s, slide: 2s", "");
        resume(second, partition, last);

        assertThat(windowsOf(second))
                .containsExactly("00:00:02Z 2", "00:00:04Z 4", "00:00:06Z 4", "00:00:08Z 4", "00:00:10Z 2");
    }

    @Test
    void aFlaggedMessageThatIsUnderWayDoesNotCountAsWrittenInItsWindows() {
        String config = """
                input: {source: {stores_windows: true, batching: {count: 2}}, processors: [fail: {}]}
                buffer: {system_window: {timestamp_mapping: 'root = @offset * -60 + %d', size: 30s, slide: 10s}}
                pipeline: {processors: [catch: [], wait: 3s]}
                output: {sink: {}}""".formatted(Simulation.START.getEpochSecond() + 1);
        Simulation first = new Simulation(1, config);
        first.fails = message -> message.metadata().get("offset").toString().equals("1");
        FakePartition partition = first.partition(2, 5);
        first.runFor(Duration.ofSeconds(1));
        Checkpoint<Integer> last = first.await(partition.handle.checkpoint());
        assertThat(first.sink().batches).isEmpty();

        Simulation second = new Simulation(1, config);
        resume(second, partition, last);

        assertThat(windowsOf(second)).contains("23:59:10Z 1", "23:59:20Z 1", "23:59:30Z 1");
    }

    /** The next reader starts from the last checkpoint, which a crash leaves behind the windows that were written. */
    @Property(tries = 60)
    void aRestartWritesNoSlidingWindowWithOnlySomeOfItsRecords(
            @ForAll long seed, @ForAll boolean crashes, @ForAll boolean batches) {
        String source = "stores_windows: true" + (batches ? ", batching: {count: 7, period: 1ms}" : "");
        Simulation whole = sliding(seed, source);
        whole.partition(100, 5);
        whole.runToEnd();

        Simulation first = sliding(seed, source);
        FakePartition partition = first.partition(100, 5);
        first.runFor(Duration.ofMillis(1 + first.random.nextInt(110_000)));
        Checkpoint<Integer> last =
                first.await(crashes ? partition.handle.checkpoint() : partition.revoke(Duration.ofSeconds(20)));
        first.runFor(Duration.ofSeconds(25));

        Simulation second = sliding(seed, source);
        resume(second, partition, last);

        List<String> written = Stream.concat(windowsOf(first).stream(), windowsOf(second).stream())
                .toList();
        assertThat(crashes ? written.stream().distinct().toList() : written).isEqualTo(windowsOf(whole));
    }

    @Test
    void anInputThatCannotStoreItsSlidingWindowsHasThemWrittenAtAStop() {
        Simulation simulation = sliding(1, "");
        FakePartition partition = simulation.partition(15, 5);
        simulation.runFor(Duration.ofSeconds(15));

        simulation.engine.stop(Duration.ofSeconds(20));
        simulation.await(simulation.engine.stopped());

        assertThat(simulation.await(partition.handle.checkpoint()).pending()).isEmpty();
        assertThat(windowsOf(simulation))
                .containsExactly("00:00:10Z 10", "00:00:20Z 15", "00:00:30Z 15", "00:00:40Z 5");
    }

    @Property(tries = 20)
    void aWindowThatOutgrowsTheBudgetIsWrittenInParts(@ForAll long seed) {
        Simulation simulation = simulation(seed, -1, "size: 1h, slide: 30m", "pipeline: {max_bytes: 100KB}");
        simulation.partition(1500, 5);
        simulation.runFor(Duration.ofSeconds(10));
        assertThat(simulation.counter("batch_created", Map.of("mechanism", "budget")))
                .isPositive();

        simulation.runToEnd();

        assertThat(simulation.sink().written.stream()
                        .collect(Collectors.groupingBy(Sample::offset, Collectors.counting())))
                .hasSize(1500)
                .allSatisfy((offset, windows) -> assertThat(windows).isEqualTo(2));
    }

    @Test
    void aMessageWithoutATimeIsWithheldAndSpoilsNoWindow() {
        Simulation simulation = new Simulation(1, """
                input: {source: {}}
                buffer: {system_window: {size: 1m, timestamp_mapping: 'root = if @offset == 3 { "soon" } else { 1893456001 }'}}
                output: {sink: {}}""");
        FakePartition partition = simulation.partition(10, 0);

        simulation.runFor(Duration.ofSeconds(61));

        assertThat(simulation.sink().batchSizes()).containsExactly(9);
        assertThat(simulation.await(partition.handle.checkpoint()).pending()).containsExactly(3);
        assertThat(simulation.lastError()).contains("timestamp_mapping");
    }

    @Test
    void aMemoryBufferBatchesAndAcknowledgesNothingEarly() {
        Simulation simulation = new Simulation(1, """
                input: {source: {}}
                buffer: {memory: {limit: 1000000, batch_policy: {enabled: true, count: 10}}}
                output: {sink: {}}""");
        simulation.sink().isDown = true;
        FakePartition partition = simulation.partition(30, 0);
        simulation.runFor(Duration.ofSeconds(5));
        assertThat(simulation.await(partition.handle.checkpoint()).acknowledgedThrough())
                .isEmpty();
        assertThat(simulation.scheduler.budget().limit()).isEqualTo(1_000_000);

        simulation.sink().isDown = false;
        simulation.runToEnd();

        assertThat(simulation.sink().batchSizes()).containsExactly(10, 10, 10);
    }

    @Test
    void readUntilLeavesWhatFollowsItsLastMessageWithTheSource() {
        Simulation simulation = new Simulation(1, """
                input: {read_until: {check: '@offset == 41', input: {source: {}, processors: [wait: 1ms]}}}
                output: {sink: {}}""");
        FakePartition partition = simulation.partition(500, 0);
        simulation.runFor(Duration.ofSeconds(5));

        Checkpoint<Integer> last = simulation.await(partition.revoke(Duration.ofSeconds(5)));

        assertThat(simulation.sink().written).hasSize(42);
        assertThat(last.acknowledgedThrough()).contains(41);
        assertThat(last.pending()).hasSize(500 - 42);
    }
}
