package dev.weir.console.metrics;

import static java.util.Objects.requireNonNull;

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
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A report as slices of families, each made only when it is written. All the series of a wide cluster at once would outlive
 * a young collection, and copying them would pause the shards. A figure that is null has no series, rather than a 0 or a NaN.
 */
final class LagMetrics {
    private static final String PRODUCED = "Records ever written, which is the end offset.";
    private static final int SUBJECTS_PER_SLICE = 1000;

    private record Labelled<T>(Labels labels, T subject) {}

    private interface Series<T> {
        void addTo(GaugeSnapshot.Builder family, Labels labels, T subject);
    }

    private final Queue<Supplier<MetricSnapshot>> slices;

    /** Adds to the queue, where the slices of one family are neighbours. */
    LagMetrics(Queue<Supplier<MetricSnapshot>> slices) {
        this.slices = slices;
    }

    /** Each level has names of its own, so that a sum over one name counts nothing twice. */
    void addTotals(LagReport report) {
        addStandings(
                "weir_group_overall_",
                " Over all of a group's partitions.",
                Figure.OF_A_TOTAL,
                labelled(report.byGroup(), total -> Labels.of("group", total.group())),
                Total::standing);
        addStandings(
                "weir_group_topic_",
                " Over a group's partitions of one topic.",
                Figure.OF_A_TOTAL,
                labelled(
                        report.byTopic(),
                        total -> Labels.of("group", total.group(), "topic", requireNonNull(total.topic()))),
                Total::standing);
        addProduction(
                "weir_topic_",
                labelled(report.productionByTopic(), topic -> Labels.of("topic", topic.topic())),
                TopicProduction::producedRecords,
                TopicProduction::rate);
    }

    void addPartitions(LagReport report, RecentLabels recent) {
        List<Labelled<LagRow>> rows = labelled(
                report.rows(),
                recent.rows,
                row -> Labels.of(
                        "group", row.group(), "partition", Integer.toString(row.partition()), "topic", row.topic()));
        addOffsets("weir_group_committed_offset", "The group's commit.", rows, LagRow::committedOffset);
        addOffsets("weir_group_end_offset", "The partition's end offset.", rows, LagRow::endOffset);
        addStandings("weir_group_", "", Figure.OF_A_PARTITION, rows, LagRow::standing);
        addProduction(
                "weir_partition_",
                labelled(
                        report.production(),
                        recent.production,
                        part -> Labels.of("partition", Integer.toString(part.partition()), "topic", part.topic())),
                Production::producedRecords,
                Production::rate);
    }

    private static <T> List<Labelled<T>> labelled(List<T> subjects, Function<T, Labels> labelsOf) {
        return subjects.stream()
                .map(subject -> new Labelled<>(labelsOf.apply(subject), subject))
                .toList();
    }

    private static <T> List<Labelled<T>> labelled(
            List<T> subjects, RecentLabels.Sequence recent, Function<T, Labels> labelsOf) {
        List<Labels> labels = recent.of(subjects, labelsOf);
        return IntStream.range(0, subjects.size())
                .mapToObj(i -> new Labelled<>(labels.get(i), subjects.get(i)))
                .toList();
    }

    private <T> void addStandings(
            String prefix,
            String extent,
            Set<Figure> figures,
            List<Labelled<T>> subjects,
            Function<T, Standing> standingOf) {
        for (Figure figure : figures) {
            addAmounts(
                    prefix + figure.field(),
                    figure.meaning() + extent,
                    subjects,
                    subject -> standingOf.apply(subject).get(figure));
        }
        addGauge(prefix + "status", "1 for the present status." + extent, subjects, (family, labels, subject) -> {
            Status status = standingOf.apply(subject).status();
            family.dataPoint(new GaugeDataPointSnapshot(
                    1, labels.add("status", status == null ? "unknown" : status.field()), null));
        });
        addGauge(
                prefix + "estimated",
                "1 for each inexact field." + extent,
                subjects,
                (family, labels, subject) -> standingOf
                        .apply(subject)
                        .estimated()
                        .forEach(field ->
                                family.dataPoint(new GaugeDataPointSnapshot(1, labels.add("field", field), null))));
    }

    private <T> void addProduction(
            String prefix,
            List<Labelled<T>> subjects,
            Function<T, @Nullable Long> recordsOf,
            Function<T, @Nullable Amount> rateOf) {
        addSlices(subjects, slice -> {
            CounterSnapshot.Builder family =
                    CounterSnapshot.builder().name(prefix + "produced_records").help(PRODUCED);
            for (Labelled<T> each : slice) {
                Long records = recordsOf.apply(each.subject());
                if (records != null) {
                    family.dataPoint(CounterDataPointSnapshot.builder()
                            .labels(each.labels())
                            .value(records.doubleValue())
                            .build());
                }
            }
            return family.build();
        });
        addAmounts(prefix + Figure.PRODUCTION_RATE.field(), Figure.PRODUCTION_RATE.meaning(), subjects, rateOf);
    }

    private <T> void addOffsets(
            String name, String help, List<Labelled<T>> subjects, Function<T, @Nullable Long> offsetOf) {
        addGauge(name, help, subjects, (family, labels, subject) -> {
            Long offset = offsetOf.apply(subject);
            if (offset != null) {
                family.dataPoint(new GaugeDataPointSnapshot(offset.doubleValue(), labels, null));
            }
        });
    }

    private <T> void addAmounts(
            String name, String help, List<Labelled<T>> subjects, Function<T, @Nullable Amount> amountOf) {
        addGauge(name, help, subjects, (family, labels, subject) -> {
            Amount amount = amountOf.apply(subject);
            if (amount != null) {
                family.dataPoint(new GaugeDataPointSnapshot(amount.value(), labels, null));
            }
        });
    }

    private <T> void addGauge(String name, String help, List<Labelled<T>> subjects, Series<T> series) {
        addSlices(subjects, slice -> {
            GaugeSnapshot.Builder family = GaugeSnapshot.builder().name(name).help(help);
            slice.forEach(each -> series.addTo(family, each.labels(), each.subject()));
            return family.build();
        });
    }

    private <T> void addSlices(List<T> subjects, Function<List<T>, MetricSnapshot> snapshotOf) {
        for (int from = 0; from < subjects.size(); from += SUBJECTS_PER_SLICE) {
            List<T> slice = subjects.subList(from, Math.min(subjects.size(), from + SUBJECTS_PER_SLICE));
            slices.add(() -> snapshotOf.apply(slice));
        }
    }
}
