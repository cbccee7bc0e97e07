package dev.weir.console.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlotHistoryTest {
    private static final double UNKNOWN = Double.NaN;

    private final PlotHistory history = new PlotHistory(3, 3, 1);
    private long nowMillis;

    private void addTopics(Object... namesAndRates) {
        Map<PlotHistory.Key, double[]> sample = new LinkedHashMap<>();
        for (int i = 0; i < namesAndRates.length; i += 2) {
            sample.put(
                    new PlotHistory.Key(PlotKind.TOPIC, (String) namesAndRates[i], ""),
                    new double[] {((Number) namesAndRates[i + 1]).doubleValue()});
        }
        history.add(nowMillis += 10_000, sample);
    }

    private List<Double> rates(String topic) {
        return history.plot(PlotKind.TOPIC, topic, part -> true, nowMillis)
                .values()
                .get(0);
    }

    @Test
    void theOldestSampleMakesWayAndAMissedOneIsAGap() {
        addTopics("t", 1);
        addTopics("t", 2);
        addTopics();
        addTopics("t", 0);
        assertThat(rates("t")).containsExactly(2.0, UNKNOWN, 0.0);
        assertThat(history.plot(PlotKind.TOPIC, "t", part -> true, 40_000 + PlotHistory.SPAN.toMillis())
                        .timesMillis())
                .containsExactly(40_000L);
    }

    @Test
    void whatHasNoRoomIsUnknownUntilAnotherHasBeenQuietForTheWholeSpan() {
        addTopics("busy", 5, "late", 7, "idle", 0, "extra", 0);
        assertThat(history.isFull()).isTrue();
        assertThat(List.of(rates("busy"), rates("late"), rates("idle"), rates("extra")))
                .containsExactly(List.of(5.0), List.of(UNKNOWN), List.of(0.0), List.of(UNKNOWN));
        for (int i = 0; i < 3; i++) {
            addTopics("busy", 0, "late", 7, "extra", 0);
        }
        assertThat(rates("busy")).containsExactly(0.0, 0.0, 0.0);
        assertThat(rates("late")).containsExactly(UNKNOWN, UNKNOWN, 7.0);
        assertThat(rates("extra")).containsExactly(UNKNOWN, UNKNOWN, 0.0);
    }

    @Test
    void aGroupsPlotTotalsOnlyTheTopicsThatItsViewerSees() {
        PlotHistory roomy = new PlotHistory(Long.MAX_VALUE);
        roomy.add(
                0,
                Map.of(
                        new PlotHistory.Key(PlotKind.GROUP, "g", "open"), new double[] {4, 1, 10, 20},
                        new PlotHistory.Key(PlotKind.GROUP, "g", "secret"), new double[] {9, UNKNOWN, 1, 2}));
        assertThat(roomy.plot(PlotKind.GROUP, "g", topic -> true, 0).values())
                .flatMap(line -> line)
                .containsExactly(9.0, UNKNOWN, 11.0, 22.0);
        assertThat(roomy.plot(PlotKind.GROUP, "g", "open"::equals, 0).values())
                .flatMap(line -> line)
                .containsExactly(4.0, 1.0, 10.0, 20.0);
    }
}
