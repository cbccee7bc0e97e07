package dev.weir.console.metrics;

import dev.weir.lag.Amount;
import dev.weir.lag.Figure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.Production;
import dev.weir.lag.Standing;
import dev.weir.lag.Status;
import dev.weir.lag.TopicProduction;
import dev.weir.lag.Total;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A report as slices of families, each made only when it is written. All the series of a wide cluster at once would outlive
 * a young collection, and copying them would pause the shards. A figure that is null has no series, rather than a 0 or a NaN.
 */
final class LagMetrics {
    private static final String PRODUCED = "Records ever written, which is the end offset.";
    private static final int SUBJECTS_PER_SLICE = 1000;

    /** Two lists of one length. */
    private record Labelled<T>(List<T> subjects, List<SeriesLabels> labels) {
        static <T> Labelled<T> by(List<T> subjects, Function<T, SeriesLabels> labelsOf) {
            return new Labelled<>(subjects, subjects.stream().map(labelsOf).toList());
        }

        Labelled<T> slice(int from, int to) {
            return new Labelled<>(subjects.subList(from, to), labels.subList(from, to));
        }

        void forEach(BiConsumer<SeriesLabels, T> action) {
            for (int i = 0; i < subjects.size(); i++) {
                action.accept(labels.get(i), subjects.get(i));
            }
        }
    }

    private interface Series<T> {
        void addTo(GaugeSnapshot.Builder family, SeriesLabels labels, T subject);
    }

    private final Queue<Supplier<MetricSnapshot>> slices;

    /** Adds to the queue, where the slices of one family are neighbours. */
    LagMetrics(Queue<Supplier<MetricSnapshot>> slices) {
        this.slices = slices;
    }

    /** Each level has names of its own, so that a sum over one name counts nothing twice. */
    void addTotals(LagReport report) {
        addTotals("weir_group_overall_", " Over all of a group's partitions.", report.byGroup());
        addTotals("weir_group_topic_", " Over a group's partitions of one topic.", report.byTopic());
        addProduction(
                "weir_topic_",
                Labelled.by(report.productionByTopic(), topic -> new SeriesLabels(null, topic.topic())),
                TopicProduction::producedRecords,
                TopicProduction::rate);
    }

    private void addTotals(String prefix, String extent, List<Total> totals) {
        addStandings(
                prefix,
                extent,
                Figure.OF_A_TOTAL,
                Labelled.by(totals, total -> new SeriesLabels(total.group(), total.topic())),
                Total::standing);
    }

    void addPartitions(LagReport report, RecentLabels recent) {
        Labelled<LagRow> rows = new Labelled<>(report.rows(), recent.ofRows(report.rows()));
        addValues("weir_group_committed_offset", "The group's commit.", rows, row -> valueOf(row.committedOffset()));
        addValues("weir_group_end_offset", "The partition's end offset.", rows, row -> valueOf(row.endOffset()));
        addStandings("weir_group_", "", Figure.OF_A_PARTITION, rows, LagRow::standing);
        addProduction(
                "weir_partition_",
                new Labelled<>(report.production(), recent.ofProduction(report.production())),
                Production::producedRecords,
                Production::rate);
    }

    private static double valueOf(@Nullable Long offset) {
        return offset == null ? Double.NaN : offset.doubleValue();
    }

    private <T> void addStandings(
            String prefix, String extent, Set<Figure> figures, Labelled<T> subjects, Function<T, Standing> standingOf) {
        for (Figure figure : figures) {
            addValues(
                    prefix + figure.field(),
                    figure.meaning() + extent,
                    subjects,
                    subject -> standingOf.apply(subject).figures().valueOf(figure));
        }
        addGauge(prefix + "status", "1 for the present status." + extent, subjects, (family, labels, subject) -> {
            Status status = standingOf.apply(subject).status();
            family.dataPoint(new GaugeDataPointSnapshot(
                    1, labels.withStatus(status == null ? "unknown" : status.field()), null));
        });
        addGauge(prefix + "estimated", "1 for each inexact field." + extent, subjects, (family, labels, subject) -> {
            for (String field : standingOf.apply(subject).estimated()) {
                family.dataPoint(new GaugeDataPointSnapshot(1, labels.plain().add("field", field), null));
            }
        });
    }

    private <T> void addProduction(
            String prefix,
            Labelled<T> subjects,
            Function<T, @Nullable Long> recordsOf,
            Function<T, @Nullable Amount> rateOf) {
        addSlices(subjects, slice -> {
            CounterSnapshot.Builder family =
                    CounterSnapshot.builder().name(prefix + "produced_records").help(PRODUCED);
            slice.forEach((labels, subject) -> {
                Long records = recordsOf.apply(subject);
                if (records != null) {
                    family.dataPoint(CounterDataPointSnapshot.builder()
                            .labels(labels.plain())
                            .value(records.doubleValue())
                            .build());
                }
            });
            return family.build();
        });
        addValues(prefix + Figure.PRODUCTION_RATE.field(), Figure.PRODUCTION_RATE.meaning(), subjects, subject -> {
            Amount rate = rateOf.apply(subject);
            return rate == null ? Double.NaN : rate.value();
        });
    }

    /** A subject whose value is NaN has no series. */
    private <T> void addValues(String name, String help, Labelled<T> subjects, ToDoubleFunction<T> valueOf) {
        addGauge(name, help, subjects, (family, labels, subject) -> {
            double value = valueOf.applyAsDouble(subject);
            if (!Double.isNaN(value)) {
                family.dataPoint(new GaugeDataPointSnapshot(value, labels.plain(), null));
            }
        });
    }

    private <T> void addGauge(String name, String help, Labelled<T> subjects, Series<T> series) {
        addSlices(subjects, slice -> {
            GaugeSnapshot.Builder family = GaugeSnapshot.builder().name(name).help(help);
            slice.forEach((labels, subject) -> series.addTo(family, labels, subject));
            return family.build();
        });
    }

    private <T> void addSlices(Labelled<T> all, Function<Labelled<T>, MetricSnapshot> snapshotOf) {
        int count = all.subjects().size();
        for (int from = 0; from < count; from += SUBJECTS_PER_SLICE) {
            Labelled<T> slice = all.slice(from, Math.min(count, from + SUBJECTS_PER_SLICE));
            slices.add(() -> snapshotOf.apply(slice));
        }
    }
}
