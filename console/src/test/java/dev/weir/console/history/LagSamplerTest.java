package dev.weir.console.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lag.Amount;
import dev.weir.lag.Figure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.Production;
import dev.weir.lag.Standing;
import dev.weir.lag.Status;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class LagSamplerTest {
    private static final History.Key GROUP = new History.Key(Kind.GROUP, "g", "t");

    private OptionalLong mark = OptionalLong.of(1);
    private Amount rate = Amount.ZERO;
    private double waitSeconds = 60;
    private int reports;
    private final LagSampler sampler = new LagSampler(this::report, () -> mark);

    private LagReport report() {
        reports++;
        Standing standing = new Standing(
                Map.of(Figure.WAIT_SECONDS, Amount.exact(waitSeconds), Figure.CONSUMPTION_RATE, Amount.ZERO),
                Status.STALLED,
                false,
                null);
        return new LagReport(
                List.of(new LagRow("g", "t", 0, 1L, 2L, standing)),
                List.of(new Production("t", 0, 2L, rate, null)),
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
        rate = Amount.exact(5);
        waitAt(10);
        rate = Amount.ZERO;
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
