package dev.weir.console.metrics;

import static java.util.Objects.requireNonNull;

import dev.weir.lag.Amount;
import dev.weir.lag.Figure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.Production;
import dev.weir.lag.Standing;
import dev.weir.lag.TopicProduction;
import dev.weir.lag.Total;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A report as series. A figure that is null has no series, rather than a 0 or a NaN. */
final class LagMetrics {
    private static final String PRODUCED = "Records ever written, which is the end offset.";

    /** Each level has names of its own, so that a sum over one name counts nothing twice. */
    private static final Level PARTITION = Level.of("weir_group_", "");

    private static final Level TOPIC = Level.of("weir_group_topic_", " Over a group's partitions of one topic.");
    private static final Level GROUP = Level.of("weir_group_overall_", " Over all of a group's partitions.");

    private record Family(String name, String help) {}

    private record Level(Map<Figure, Family> figures, Family status, Family estimated) {
        static Level of(String prefix, String extent) {
            Map<Figure, Family> figures = new EnumMap<>(Figure.class);
            Figure.OF_A_TOTAL.forEach(
                    figure -> figures.put(figure, new Family(prefix + figure.field(), figure.meaning() + extent)));
            return new Level(
                    figures,
                    new Family(prefix + "status", "1 for the present status." + extent),
                    new Family(prefix + "estimated", "1 for each inexact field." + extent));
        }
    }

    private final Families families;

    LagMetrics(Families families) {
        this.families = families;
    }

    void addTotals(LagReport report) {
        for (Total total : report.byGroup()) {
            add(GROUP, Labels.of("group", total.group()), total.standing());
        }
        for (Total total : report.byTopic()) {
            add(TOPIC, Labels.of("group", total.group(), "topic", requireNonNull(total.topic())), total.standing());
        }
        for (TopicProduction topic : report.productionByTopic()) {
            addProduction("weir_topic_", Labels.of("topic", topic.topic()), topic.producedRecords(), topic.rate());
        }
    }

    void addPartitions(LagReport report) {
        for (LagRow row : report.rows()) {
            Labels labels = Labels.of(
                    "group", row.group(), "partition", Integer.toString(row.partition()), "topic", row.topic());
            if (row.committedOffset() != null) {
                families.gauge("weir_group_committed_offset", "The group's commit.", labels, row.committedOffset());
            }
            if (row.endOffset() != null) {
                families.gauge("weir_group_end_offset", "The partition's end offset.", labels, row.endOffset());
            }
            add(PARTITION, labels, row.standing());
        }
        for (Production partition : report.production()) {
            Labels labels = Labels.of("partition", Integer.toString(partition.partition()), "topic", partition.topic());
            addProduction("weir_partition_", labels, partition.producedRecords(), partition.rate());
        }
    }

    private void add(Level level, Labels labels, Standing standing) {
        standing.figures()
                .forEach((figure, amount) -> add(requireNonNull(level.figures().get(figure)), labels, amount.value()));
        String status =
                standing.status() == null ? "unknown" : standing.status().field();
        add(level.status(), labels.add("status", status), 1);
        standing.estimated().forEach(field -> add(level.estimated(), labels.add("field", field), 1));
    }

    private void add(Family family, Labels labels, double value) {
        families.gauge(family.name(), family.help(), labels, value);
    }

    private void addProduction(String prefix, Labels labels, @Nullable Long records, @Nullable Amount rate) {
        if (records != null) {
            families.counter(prefix + "produced_records", PRODUCED, labels, records);
        }
        if (rate != null) {
            families.gauge(
                    prefix + Figure.PRODUCTION_RATE.field(), Figure.PRODUCTION_RATE.meaning(), labels, rate.value());
        }
    }
}
