package dev.weir.console.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagStatus;
import dev.weir.lag.LagSummary;
import dev.weir.lag.PartitionProduction;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MetricsScrapeTest {
    private final List<WeakReference<Object>> partsOfTheReport = new ArrayList<>();

    private <T> T watched(T part) {
        partsOfTheReport.add(new WeakReference<>(part));
        return part;
    }

    private LagReport report() {
        LagSummary summary =
                watched(new LagSummary(Map.of(LagFigure.LAG, FigureValue.estimate(7)), LagStatus.STALLED, false, null));
        return watched(new LagReport(
                List.of(watched(new LagRow("g", "t", 0, 3L, 10L, summary))),
                List.of(watched(new PartitionProduction("t", 0, 10L, FigureValue.exact(4), null))),
                List.of()));
    }

    /** What is alive during the writing lengthens each pause of the collector. */
    @Test
    void theReportIsGarbageBeforeTheFirstLineIsWritten() throws IOException {
        MetricsScrape scrape = new MetricsScrape();
        scrape.addLag(this::report, true);

        await().untilAsserted(() -> {
            System.gc();
            assertThat(partsOfTheReport).hasSize(4).allMatch(part -> part.refersTo(null));
        });

        var text = new ByteArrayOutputStream();
        assertThat(scrape.writeNext(text)).isFalse();
        assertThat(text.toString(UTF_8).lines())
                .contains(
                        "weir_group_lag{group=\"g\",partition=\"0\",topic=\"t\"} 7.0",
                        "weir_group_estimated{field=\"lag\",group=\"g\",partition=\"0\",topic=\"t\"} 1.0",
                        "weir_partition_produced_records_total{partition=\"0\",topic=\"t\"} 10.0");
    }
}
