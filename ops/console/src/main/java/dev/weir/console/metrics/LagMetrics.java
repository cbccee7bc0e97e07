package dev.weir.console.metrics;

import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagStatus;
import dev.weir.lag.LagSummary;
import dev.weir.lag.LagTotal;
import dev.weir.lag.PartitionProduction;
import dev.weir.lag.TopicProduction;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricMetadata;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A report as slices of families, each made only when it is written. Until then they keep arrays of values, and not the
 * report, which a slow scraper would otherwise keep in memory. A figure that is null
 * has no series, rather than a 0 or a NaN.
 */
final class LagMetrics {
    private static final String PRODUCED = "Records ever written, which is the end offset.";
    private static final int SUBJECTS_PER_SLICE = 1000;

    /** Two lists of one length. */
    private record Labelled<T>(List<T> subjects, List<Labels> labels) {
        static <T> Labelled<T> by(List<T> subjects, Function<T, Labels> labelsOf) {
            return new Labelled<>(subjects, subjects.stream().map(labelsOf).toList());
        }
    }

    private interface Point<P> {
        P of(double value, Labels labels);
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
                Labelled.by(report.productionByTopic(), topic -> Labels.of("topic", topic.topic())),
                TopicProduction::producedRecords,
                TopicProduction::rate);
    }

    private void addTotals(String prefix, String extent, List<LagTotal> totals) {
        addSummaries(
                prefix,
                extent,
                LagFigure.OF_A_TOTAL,
                Labelled.by(
                        totals,
                        total -> total.topic() == null
                                ? Labels.of("group", total.group())
                                : Labels.of("group", total.group(), "topic", total.topic())),
                LagTotal::summary);
    }

    void addPartitions(LagReport report) {
        Labelled<LagRow> rows = Labelled.by(
                report.rows(),
                row -> Labels.of(
                        "group", row.group(), "topic", row.topic(), "partition", Integer.toString(row.partition())));
        addValues("weir_group_committed_offset", "The group's commit.", rows, row -> valueOf(row.committedOffset()));
        addValues("weir_group_end_offset", "The partition's end offset.", rows, row -> valueOf(row.endOffset()));
        addSummaries("weir_group_", "", LagFigure.OF_A_PARTITION, rows, LagRow::summary);
        addProduction(
                "weir_partition_",
                Labelled.by(
                        report.production(),
                        part -> Labels.of("topic", part.topic(), "partition", Integer.toString(part.partition()))),
                PartitionProduction::producedRecords,
                PartitionProduction::rate);
    }

    private static double valueOf(@Nullable Long offset) {
        return offset == null ? Double.NaN : offset.doubleValue();
    }

    private <T> void addSummaries(
            String prefix,
            String extent,
            Set<LagFigure> figures,
            Labelled<T> subjects,
            Function<T, LagSummary> summaryOf) {
        for (LagFigure figure : figures) {
            addValues(
                    prefix + figure.field(),
                    figure.meaning() + extent,
                    subjects,
                    subject -> summaryOf.apply(subject).valueOr(figure, Double.NaN));
        }
        addStatuses(new MetricMetadata(prefix + "status", "1 for the present status." + extent), subjects, summaryOf);
        addEstimates(
                new MetricMetadata(prefix + "estimated", "1 for each inexact field." + extent), subjects, summaryOf);
    }

    private <T> void addStatuses(MetricMetadata family, Labelled<T> all, Function<T, LagSummary> summaryOf) {
        forEachSlice(all, (subjects, labels) -> {
            List<Labels> series = new ArrayList<>(subjects.size());
            for (int i = 0; i < subjects.size(); i++) {
                LagStatus status = summaryOf.apply(subjects.get(i)).status();
                series.add(labels.get(i).add("status", status == null ? "unknown" : status.field()));
            }
            slices.add(() -> new GaugeSnapshot(
                    family, series.stream().map(each -> gauge(1, each)).toList()));
        });
    }

    private <T> void addEstimates(MetricMetadata family, Labelled<T> all, Function<T, LagSummary> summaryOf) {
        forEachSlice(all, (subjects, labels) -> {
            List<List<String>> fields =
                    subjects.stream().map(summaryOf).map(LagSummary::estimated).toList();
            slices.add(() -> {
                List<GaugeDataPointSnapshot> points = new ArrayList<>();
                for (int i = 0; i < fields.size(); i++) {
                    for (String field : fields.get(i)) {
                        points.add(gauge(1, labels.get(i).add("field", field)));
                    }
                }
                return new GaugeSnapshot(family, points);
            });
        });
    }

    private <T> void addProduction(
            String prefix,
            Labelled<T> all,
            Function<T, @Nullable Long> recordsOf,
            Function<T, @Nullable FigureValue> rateOf) {
        MetricMetadata family = new MetricMetadata(prefix + "produced_records", PRODUCED);
        forEachSlice(all, (subjects, labels) -> {
            double[] values = valuesOf(subjects, subject -> valueOf(recordsOf.apply(subject)));
            slices.add(() -> new CounterSnapshot(family, pointsOf(values, labels, LagMetrics::counter)));
        });
        addValues(prefix + LagFigure.PRODUCTION_RATE.field(), LagFigure.PRODUCTION_RATE.meaning(), all, subject -> {
            FigureValue rate = rateOf.apply(subject);
            return rate == null ? Double.NaN : rate.value();
        });
    }

    private <T> void addValues(String name, String help, Labelled<T> all, ToDoubleFunction<T> valueOf) {
        MetricMetadata family = new MetricMetadata(name, help);
        forEachSlice(all, (subjects, labels) -> {
            double[] values = valuesOf(subjects, valueOf);
            slices.add(() -> new GaugeSnapshot(family, pointsOf(values, labels, LagMetrics::gauge)));
        });
    }

    private <T> void forEachSlice(Labelled<T> all, BiConsumer<List<T>, List<Labels>> action) {
        int count = all.subjects().size();
        for (int from = 0; from < count; from += SUBJECTS_PER_SLICE) {
            int to = Math.min(count, from + SUBJECTS_PER_SLICE);
            action.accept(all.subjects().subList(from, to), all.labels().subList(from, to));
        }
    }

    private static <T> double[] valuesOf(List<T> subjects, ToDoubleFunction<T> valueOf) {
        return subjects.stream().mapToDouble(valueOf).toArray();
    }

    /** A subject whose value is NaN has no series. */
    private static <P> List<P> pointsOf(double[] values, List<Labels> labels, Point<P> point) {
        List<P> points = new ArrayList<>(values.length);
        for (int i = 0; i < values.length; i++) {
            if (!Double.isNaN(values[i])) {
                points.add(point.of(values[i], labels.get(i)));
            }
        }
        return points;
    }

    private static GaugeDataPointSnapshot gauge(double value, Labels labels) {
        return new GaugeDataPointSnapshot(value, labels, null);
    }

    private static CounterDataPointSnapshot counter(double value, Labels labels) {
        return new CounterDataPointSnapshot(value, labels, null, 0);
    }
}
