package dev.weir.pipeline.metrics;

import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.Quantiles;
import io.prometheus.metrics.model.snapshots.SummarySnapshot;
import io.prometheus.metrics.model.snapshots.UnknownSnapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.DoubleSupplier;

/** The series of any number of pipelines, in the Prometheus client's model. */
public final class PrometheusExport {
    // Untyped, because the client appends _total to a counter and Benthos's dashboards know the bare names.
    private final Map<String, UnknownSnapshot.Builder> counters = new TreeMap<>();
    private final Map<String, GaugeSnapshot.Builder> gauges = new TreeMap<>();
    private final Map<String, SummarySnapshot.Builder> latencies = new TreeMap<>();

    private PrometheusExport() {}

    /** The mappings are applied in their order. */
    public static MetricSnapshots of(List<Meters> pipelines, List<MetricsMapping> mappings) {
        PrometheusExport all = new PrometheusExport();
        for (Meters meters : pipelines) {
            Map<Meters.Series, Number> counts = new HashMap<>(meters.sums);
            counts.putAll(meters.counters);
            mapped(counts, mappings)
                    .forEach((series, alike) -> all.addCounter(
                            series,
                            alike.stream().mapToDouble(Number::doubleValue).sum()));
            mapped(meters.gauges, mappings)
                    .forEach((series, alike) -> all.addGauge(
                            series,
                            alike.stream()
                                    .mapToDouble(DoubleSupplier::getAsDouble)
                                    .sum()));
            mapped(meters.latencies, mappings)
                    .forEach((series, alike) -> all.addLatency(
                            series, alike.stream().map(LatencySummary::summary).toList()));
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

    private static <T> Map<Meters.Series, List<T>> mapped(Map<Meters.Series, T> meters, List<MetricsMapping> mappings) {
        Map<Meters.Series, List<T>> bySeries = new HashMap<>();
        meters.forEach((original, meter) -> {
            Optional<Meters.Series> series = Optional.of(original);
            for (MetricsMapping mapping : mappings) {
                series = series.flatMap(
                        each -> mapping.apply(each, original.labels().getOrDefault("path", "root")));
            }
            series.ifPresent(kept ->
                    bySeries.computeIfAbsent(kept, unused -> new ArrayList<>()).add(meter));
        });
        return bySeries;
    }

    private void addCounter(Meters.Series series, double count) {
        counters.computeIfAbsent(
                        series.name(),
                        name -> UnknownSnapshot.builder().name(name).help(help(name)))
                .dataPoint(UnknownSnapshot.UnknownDataPointSnapshot.builder()
                        .labels(labels(series))
                        .value(count)
                        .build());
    }

    private void addGauge(Meters.Series series, double value) {
        gauges.computeIfAbsent(
                        series.name(),
                        name -> GaugeSnapshot.builder().name(name).help(help(name)))
                .dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                        .labels(labels(series))
                        .value(value)
                        .build());
    }

    /** Quantiles cannot be added up, so of several the highest is shown. */
    private void addLatency(Meters.Series series, List<LatencySummary.Summary> alike) {
        Quantiles.Builder quantiles = Quantiles.builder();
        for (double fraction : LatencySummary.QUANTILES) {
            quantiles.quantile(
                    fraction,
                    alike.stream()
                            .mapToDouble(summary -> summary.quantile(fraction))
                            .filter(value -> !Double.isNaN(value))
                            .max()
                            .orElse(Double.NaN));
        }
        latencies
                .computeIfAbsent(
                        series.name(),
                        name -> SummarySnapshot.builder().name(name).help(help(name)))
                .dataPoint(SummarySnapshot.SummaryDataPointSnapshot.builder()
                        .labels(labels(series))
                        .count(alike.stream()
                                .mapToLong(LatencySummary.Summary::count)
                                .sum())
                        .sum(alike.stream()
                                .mapToDouble(LatencySummary.Summary::sumNanos)
                                .sum())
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
