package dev.weir.pipeline.metrics;

import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.Quantiles;
import io.prometheus.metrics.model.snapshots.SummarySnapshot;
import io.prometheus.metrics.model.snapshots.UnknownSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleSupplier;

/** The series of any number of pipelines, in the Prometheus client's model. */
public final class PrometheusExport {
    // Untyped, because the client appends _total to a counter and Benthos's dashboards know the bare names.
    private final Map<String, UnknownSnapshot.Builder> counters = new TreeMap<>();
    private final Map<String, GaugeSnapshot.Builder> gauges = new TreeMap<>();
    private final Map<String, SummarySnapshot.Builder> latencies = new TreeMap<>();

    private PrometheusExport() {}

    public static MetricSnapshots of(List<Meters> pipelines) {
        PrometheusExport all = new PrometheusExport();
        for (Meters meters : pipelines) {
            meters.counters.forEach(all::addCounter);
            meters.sums.forEach((series, sum) -> {
                if (!meters.counters.containsKey(series)) {
                    all.addCounter(series, sum);
                }
            });
            meters.gauges.forEach(all::addGauge);
            meters.latencies.forEach(all::addLatency);
        }
        // Configs choose names too, and one that is used for two kinds would fail the whole scrape.
        all.gauges.keySet().removeAll(all.counters.keySet());
        all.latencies.keySet().removeAll(all.counters.keySet());
        all.latencies.keySet().removeAll(all.gauges.keySet());
        List<MetricSnapshot> snapshots = new ArrayList<>();
        all.counters.values().forEach(builder -> snapshots.add(builder.build()));
        all.gauges.values().forEach(builder -> snapshots.add(builder.build()));
        all.latencies.values().forEach(builder -> snapshots.add(builder.build()));
        return new MetricSnapshots(snapshots);
    }

    private void addCounter(Meters.Series series, Number count) {
        counters.computeIfAbsent(
                        series.name(),
                        name -> UnknownSnapshot.builder().name(name).help(help(name)))
                .dataPoint(UnknownSnapshot.UnknownDataPointSnapshot.builder()
                        .labels(labels(series))
                        .value(count.doubleValue())
                        .build());
    }

    private void addGauge(Meters.Series series, DoubleSupplier value) {
        gauges.computeIfAbsent(
                        series.name(),
                        name -> GaugeSnapshot.builder().name(name).help(help(name)))
                .dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                        .labels(labels(series))
                        .value(value.getAsDouble())
                        .build());
    }

    private void addLatency(Meters.Series series, LatencySummary latency) {
        LatencySummary.Summary summary = latency.summary();
        Quantiles.Builder quantiles = Quantiles.builder();
        for (double fraction : LatencySummary.QUANTILES) {
            quantiles.quantile(fraction, summary.quantile(fraction));
        }
        latencies
                .computeIfAbsent(
                        series.name(),
                        name -> SummarySnapshot.builder().name(name).help(help(name)))
                .dataPoint(SummarySnapshot.SummaryDataPointSnapshot.builder()
                        .labels(labels(series))
                        .count(summary.count())
                        .sum(summary.sumNanos())
                        .quantiles(quantiles.build())
                        .build());
    }

    private static String help(String name) {
        return "Pipeline metric: " + name.replace('_', ' ');
    }

    private static Labels labels(Meters.Series series) {
        Labels.Builder labels = Labels.builder();
        series.labels().forEach(labels::label);
        return labels.build();
    }
}
