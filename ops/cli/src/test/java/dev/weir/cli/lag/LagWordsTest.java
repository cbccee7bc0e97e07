package dev.weir.cli.lag;

import static dev.weir.lag.LagFigure.CATCH_UP_SECONDS;
import static dev.weir.lag.LagFigure.CONSUMPTION_RATE;
import static dev.weir.lag.LagFigure.DELETED_UNREAD;
import static dev.weir.lag.LagFigure.LAG;
import static dev.weir.lag.LagFigure.PRODUCTION_RATE;
import static dev.weir.lag.LagFigure.RETENTION_HEADROOM_SECONDS;
import static dev.weir.lag.LagFigure.TIME_LAG_SECONDS;
import static dev.weir.lag.LagFigure.WAIT_SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.cli.terminal.DurationFormat;
import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagStatus;
import dev.weir.lag.LagSummary;
import dev.weir.lag.PartitionProduction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code weir lag} says. */
class LagWordsTest {
    private static LagRow row(String group, LagStatus status, Map<LagFigure, Number> values) {
        Map<LagFigure, FigureValue> figures = new HashMap<>();
        values.forEach((figure, value) -> figures.put(figure, FigureValue.exact(value.doubleValue())));
        return new LagRow(group, "t", 0, 0L, 9L, new LagSummary(figures, status, false, null));
    }

    private static LagReport reportOf(LagRow... rows) {
        return new LagReport(
                List.of(rows),
                List.of(new PartitionProduction("unread", 0, 5L, FigureValue.estimate(0.5), null)),
                List.of());
    }

    private static final LagReport REPORT = reportOf(
            row("a", LagStatus.OK, Map.of(LAG, 0, TIME_LAG_SECONDS, 0, WAIT_SECONDS, 0)),
            row(
                    "b",
                    LagStatus.CATCHING_UP,
                    Map.of(
                            LAG,
                            25_200,
                            TIME_LAG_SECONDS,
                            252,
                            WAIT_SECONDS,
                            252,
                            PRODUCTION_RATE,
                            100,
                            CONSUMPTION_RATE,
                            147,
                            CATCH_UP_SECONDS,
                            536,
                            RETENTION_HEADROOM_SECONDS,
                            900)),
            row(
                    "c\033[2J",
                    LagStatus.STALLED,
                    Map.of(LAG, 1, TIME_LAG_SECONDS, 0, WAIT_SECONDS, 21_600, RETENTION_HEADROOM_SECONDS, 3620)),
            row("d", LagStatus.LOSING_DATA, Map.of(LAG, 0, DELETED_UNREAD, 990)),
            new LagRow("e", "t", 0, 1L, null, LagSummary.unknown("access is denied")));

    @Test
    void theWorstComesFirst() {
        assertThat(String.join("\n", new LagTable(RowGrouping.TOPIC, null).linesOf(REPORT)))
                .isEqualTo("""
                GROUP       TOPIC   STATUS       LAG    TIME_LAG  WAIT    IN/S   OUT/S  OUTLOOK
                e           t       unknown      -      -         -       -      -      access is denied
                d           t       losing_data  0      -         -       -      -      990 deleted unread
                c\\u001b[2J  t       stalled      1      0s        6h      -      -      6h behind, not moving, loses data in 1h
                b           t       catching_up  25200  4m 12s    4m 12s  100    147    4m 12s behind, catches up in 9m
                a           t       ok           0      0s        0s      -      -      caught up
                -           unread  -            -      -         -       ~0.50  -      no group reads it""");
    }

    @Test
    void watchingDrawsATrend() {
        LagTable table = new LagTable(RowGrouping.GROUP, new Sparklines());
        Function<Integer, String> refresh = lag -> table.linesOf(reportOf(row("g", LagStatus.OK, Map.of(LAG, lag))))
                .get(1);
        assertThat(refresh.apply(0)).contains(" ▁ → ");
        assertThat(refresh.apply(70)).contains(" ▁█ ↑ ");
        assertThat(refresh.apply(30)).contains(" ▁█▄ ↑ ");
    }

    @Test
    void aLimitNamesWhatIsOverItAndWhatCannotBeChecked() {
        assertThat(LagThreshold.parse("--max-time-lag", TIME_LAG_SECONDS, "4m").breachesIn(REPORT))
                .containsExactly(
                        "Group 'e' in t-0: cannot check --max-time-lag, because access is denied",
                        "Group 'b' in t-0: 4m 12s is over --max-time-lag 4m");
        LagThreshold limit = LagThreshold.parse("--max-time-lag", TIME_LAG_SECONDS, "252s");
        assertThat(limit.breachesIn(reportOf(REPORT.rows().get(1)))).isEmpty();
        assertThat(limit.breachesIn(reportOf(row("g", LagStatus.STALLED, Map.of(LAG, 5)))))
                .singleElement()
                .asString()
                .contains("not known");
        assertThat(limit.breachesIn(reportOf(row("g", LagStatus.STALLED, Map.of(LAG, 5, WAIT_SECONDS, 300)))))
                .singleElement()
                .asString()
                .contains("5m is over");
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0s",
        "300ms, 0.3s",
        "59.96s, 1m",
        "252s, 4m 12s",
        "1.5h, 1h 30m",
        "1h30m5s, 1h 30m",
        "4m 12s, 4m 12s",
        "49h, 2d 1h"
    })
    void durationsAreReadAndWritten(String given, String shown) {
        assertThat(DurationFormat.format(DurationFormat.parse("--x", given).toMillis() / 1000.0))
                .isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "5", "-5m", "5 m", "5mins", "1e3s", "999999999d"})
    void anythingElseIsRefused(String given) {
        assertThatThrownBy(() -> DurationFormat.parse("--x", given)).hasMessageContaining("--x needs a duration");
    }

    @Test
    void theFirstRowIsOfTheGroupThatIsWorstAsAWhole() {
        LagRow longDelay = row("a", LagStatus.CATCHING_UP, Map.of(LAG, 1, WAIT_SECONDS, 500, TIME_LAG_SECONDS, 0));
        LagReport report = reportOf(
                row("a", LagStatus.STALLED, Map.of(LAG, 1, WAIT_SECONDS, 70, TIME_LAG_SECONDS, 0)),
                new LagRow("a", "u", 0, 0L, 9L, longDelay.summary()),
                row("b", LagStatus.STALLED, Map.of(LAG, 1, WAIT_SECONDS, 100, TIME_LAG_SECONDS, 0)));

        for (RowGrouping grouping : RowGrouping.values()) {
            assertThat(grouping.linesOf(report))
                    .extracting(line -> line.key().get(0))
                    .startsWith("a")
                    .endsWith("b");
        }
    }
}
