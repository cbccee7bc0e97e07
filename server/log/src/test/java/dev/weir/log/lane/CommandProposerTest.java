package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.sim.Batches;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class CommandProposerTest {
    @Test
    void aCallerThatFailsOnItsResultCostsTheRestOfItsGroupNothing() throws IOException {
        LaneRig rig = LaneRig.withPartitions(1, LaneRig.SMALL_SEGMENTS);
        rig.onLoop(() -> rig.lane.append(LaneRig.request(0, Batches.of("first"), false), result -> {
            throw new IllegalStateException("a bug of the caller");
        }));

        assertThat(rig.append(0, Batches.of("second")).baseOffset()).isEqualTo(1);
        assertThat(rig.readAll(rig.partition(0))).hasSize(2);
    }
}
