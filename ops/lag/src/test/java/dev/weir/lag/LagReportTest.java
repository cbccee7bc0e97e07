package dev.weir.lag;

import static dev.weir.lag.LagFigure.CATCH_UP_SECONDS;
import static dev.weir.lag.LagFigure.LAG;
import static dev.weir.lag.LagFigure.MAX_LAG;
import static dev.weir.lag.LagFigure.RETENTION_HEADROOM_SECONDS;
import static dev.weir.lag.LagFigure.TIME_LAG_SECONDS;
import static dev.weir.lag.LagFigure.WAIT_SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.lag.json.LagJson;
import dev.weir.lag.json.LagJsonReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LagReportTest {
    private static final FigureValue ZERO = FigureValue.ZERO;

    private static LagRow row(String topic, int partition, LagStatus status, Map<LagFigure, FigureValue> figures) {
        return new LagRow("g", topic, partition, 5L, 100L, new LagSummary(figures, status, false, null));
    }

    private static LagReport reportOf(LagRow... rows) {
        return new LagReport(List.of(rows), List.of(), List.of());
    }

    private static FigureValue exact(double value) {
        return FigureValue.exact(value);
    }

    @Test
    void countsAreSummedAndTimesAndStatusAreTheWorst() {
        LagReport report = reportOf(
                row(
                        "b",
                        0,
                        LagStatus.OK,
                        Map.of(LAG, exact(1), WAIT_SECONDS, exact(2), RETENTION_HEADROOM_SECONDS, exact(9))),
                row(
                        "a",
                        0,
                        LagStatus.STALLED,
                        Map.of(LAG, exact(20), WAIT_SECONDS, exact(70), RETENTION_HEADROOM_SECONDS, exact(50))),
                row(
                        "a",
                        1,
                        LagStatus.CATCHING_UP,
                        Map.of(LAG, FigureValue.estimate(300), WAIT_SECONDS, exact(30), CATCH_UP_SECONDS, exact(8))));
        assertThat(report.byTopic())
                .extracting(LagTotal::topic, LagTotal::partitions)
                .containsExactly(tuple("a", 2), tuple("b", 1));
        LagSummary group = report.byGroup().get(0).summary();
        assertThat(group.status()).isEqualTo(LagStatus.STALLED);
        assertThat(group.figures())
                .isEqualTo(Map.of(
                        LAG,
                        FigureValue.estimate(321),
                        MAX_LAG,
                        FigureValue.estimate(300),
                        WAIT_SECONDS,
                        exact(70),
                        RETENTION_HEADROOM_SECONDS,
                        exact(9)));
    }

    @Test
    void whatIsUnknownNeverBecomesZero() {
        LagRow caughtUp = row("a", 0, LagStatus.OK, Map.of(LAG, ZERO, TIME_LAG_SECONDS, ZERO));
        LagRow behind = row("a", 1, LagStatus.STALLED, Map.of(LAG, exact(9)));
        assertThat(reportOf(caughtUp, behind).byGroup().get(0).summary().get(TIME_LAG_SECONDS))
                .isNull();

        LagRow denied = new LagRow("g", "a", 1, 5L, null, LagSummary.unknown("access is denied"));
        assertThat(reportOf(caughtUp, denied).byGroup().get(0).summary()).isEqualTo(denied.summary());
    }

    @Test
    void aTotalIsNotMadeOfOnlyThePartsThatAreKnown() {
        LagRow known =
                row("a", 0, LagStatus.OK, Map.of(LAG, exact(3), TIME_LAG_SECONDS, exact(1), WAIT_SECONDS, exact(1.3)));
        LagRow unwatched = row("a", 1, LagStatus.STALLED, Map.of(LAG, exact(900), TIME_LAG_SECONDS, exact(240)));

        assertThat(reportOf(known, unwatched).byGroup().get(0).summary().figures())
                .containsEntry(TIME_LAG_SECONDS, exact(240))
                .doesNotContainKey(WAIT_SECONDS);
    }

    @Test
    void aBurstWithAnUnknownWaitIsNotZeroSecondsBehind() {
        LagSummary burst = row("a", 0, LagStatus.STALLED, Map.of(LAG, exact(5), TIME_LAG_SECONDS, ZERO))
                .summary();
        LagSummary known = row("a", 1, LagStatus.STALLED, Map.of(LAG, exact(900), WAIT_SECONDS, exact(70)))
                .summary();

        assertThat(burst.secondsBehind()).isNull();
        assertThat(List.of(burst, known)).isSortedAccordingTo(LagSummary.WORST_FIRST);
    }

    @ParameterizedTest
    @CsvSource({"0, OK", "1, NO_COMMIT"})
    void aMissingCommitMattersOnlyWhereThereHaveBeenRecords(long end, LagStatus expected) {
        FigureValue could = new FigureValue((double) end, end > 0);
        LagRow none = new LagRow(
                "g", "a", 1, null, end, new LagSummary(Map.of(LAG, could), LagStatus.NO_COMMIT, false, null));
        LagSummary total = reportOf(row("a", 0, LagStatus.OK, Map.of(LAG, ZERO)), none)
                .byGroup()
                .get(0)
                .summary();
        assertThat(total.status()).isEqualTo(expected);
        assertThat(total.get(LAG)).isEqualTo(could);
    }

    @Test
    void aRowHasEveryFieldAsANumberOrNull() {
        LagRow row = row(
                "a",
                3,
                LagStatus.CATCHING_UP,
                Map.of(LAG, FigureValue.estimate(12_000_000), WAIT_SECONDS, exact(1.23456)));
        assertThat(LagJson.ofRows(List.of(row))).isEqualTo("""
                [{"group":"g","topic":"a","partition":3,"committed_offset":5,"end_offset":100,"offset_lag":null,\
                "lag":12000000,"time_lag_seconds":null,"wait_seconds":1.235,"message_gap_seconds":null,\
                "production_rate":null,"consumption_rate":null,"catch_up_seconds":null,\
                "retention_headroom_seconds":null,"deleted_unread":null,"status":"catching_up","estimated":["lag"],\
                "error":null}]""");
    }

    @Test
    void aWideReportWithAnyNamesSurvivesTheTripFromABroker() {
        String name = "a\"\\\n\033[2J\177\u009b é😀";
        LagSummary summary = new LagSummary(
                Map.of(LAG, FigureValue.estimate(4), WAIT_SECONDS, exact(0.5)), LagStatus.STALLED, true, null);
        List<LagRow> rows =
                new ArrayList<>(List.of(new LagRow(name, "u", 0, null, null, LagSummary.unknown("offline"))));
        IntStream.range(0, 2000).forEach(i -> rows.add(new LagRow(name, "t", i, Long.MAX_VALUE, 9L, summary)));
        LagReport report = new LagReport(
                rows, List.of(new PartitionProduction("t", 0, 9L, exact(2.5), null)), List.of("a problem"));

        assertThat(LagJsonReader.read(LagJson.of(report))).isEqualTo(report);
    }

    @Test
    void aReportThatIsCutShortIsRefused() {
        assertThatThrownBy(() -> LagJsonReader.read("{\"partitions\":[")).isInstanceOf(LagUnavailableException.class);
    }
}
