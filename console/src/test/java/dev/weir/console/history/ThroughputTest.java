package dev.weir.console.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.console.source.PipelineState;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ThroughputTest {
    private static PipelineState.Work work(long startedAtMillis, long records, long batches) {
        return new PipelineState.Work(
                null,
                startedAtMillis,
                new PipelineState.Counts(2 * records, records, batches, 0, Map.of()),
                null,
                List.of());
    }

    @Test
    void ratesCoverTheLastHalfMinuteAndBeginAgainWithThePipeline() {
        Throughput throughput = new Throughput();
        assertThat(throughput.of("p", work(0, 100, 4), 10_000)).isEqualTo(new Throughput.Rates(20, 10, 25));
        assertThat(throughput.of("p", work(0, 160, 34), 40_000)).isEqualTo(new Throughput.Rates(4, 2, 2));
        assertThat(throughput.of("p", work(49_000, 5, 1), 50_000)).isEqualTo(new Throughput.Rates(10, 5, 5));
    }
}
