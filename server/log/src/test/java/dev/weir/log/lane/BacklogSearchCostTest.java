package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weir.log.partition.BacklogSearch;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.sim.Batches;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.stream.IntStream;
import org.apache.kafka.common.record.internal.CompressionType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Garbage tells how often a batch is opened, where a clock would be noisy. */
class BacklogSearchCostTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final RollPolicy ONE_SEGMENT = new RollPolicy(1 << 20, Long.MAX_VALUE);
    private static final int RECORDS = 200;
    private static final int LATER_RECORDS = 300;

    private final LaneRig rig = LaneRig.withPartitions(1, ONE_SEGMENT);

    BacklogSearchCostTest() throws IOException {}

    /** The later records keep the end of the log out of the window that holds the batch. */
    private void writeBatchAndMore(CompressionType codec) {
        var records = IntStream.range(0, RECORDS)
                .mapToObj(offset -> Batches.record(offset, "x"))
                .toList();
        rig.append(0, Batches.of(codec, records));
        rig.fill(0, LATER_RECORDS);
    }

    private long garbageOfSearching(int commits) throws IOException {
        long timestamps = 0;
        long unread = 0;
        long garbage;
        try (var search = new BacklogSearch(rig.partition(0), RetentionPolicy.FOREVER, ONE_SEGMENT, rig.lane.time())) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int commit = 1; commit <= commits; commit++) {
                timestamps += search.lastBefore(commit).orElseThrow().timestamp();
                unread = search.backlogFrom(commit).orElseThrow().records();
            }
            garbage = THREADS.getCurrentThreadAllocatedBytes() - before;
        }
        assertThat(timestamps).isEqualTo(commits * (commits - 1L) / 2);
        assertThat(unread).isEqualTo(RECORDS + LATER_RECORDS - commits);
        return garbage;
    }

    /** Each segment that stays open also holds a batch in memory. */
    @Test
    void commitsInManySegmentsKeepFewOfThemOpen() throws IOException {
        RollPolicy batchToASegment = new RollPolicy(1, Long.MAX_VALUE);
        LaneRig rolling = LaneRig.withPartitions(1, batchToASegment);
        rolling.fill(0, RECORDS);
        rolling.restartAfterPowerLoss();
        int before = rolling.disk.openFiles();
        try (var search = new BacklogSearch(
                rolling.partition(0), RetentionPolicy.FOREVER, batchToASegment, rolling.lane.time())) {
            for (int commit = 0; commit < RECORDS; commit++) {
                assertThat(search.backlogFrom(commit).orElseThrow().records()).isEqualTo(RECORDS - commit);
                assertThat(rolling.disk.openFiles()).isLessThan(before + 16);
            }
        }
    }

    /** Opening gzip takes more than a kilobyte. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void commitsInOneBatchDecompressItOnceBetweenThem(boolean withOpenTransaction) throws IOException {
        writeBatchAndMore(CompressionType.GZIP);
        if (withOpenTransaction) {
            rig.append(0, 1, Batches.transactional(7, 0, 0, "open"));
            assertThat(rig.partition(0).lastStableOffset()).isEqualTo(RECORDS + LATER_RECORDS);
        }
        garbageOfSearching(RECORDS);

        assertThat(garbageOfSearching(RECORDS) / RECORDS).isLessThan(1024);
    }
}
