package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.log.partition.AppendResult;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.FakeDisk;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a killed process left only in the page cache must be synced before the next one builds on it. */
class KillThenPowerLossTest {

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKillAtAnyStepAndThenPowerLossLoseNothingThatWasAcknowledgedInBetween(boolean caching) throws IOException {
        for (int run = 0; run < 600; run++) {
            LaneRig rig = new LaneRig(run);
            rig.open();
            rig.update(new TopicUpdate(1, LaneRig.TOPIC, List.of(0), LaneRig.SMALL_SEGMENTS));
            rig.disk.dieAfter(run / 3);
            assertThatThrownBy(() -> {
                        for (int i = 0; i < 1000; i++) {
                            AppendRequest request = LaneRig.request(0, Batches.of("x".repeat(700)), caching);
                            rig.<AppendResult>await(done -> rig.lane.append(request, done));
                        }
                    })
                    .isInstanceOf(FakeDisk.ProcessDied.class);
            rig.kill();
            rig.open();
            long end = rig.append(0, Batches.of("synced")).baseOffset() + 1;

            rig.restartAfterPowerLoss();
            assertThat(rig.readAll(rig.partition(0))).as("run %d", run).hasSize((int) end);
        }
    }
}
