package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.partition.BacklogSearch;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.partition.UnreadRecords;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.sim.Batches;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.record.internal.CompressionType;
import org.junit.jupiter.api.Test;

/** Many searches at once, over more files than the cache holds and over batches still in memory. */
class BacklogSearchTest {
    private static final int PARTITIONS = 8;
    private static final int FEWEST_RECORDS = 40;
    private static final RollPolicy ONE_SEGMENT = new RollPolicy(1 << 20, Long.MAX_VALUE);

    private final LaneRig rig = LaneRig.withPartitions(PARTITIONS, ONE_SEGMENT);

    private int records;

    BacklogSearchTest() throws IOException {
        for (; records < FEWEST_RECORDS || partitionsWithUnwrittenBatches() < 2; records++) {
            assertThat(records).isLessThan(2 * FEWEST_RECORDS);
            for (int partition = 0; partition < PARTITIONS; partition++) {
                var record = Batches.record(timestampAt(partition, records), "x".repeat(130));
                rig.append(partition, Batches.of(CompressionType.NONE, List.of(record)));
            }
        }
    }

    private long partitionsWithUnwrittenBatches() {
        return IntStream.range(0, PARTITIONS)
                .filter(index -> rig.partition(index).segments().get(0).isGathering())
                .count();
    }

    private static long timestampAt(int partition, long offset) {
        return 1000L * partition + offset;
    }

    private List<BacklogSearch> searches() {
        return IntStream.range(0, PARTITIONS)
                .mapToObj(partition -> new BacklogSearch(
                        rig.partition(partition), RetentionPolicy.FOREVER, ONE_SEGMENT, rig.lane.time()))
                .toList();
    }

    private void searchEverything() throws IOException {
        List<BacklogSearch> searches = searches();
        try {
            for (int offset = 0; offset < records; offset++) {
                for (int partition = 0; partition < PARTITIONS; partition++) {
                    UnreadRecords backlog =
                            searches.get(partition).backlogFrom(offset).orElseThrow();
                    assertThat(backlog.records()).isEqualTo(records - offset);
                    assertThat(backlog.first().timestamp()).isEqualTo(timestampAt(partition, offset));
                }
            }
        } finally {
            searches.forEach(BacklogSearch::close);
        }
    }

    @Test
    void searchesEachFindTheirOwnRecords() throws IOException {
        searchEverything();
        int openFiles = rig.disk.openFiles();

        searchEverything();
        assertThat(rig.disk.openFiles()).isEqualTo(openFiles);
    }

    @Test
    void aBatchThatWasSoundInOnePassIsCheckedAgainInTheNext() throws IOException {
        searchEverything();
        int openFiles = rig.disk.openFiles();
        for (Path file : rig.disk.files(".log")) {
            rig.disk.flipBit(file, 150);
        }

        assertThatThrownBy(this::searchEverything).isInstanceOf(DamagedFileException.class);
        assertThat(rig.disk.openFiles()).isEqualTo(openFiles);
    }
}
