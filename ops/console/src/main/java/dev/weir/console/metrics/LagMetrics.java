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
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A report as slices of families, each made only when it is written. A figure that is null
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
        addGauges(prefix + "status", "1 for the present status." + extent, subjects, (subject, labels) -> {
            LagStatus status = summaryOf.apply(subject).status();
            return Stream.of(gauge(1, labels.add("status", status == null ? "unknown" : status.field())));
        });
        addGauges(
                prefix + "estimated",
                "1 for each inexact field." + extent,
                subjects,
                (subject, labels) -> summaryOf.apply(subject).estimated().stream()
                        .map(field -> gauge(1, labels.add("field", field))));
    }

    private <T> void addProduction(
            String prefix,
            Labelled<T> all,
            Function<T, @Nullable Long> recordsOf,
            Function<T, @Nullable FigureValue> rateOf) {
        MetricMetadata family = new MetricMetadata(prefix + "produced_records", PRODUCED);
        addSlices(
                all,
                (subject, labels) -> Stream.ofNullable(recordsOf.apply(subject))
                        .map(records -> new CounterDataPointSnapshot(valueOf(records), labels, null, 0)),
                points -> new CounterSnapshot(family, points));
        addGauges(
                prefix + LagFigure.PRODUCTION_RATE.field(),
                LagFigure.PRODUCTION_RATE.meaning(),
                all,
                (subject, labels) -> Stream.ofNullable(rateOf.apply(subject)).map(rate -> gauge(rate.value(), labels)));
    }

    /** A subject whose value is NaN has no series. */
    private <T> void addValues(String name, String help, Labelled<T> all, ToDoubleFunction<T> valueOf) {
        addGauges(name, help, all, (subject, labels) -> {
            double value = valueOf.applyAsDouble(subject);
            return Double.isNaN(value) ? Stream.empty() : Stream.of(gauge(value, labels));
        });
    }

    private <T> void addGauges(
            String name, String help, Labelled<T> all, BiFunction<T, Labels, Stream<GaugeDataPointSnapshot>> pointsOf) {
        MetricMetadata family = new MetricMetadata(name, help);
        addSlices(all, pointsOf, points -> new GaugeSnapshot(family, points));
    }

    private <T, P> void addSlices(
            Labelled<T> all, BiFunction<T, Labels, Stream<P>> pointsOf, Function<List<P>, MetricSnapshot> slice) {
        for (int from = 0; from < all.subjects().size(); from += SUBJECTS_PER_SLICE) {
            Stream<Integer> indices = IntStream.range(
                            from, Math.min(all.subjects().size(), from + SUBJECTS_PER_SLICE))
                    .boxed();
            slices.add(() -> slice.apply(indices.flatMap(i ->
                            pointsOf.apply(all.subjects().get(i), all.labels().get(i)))
                    .toList()));
        }
    }

    private static GaugeDataPointSnapshot gauge(double value, Labels labels) {
        return new GaugeDataPointSnapshot(value, labels, null);
    }
}
