package dev.weir.console.metrics;

import dev.weir.http.HttpReply;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagUnavailableException;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One answer to {@code /metrics}. A part that fails is left out, and the others are still served. */
public final class MetricsScrape implements HttpReply.Body {
    public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private static final Logger LOG = LoggerFactory.getLogger(MetricsScrape.class);
    private static final String UP = "weir_lag_up";
    private static final String UP_HELP = "1 if lag was collected for this scrape. At 0 there are no lag series.";

    private static final int SERIES_PER_PIECE = 1000;

    private final PrometheusTextFormatWriter writer = PrometheusTextFormatWriter.create();
    private final Queue<Supplier<MetricSnapshot>> slices = new ArrayDeque<>();

    private final Queue<MultiCollector> deferred = new ArrayDeque<>();
    private String lastFamily = "";

    public void addLag(Supplier<LagReport> lag, boolean withPartitions) {
        MetricFamilies families = new MetricFamilies();
        long beganNanos = System.nanoTime();
        try {
            LagReport report = lag.get();
            double seconds = (System.nanoTime() - beganNanos) / 1e9;
            families.gauge(UP, UP_HELP, Labels.EMPTY, 1);
            families.gauge(
                    "weir_lag_collection_seconds",
                    "How long this scrape waited for its lag figures.",
                    Labels.EMPTY,
                    seconds);
            families.gauge(
                    "weir_lag_problems",
                    "Faults for which whole groups may be missing; /api/lag names them.",
                    Labels.EMPTY,
                    report.problems().size());
            LagMetrics metrics = new LagMetrics(slices);
            metrics.addTotals(report);
            if (withPartitions) {
                metrics.addPartitions(report);
            }
        } catch (LagUnavailableException failure) {
            families.gauge(UP, UP_HELP, Labels.EMPTY, 0);
        }
        families.snapshots().forEach(family -> slices.add(() -> family));
    }

    public void add(MultiCollector collector) {
        try {
            collector.collect().forEach(family -> slices.add(() -> family));
        } catch (RuntimeException failure) {
            LOG.warn("Some metrics are left out: {}", failure.toString());
        }
    }

    /** Has it collect only when its series are about to be written. It must not block. */
    public void defer(MultiCollector slice) {
        deferred.add(slice);
    }

    @Override
    public boolean writeNext(OutputStream out) throws IOException {
        for (int series = 0; series < SERIES_PER_PIECE && hasMore(); ) {
            MetricSnapshot slice = slices.remove().get();
            if (!slice.getDataPoints().isEmpty()) {
                String family = slice.getMetadata().getName();
                writer.write(new SliceOutput(out, family.equals(lastFamily)), MetricSnapshots.of(slice));
                lastFamily = family;
                series += slice.getDataPoints().size();
            }
        }
        return hasMore();
    }

    private boolean hasMore() {
        while (slices.isEmpty() && !deferred.isEmpty()) {
            add(deferred.remove());
        }
        return !slices.isEmpty();
    }

    /** The client begins each slice with the HELP and TYPE lines, which a family may have only once. */
    private static final class SliceOutput extends OutputStream {
        private final OutputStream out;
        private int linesToSkip;

        SliceOutput(OutputStream out, boolean continuesFamily) {
            this.out = out;
            linesToSkip = continuesFamily ? 2 : 0;
        }

        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            int from = offset;
            while (linesToSkip > 0 && from < offset + length) {
                linesToSkip -= bytes[from++] == '\n' ? 1 : 0;
            }
            out.write(bytes, from, offset + length - from);
        }
    }
}
