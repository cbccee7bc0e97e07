package dev.weir.console.metrics;

import dev.weir.lag.LagReport;
import dev.weir.lag.LagUnavailableException;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One answer to {@code /metrics}. A part that fails is left out, and the others are still served. */
public final class Scrape {
    public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private static final Logger LOG = LoggerFactory.getLogger(Scrape.class);
    private static final String UP = "weir_lag_up";
    private static final String UP_HELP = "1 if lag was collected for this scrape. At 0 there are no lag series.";

    private final List<MetricSnapshot> snapshots = new ArrayList<>();

    public void addLag(Supplier<LagReport> lag, boolean withPartitions) {
        Families families = new Families();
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
            LagMetrics metrics = new LagMetrics(families);
            metrics.addTotals(report);
            if (withPartitions) {
                metrics.addPartitions(report);
            }
        } catch (LagUnavailableException failure) {
            families.gauge(UP, UP_HELP, Labels.EMPTY, 0);
        }
        families.snapshots().forEach(snapshots::add);
    }

    public void add(MultiCollector collector) {
        try {
            collector.collect().forEach(snapshots::add);
        } catch (RuntimeException failure) {
            LOG.warn("Some metrics are left out: {}", failure.toString());
        }
    }

    public ByteBuffer text() {
        Text text = new Text(snapshots.stream()
                .mapToInt(family -> family.getDataPoints().size())
                .sum());
        try {
            PrometheusTextFormatWriter.create().write(text, new MetricSnapshots(snapshots));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return text.written();
    }

    /** Sized beforehand and never copied, since a wide cluster's text runs to many megabytes. */
    private static final class Text extends ByteArrayOutputStream {
        private static final int USUAL_LINE_BYTES = 100;

        Text(int series) {
            super(series * USUAL_LINE_BYTES);
        }

        ByteBuffer written() {
            return ByteBuffer.wrap(buf, 0, count);
        }
    }
}
