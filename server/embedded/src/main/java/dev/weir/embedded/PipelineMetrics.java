package dev.weir.embedded;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.console.metrics.MetricFamilies;
import dev.weir.console.source.PipelineState;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.host.PipelineStatus;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.Quantiles;
import io.prometheus.metrics.model.snapshots.SummarySnapshot;
import io.prometheus.metrics.model.snapshots.SummarySnapshot.SummaryDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.UnknownSnapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A node's pipelines as series. Pipelines use Benthos's names, which break Prometheus's conventions; here they get a
 * prefix, counters end in {@code _total}, and nanoseconds become seconds.
 */
record PipelineMetrics(Set<String> names, Map<String, Pipeline> pipelines, boolean partitionSeries)
        implements MultiCollector {
    private static final String PREFIX = "weir_pipeline_";

    @Override
    public MetricSnapshots collect() {
        MetricFamilies states = new MetricFamilies();
        Map<String, PipelineStatus> statuses = Pipeline.statusesOf(pipelines);
        // A file that does not load has no pipeline, and must still raise the alert.
        Stream.concat(names.stream(), pipelines.keySet().stream()).distinct().forEach(name -> {
            Pipeline pipeline = pipelines.get(name);
            Labels labels = Labels.of("stream", name);
            boolean finished = pipeline != null
                    && pipeline.ended().isDone()
                    && pipeline.ended().join().isEmpty();
            states.gauge(
                    PREFIX + "ready",
                    "1 while every input and output is connected.",
                    labels,
                    pipeline != null && pipeline.isReady() ? 1 : 0);
            boolean stuck = pipeline != null
                    && ConsolePipelines.phaseOf(pipeline, requireNonNull(statuses.get(name)))
                            == PipelineState.Phase.STUCK;
            states.gauge(
                    PREFIX + "stuck",
                    "1 while it is connected, but records do not get through.",
                    labels,
                    stuck ? 1 : 0);
            states.gauge(
                    PREFIX + "paused",
                    "1 while it is paused.",
                    labels,
                    pipeline != null && pipeline.isPaused() ? 1 : 0);
            states.gauge(
                    PREFIX + "finished", "1 once the input has ended and all was delivered.", labels, finished ? 1 : 0);
        });
        // Plug-ins name metrics too, and two families of one name would fail the whole scrape. The first one wins.
        Map<String, MetricSnapshot> byName = new HashMap<>();
        Stream.concat(
                        states.snapshots().stream(),
                        Pipeline.metricsOf(pipelines::values).collect().stream()
                                .filter(family -> partitionSeries || !isByPartition(family))
                                .flatMap(PipelineMetrics::conventional))
                .forEach(family -> byName.putIfAbsent(family.getMetadata().getPrometheusName(), family));
        return new MetricSnapshots(byName.values());
    }

    private static boolean isByPartition(MetricSnapshot family) {
        return family.getDataPoints().stream()
                .anyMatch(point -> point.getLabels().contains("partition"));
    }

    private static Stream<MetricSnapshot> conventional(MetricSnapshot family) {
        String name = PREFIX + family.getMetadata().getPrometheusName().replaceFirst("^pipeline_", "");
        String help = requireNonNullElse(family.getMetadata().getHelp(), name);
        if (family instanceof SummarySnapshot nanos) {
            SummarySnapshot.Builder seconds = SummarySnapshot.builder()
                    .name(name.replaceFirst("(_ns)?$", "_seconds"))
                    .help(help.replaceFirst(" ns$", ""));
            nanos.getDataPoints().forEach(point -> seconds.dataPoint(inSeconds(point)));
            return Stream.of(seconds.build());
        }
        MetricFamilies renamed = new MetricFamilies();
        if (family instanceof UnknownSnapshot counter) {
            counter.getDataPoints()
                    .forEach(point -> renamed.counter(
                            name.replaceFirst("_total$", ""), help, point.getLabels(), point.getValue()));
        } else if (family instanceof GaugeSnapshot gauge) {
            gauge.getDataPoints().forEach(point -> renamed.gauge(name, help, point.getLabels(), point.getValue()));
        }
        return renamed.snapshots().stream();
    }

    private static SummaryDataPointSnapshot inSeconds(SummaryDataPointSnapshot nanos) {
        Quantiles.Builder quantiles = Quantiles.builder();
        nanos.getQuantiles().forEach(quantile -> quantiles.quantile(quantile.getQuantile(), quantile.getValue() / 1e9));
        return SummaryDataPointSnapshot.builder()
                .labels(nanos.getLabels())
                .count(nanos.getCount())
                .sum(nanos.getSum() / 1e9)
                .quantiles(quantiles.build())
                .build();
    }
}
