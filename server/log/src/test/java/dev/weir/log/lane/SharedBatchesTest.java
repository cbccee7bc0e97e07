package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.journal.JournalLimits;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.segment.Segment;
import dev.weir.log.sim.Batches;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What heavy traffic costs the disk, and how soon its space comes back. */
class SharedBatchesTest {
    private static final int PARTITIONS = 10;
    private static final int BATCH_BYTES = 16_000;
    private static final RollPolicy TEN_BATCHES = new RollPolicy(10 * BATCH_BYTES + 1000, Long.MAX_VALUE);

    private final LaneRig rig = new LaneRig(1);
    private long producedBytes;

    @BeforeEach
    void open() throws IOException {
        rig.limits = new LaneLimits(1 << 20, 128 << 10, new JournalLimits(32 << 10, 512 << 10, 2 << 20));
        rig.open();
        rig.update(new TopicUpdate(
                1, LaneRig.TOPIC, IntStream.range(0, PARTITIONS).boxed().toList(), TEN_BATCHES));
    }

    /** A round is a batch for each partition, and takes a second. */
    private void produce(int rounds) {
        for (int round = 0; round < rounds; round++) {
            for (int partition = 0; partition < PARTITIONS; partition++) {
                String value = partition + "@" + rig.partition(partition).endOffset() + " ";
                ByteBuffer batch = Batches.of(value + "x".repeat(BATCH_BYTES - 100));
                producedBytes += batch.remaining();
                rig.append(partition, batch);
            }
            rig.simulation.advance(1000);
        }
    }

    private long liveBytes() {
        return IntStream.range(0, PARTITIONS)
                .mapToObj(rig::partition)
                .flatMap(partition -> partition.segments().stream())
                .mapToLong(Segment::sizeInBytes)
                .sum();
    }

    private void assertWhole() throws IOException {
        for (int index = 0; index < PARTITIONS; index++) {
            PartitionLog partition = rig.partition(index);
            assertThat(rig.readAll(partition))
                    .hasSize((int) (partition.endOffset() - partition.startOffset()))
                    .allMatch(
                            record -> record.value().startsWith(partition.id().index() + "@" + record.offset() + " "));
        }
    }

    @Test
    void itIsWrittenOnceAndARestartDoesNotWriteItAgain() throws IOException {
        produce(30);
        rig.kill();
        rig.open();
        rig.<Boolean>await(rig.lane.replica()::checkpoint);

        assertThat(rig.disk.bytesWritten()).isBetween(producedBytes, producedBytes * 110 / 100);
        rig.restartAfterPowerLoss();
        assertWhole();
    }

    @Test
    void partitionsThatExpireOneAfterAnotherAreNotCopiedButOneThatIsKeptIs() throws IOException {
        produce(40);
        for (int second = 0; second < 100; second++) {
            int partition = second % PARTITIONS;
            if (partition > 0) {
                rig.advanceStart(
                        partition, rig.partition(partition).segments().get(1).baseOffset());
            }
            produce(1);
        }

        assertThat(rig.disk.bytesWritten()).isLessThan(producedBytes * 120 / 100);
        assertThat(rig.disk.usedBytes())
                .as("it holds %d", liveBytes())
                .isLessThan(liveBytes() + 35L * PARTITIONS * BATCH_BYTES);
        rig.restartAfterPowerLoss();
        assertWhole();
    }

    @Test
    void aDeleteGetsThroughWhenTheDiskFillsUnderHeavyTraffic() throws IOException {
        produce(5);
        rig.disk.limitTo(rig.disk.usedBytes());
        assertThat(rig.append(0, Batches.of("x".repeat(BATCH_BYTES))).status())
                .isEqualTo(AppendResult.Status.DISK_FULL);

        assertThat(rig.advanceStart(0, rig.partition(0).endOffset())).isEqualTo(ProposalOutcome.APPLIED);
        rig.restartAfterPowerLoss();
        assertWhole();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDeleteGivesItsSpaceBackInSecondsWhileOthersWriteOn(boolean restarts) throws IOException {
        produce(300);
        if (restarts) {
            rig.restartAfterPowerLoss();
        }
        long written = rig.disk.bytesWritten() - producedBytes;
        rig.advanceStart(0, rig.partition(0).endOffset());
        produce(2);

        assertThat(rig.disk.usedBytes()).isLessThan(liveBytes() + (2 << 20));
        assertThat(rig.disk.bytesWritten() - producedBytes)
                .as("the others are not copied")
                .isLessThan(written + (1 << 20));
        rig.restartAfterPowerLoss();
        assertWhole();
    }
}
