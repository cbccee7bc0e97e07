package dev.weir.pipeline.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.api.InputPolicy;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ElasticWindowTest {
    private long nowNanos;

    private static ElasticWindow windowOf(InputPolicy policy) {
        return new ElasticWindow(AdmissionWindow.of(policy, 2, 0, 1), 0);
    }

    private void admit(ElasticWindow window, int batches, long millis) {
        for (int i = 0; i < batches; i++) {
            window.countAdmitted();
        }
        nowNanos += TimeUnit.MILLISECONDS.toNanos(millis);
        window.advanceTo(nowNanos);
    }

    @Test
    void itWidensUpToALimitWhileRecordsPassQuicklyAndNarrowsWhenTheyDoNot() {
        ElasticWindow window = windowOf(InputPolicy.DEFAULT);

        admit(window, 232, 50);
        assertThat(window.readAhead()).isEqualTo(132);
        admit(window, 100_000, 50);
        assertThat(window.readAhead()).isEqualTo(2080);
        admit(window, 232, 10_000);
        assertThat(window.readAhead()).isEqualTo(32);
    }

    @Test
    void itStaysAsItIsForCheckpointsAndForSendersThatWait() {
        ElasticWindow checkpointed = windowOf(InputPolicy.DEFAULT.withCheckpoints(10));
        ElasticWindow answering = windowOf(InputPolicy.DEFAULT.withReplayedNacks(false));

        admit(checkpointed, 100_000, 50);
        admit(answering, 100_000, 50);

        assertThat(checkpointed.unacknowledged()).isEqualTo(10);
        assertThat(answering.readAhead()).isEqualTo(32);
    }
}
