package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.batch.TimedOffset;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.TimestampLookups;
import dev.weir.log.segment.AppendPoint;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.Batches.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** The three indexes against a plain list, over files and memory, after cuts and across restarts. */
class IndexTest {

    @Property(tries = 40, shrinking = ShrinkingMode.OFF)
    void everyLookupAgreesWithAScan(@ForAll long seed) throws Exception {
        LaneRig rig = new LaneRig(seed);
        Random random = rig.simulation.random();
        rig.open();
        RollPolicy policy = new RollPolicy(random.nextBoolean() ? 3000 : 60_000, Long.MAX_VALUE);
        rig.update(new TopicUpdate(1, LaneRig.TOPIC, List.of(0), policy));
        List<Stored> all = new ArrayList<>();
        List<Long> appendTimes = new ArrayList<>();
        long laneMillis = 0;
        int pauseMillis = random.nextBoolean() ? 3 : 150;

        for (int step = 0; step < 250; step++) {
            List<SimpleRecord> records = new ArrayList<>();
            laneMillis = Math.max(laneMillis, rig.lane.loop().nowMillis());
            for (int left = 1 + random.nextInt(5); left > 0; left--) {
                long timestamp = random.nextInt(10) == 0 ? -1 : 10L * step + random.nextInt(400);
                String value = "x".repeat(random.nextInt(300));
                records.add(Batches.record(timestamp, value));
                all.add(new Stored(all.size(), timestamp, value));
                appendTimes.add(laneMillis);
            }
            rig.append(0, Batches.of(CompressionType.forId(random.nextInt(5)), records));
            rig.simulation.advance(random.nextInt(pauseMillis));
            switch (random.nextInt(60)) {
                case 0 -> rig.advanceStart(0, random.nextInt(all.size() + 1));
                case 1 -> rig.restartAfterPowerLoss();
                case 2 -> rig.simulation.stepWallClock(-500);
                default -> {}
            }
            if (step % 10 == 0) {
                check(rig.partition(0), all, appendTimes, random);
            }
        }
    }

    private static void check(PartitionLog partition, List<Stored> all, List<Long> appendTimes, Random random)
            throws Exception {
        List<Stored> live = all.subList((int) partition.startOffset(), all.size());
        for (int i = 0; i < 10; i++) {
            long timestamp = random.nextInt(3000);
            assertThat(TimestampLookups.firstAtOrAfter(partition, timestamp)
                            .call()
                            .map(TimedOffset::offset))
                    .isEqualTo(firstAtOrAfter(live, timestamp));
        }
        long max = live.stream().mapToLong(Stored::timestamp).max().orElse(-1);
        assertThat(TimestampLookups.newest(partition).call().map(TimedOffset::offset))
                .isEqualTo(firstAtOrAfter(live, Math.max(max, 0)));

        for (int i = 0; i < 10 && !live.isEmpty(); i++) {
            int offset = (int) live.get(random.nextInt(live.size())).offset();
            AppendPoint point = LaneRig.appendPointOf(partition, offset);
            assertThat(point.recordsFrom()).isEqualTo(all.size() - offset);
            assertThat(appendTimes.get(offset) - point.appendMillis()).isBetween(0L, 99L);
        }
    }

    private static Optional<Long> firstAtOrAfter(List<Stored> records, long timestamp) {
        return records.stream()
                .filter(record -> record.timestamp() >= timestamp)
                .map(Stored::offset)
                .findFirst();
    }
}
