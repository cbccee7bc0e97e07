package dev.weir.console.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagStatus;
import dev.weir.lag.LagSummary;
import dev.weir.lag.PartitionProduction;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class LagSamplerTest {
    private static final PlotHistory.Key GROUP = new PlotHistory.Key(PlotKind.GROUP, "g", "t");

    private OptionalLong mark = OptionalLong.of(1);
    private FigureValue rate = FigureValue.ZERO;
    private double waitSeconds = 60;
    private int reports;
    private final LagSampler sampler = new LagSampler(this::report, () -> mark);

    private LagReport report() {
        reports++;
        LagSummary summary = new LagSummary(
                Map.of(
                        LagFigure.WAIT_SECONDS,
                        FigureValue.exact(waitSeconds),
                        LagFigure.CONSUMPTION_RATE,
                        FigureValue.ZERO),
                LagStatus.STALLED,
                false,
                null);
        return new LagReport(
                List.of(new LagRow("g", "t", 0, 1L, 2L, summary)),
                List.of(new PartitionProduction("t", 0, 2L, rate, null)),
                List.of());
    }

    private double waitAt(long seconds) {
        return sampler.sample(1000 * seconds).get(GROUP)[1];
    }

    @Test
    void whileNothingMovesTheWaitGrowsWithoutAnotherReport() {
        assertThat(List.of(waitAt(0), waitAt(10), waitAt(20))).containsExactly(60.0, 70.0, 80.0);
        assertThat(reports).isOne();

        mark = OptionalLong.of(2);
        waitSeconds = 0;
        assertThat(List.of(waitAt(30), waitAt(40))).containsExactly(0.0, 0.0);
        assertThat(reports).isEqualTo(2);
    }

    @Test
    void reportsGoOnUntilTheRatesHaveFallenToZero() {
        rate = null;
        waitAt(0);
        rate = FigureValue.exact(5);
        waitAt(10);
        rate = FigureValue.ZERO;
        waitAt(20);
        waitAt(30);
        assertThat(reports).isEqualTo(3);
    }

    @Test
    void aSourceWithoutMarksIsAskedEveryTime() {
        mark = OptionalLong.empty();
        waitAt(0);
        waitAt(10);
        assertThat(reports).isEqualTo(2);
    }
}
