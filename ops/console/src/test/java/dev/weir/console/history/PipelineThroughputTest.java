package dev.weir.console.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.console.source.PipelineState;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PipelineThroughputTest {
    private static PipelineState.Work work(long startedAtMillis, long records, long batches) {
        return new PipelineState.Work(
                null,
                startedAtMillis,
                new PipelineState.Counts(2 * records, records, records, batches, 0, Map.of()),
                null,
                List.of(),
                List.of(),
                false);
    }

    @Test
    void ratesCoverTheLastHalfMinuteAndBeginAgainWithThePipeline() {
        PipelineThroughput throughput = new PipelineThroughput();
        assertThat(throughput.of("p", work(0, 100, 4), 10_000)).isEqualTo(new PipelineThroughput.Rates(20, 10, 25));
        assertThat(throughput.of("p", work(0, 160, 34), 40_000)).isEqualTo(new PipelineThroughput.Rates(4, 2, 2));
        assertThat(throughput.of("p", work(49_000, 5, 1), 50_000)).isEqualTo(new PipelineThroughput.Rates(10, 5, 5));
    }
}
