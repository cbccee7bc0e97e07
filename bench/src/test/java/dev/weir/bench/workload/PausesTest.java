package dev.weir.bench.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class PausesTest {
    @Test
    void pausesAddUpAndConcurrentWorkDoesNotCount() {
        String log = """
                [0.004s][info][gc] Using G1
                [0.912s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 23M->4M(64M) 2.500ms
                [1.020s][info][gc] GC(1) Concurrent Mark Cycle
                [1.031s][info][gc] GC(1) Pause Remark 9M->9M(64M) 10.250ms
                [1.040s][info][gc] GC(1) Concurrent Mark Cycle 20.125ms
                """;

        assertThat(Pauses.millisIn(log)).isEqualTo(12.75);
    }

    @Test
    void aLogWithoutTheCollectorIsNotTakenForNoPauses() {
        assertThatThrownBy(() -> Pauses.millisIn("Weir is ready\n")).hasMessageContaining(Pauses.LOGGED);
    }
}
