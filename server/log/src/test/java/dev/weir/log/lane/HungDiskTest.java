package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.sim.Batches;
import dev.weir.log.sim.SimStorage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** A disk that stops answering for a while, at any point of a lane's work. */
class HungDiskTest {
    @Property(tries = 50, shrinking = ShrinkingMode.OFF)
    void nothingIsAcknowledgedMeanwhileAndNothingIsLostAfterwards(@ForAll long seed) throws IOException {
        LaneRig rig = new LaneRig(seed);
        rig.open();
        rig.update(new TopicUpdate(1, LaneRig.TOPIC, List.of(0), LaneRig.SMALL_SEGMENTS));
        List<Long> acknowledged = new ArrayList<>();
        Runnable append = () -> rig.lane.append(
                LaneRig.request(0, Batches.of("x".repeat(130)), false),
                result -> acknowledged.add(result.baseOffset()));
        IntStream.range(0, 60).forEach(batch -> rig.onLoop(append));
        IntStream.range(0, rig.simulation.random().nextInt(60)).forEach(step -> rig.simulation.step());

        rig.simulation.hangDisk(true);
        rig.simulation.settle();
        int before = acknowledged.size();
        for (int second = 0; second < 140; second++) {
            rig.onLoop(append);
            rig.simulation.advance(1000);
        }

        assertThat(acknowledged).hasSize(before);
        assertThat(rig.lane.replica().journal.uncommittedBytes()).isLessThan(2L * SimStorage.TINY.gatherBytes());
        rig.simulation.hangDisk(false);
        rig.simulation.advance(1000);
        assertThat(acknowledged).isEqualTo(LongStream.range(0, 200).boxed().toList());
        rig.restartAfterPowerLoss();
        assertThat(rig.readAll(rig.partition(0))).hasSize(200);
    }
}
