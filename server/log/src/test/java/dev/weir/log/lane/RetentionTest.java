package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.segment.Segment;
import dev.weir.log.sim.Batches;
import java.io.IOException;
import java.util.List;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RetentionTest {
    private static final long HOUR_MILLIS = 3_600_000;

    private LaneRig rig;

    @BeforeEach
    void createTopic() throws IOException {
        rig = LaneRig.withPartitions(1, new RollPolicy(1500, HOUR_MILLIS));
    }

    private long startAfter(long millis, RetentionPolicy retention) {
        rig.simulation.advance(millis);
        rig.onLoop(() -> rig.lane.expire(topic -> retention, Long.MAX_VALUE));
        rig.simulation.settle();
        return rig.partition(0).startOffset();
    }

    private void appendAt(long timestamp) {
        rig.append(0, Batches.of(CompressionType.NONE, List.of(Batches.record(timestamp, "v"))));
    }

    @Test
    void bySizeWholeSegmentsGoWhileAtLeastTheLimitIsLeft() {
        rig.fill(0, 30);
        List<Segment> segments = rig.partition(0).segments();
        assertThat(segments).extracting(Segment::baseOffset).containsExactly(0L, 7L, 14L, 21L, 28L);
        long lastThree =
                segments.stream().skip(2).mapToLong(Segment::sizeInBytes).sum();

        assertThat(startAfter(0, new RetentionPolicy(-1, lastThree + 1))).isEqualTo(7);
        assertThat(startAfter(0, new RetentionPolicy(-1, lastThree))).isEqualTo(14);
        assertThat(startAfter(0, new RetentionPolicy(-1, 0))).isEqualTo(30);
        assertThat(rig.disk.files(".log")).isEmpty();
    }

    @Test
    void byTimeASegmentGoesWithItsNewestRecordTheLastSegmentToo() {
        RetentionPolicy threeHours = new RetentionPolicy(3 * HOUR_MILLIS, -1);
        appendAt(rig.lane.loop().nowMillis());
        assertThat(startAfter(2 * HOUR_MILLIS, threeHours)).isZero();
        appendAt(rig.lane.loop().nowMillis());

        assertThat(startAfter(HOUR_MILLIS, threeHours)).isZero();
        assertThat(startAfter(1, threeHours)).isEqualTo(1);
        assertThat(startAfter(2 * HOUR_MILLIS, threeHours)).isEqualTo(2);
        appendAt(rig.lane.loop().nowMillis());
        assertThat(rig.partition(0).endOffset()).isEqualTo(3);
    }

    @Test
    void recordsThatArriveOldAgeFromTheirAppend() {
        appendAt(1000);

        assertThat(startAfter(HOUR_MILLIS, new RetentionPolicy(HOUR_MILLIS, -1)))
                .isZero();
        assertThat(startAfter(1, new RetentionPolicy(HOUR_MILLIS, -1))).isEqualTo(1);
    }

    @Test
    void recordsWithNoTimestampAgeFromTheirAppend() {
        appendAt(RecordBatch.NO_TIMESTAMP);

        assertThat(startAfter(HOUR_MILLIS, new RetentionPolicy(HOUR_MILLIS, -1)))
                .isZero();
        assertThat(startAfter(1, new RetentionPolicy(HOUR_MILLIS, -1))).isEqualTo(1);
    }
}
