package dev.weir.lag.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SamplingPolicyTest {
    @ParameterizedTest
    @CsvSource({"10, 1", "3000, 3", "15000, 5", "100000, 30"})
    void theMoreSeriesTheLongerThePeriod(int series, int seconds) {
        SamplingPolicy sampling = SamplingPolicy.of(Duration.ofSeconds(30), Duration.ofSeconds(1), series);
        assertThat(Duration.ofNanos(sampling.periodNanos())).hasSeconds(seconds);
    }
}
