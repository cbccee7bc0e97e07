package dev.weir.connectors.basic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CronScheduleTest {
    /** A Wednesday. */
    private static final Instant NOW = Instant.parse("2026-03-04T10:20:30.400Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            * * * * * *                        | 2026-03-04T10:20:31Z
            */15 * * * *                       | 2026-03-04T10:30:00Z
            0,30 */2 * * * ?                   | 2026-03-04T10:22:00Z
            @daily                             | 2026-03-05T00:00:00Z
            @weekly                            | 2026-03-08T00:00:00Z
            0 9 * * MON-TUE                    | 2026-03-09T09:00:00Z
            0 9 * * SUN-TUE                    | 2026-03-08T09:00:00Z
            0 9 * * sun-sat                    | 2026-03-05T09:00:00Z
            0 9 * * 0-2                        | 2026-03-08T09:00:00Z
            0 9 * * */5                        | 2026-03-06T09:00:00Z
            0 9 * * 6-7                        | 2026-03-07T09:00:00Z
            0 9 * * SUN                        | 2026-03-08T09:00:00Z
            0 9 */10 * *                       | 2026-03-11T09:00:00Z
            0 0 1 */5 *                        | 2026-06-01T00:00:00Z
            5/20 * * * *                       | 2026-03-04T10:25:00Z
            0 9 20 * fri                       | 2026-03-06T09:00:00Z
            0 0 29 FEB *                       | 2028-02-29T00:00:00Z
            TZ=Europe/Paris 30 6 1 7 *         | 2026-07-01T04:30:00Z
            """)
    void theNextTime(String expression, Instant next) {
        assertThat(CronSchedule.parse(expression).after(NOW)).isEqualTo(next);
    }

    @ParameterizedTest
    @ValueSource(strings = {"61 * * * *", "* * *", "@often", "TZ=Nowhere * * * * *", "0 0 30 2 *"})
    void aMistakeIsRefused(String expression) {
        assertThatThrownBy(() -> CronSchedule.parse(expression))
                .hasMessageContaining("neither a duration nor a cron expression");
    }

    @Test
    void generateWaitsForTheFirstTime() throws InterruptedException {
        long before = Instant.now().getEpochSecond();
        try (var tester = new ComponentTester()) {
            assertThat(tester.read("generate: {interval: '* * * * * *', count: 2, mapping: root = timestamp_unix()}"))
                    .extracting(batch -> Long.parseLong(batch.get(0).text()))
                    .hasSize(2)
                    .doesNotHaveDuplicates()
                    .allMatch(second -> second > before);
        }
    }
}
