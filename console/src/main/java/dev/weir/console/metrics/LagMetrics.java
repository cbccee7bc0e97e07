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
import org.jspecify.annotations.Nullable;

/** A report as series. A figure that is null has no series, rather than a 0 or a NaN. */
final class LagMetrics {
    private static final String PRODUCED = "Records ever written, which is the end offset.";

    private final Families families;

    /** Each level has names of its own, so that a sum over one name counts nothing twice. */
    private enum Level {
        PARTITION("weir_group_", ""),
        TOPIC("weir_group_topic_", " Over a group's partitions of one topic."),
        GROUP("weir_group_overall_", " Over all of a group's partitions.");

        final String prefix;
        final String extent;

        Level(String prefix, String extent) {
            this.prefix = prefix;
            this.extent = extent;
        }
    }

    LagMetrics(Families families) {
        this.families = families;
    }

    void addTotals(LagReport report) {
        for (Total total : report.byGroup()) {
            add(Level.GROUP, Labels.of("group", total.group()), total.standing());
        }
        for (Total total : report.byTopic()) {
            add(
                    Level.TOPIC,
                    Labels.of("group", total.group(), "topic", requireNonNull(total.topic())),
                    total.standing());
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
            add(Level.PARTITION, labels, row.standing());
        }
        for (Production partition : report.production()) {
            Labels labels = Labels.of("partition", Integer.toString(partition.partition()), "topic", partition.topic());
            addProduction("weir_partition_", labels, partition.producedRecords(), partition.rate());
        }
    }

    private void add(Level level, Labels labels, Standing standing) {
        standing.figures()
                .forEach((figure, amount) -> families.gauge(
                        level.prefix + figure.field(), figure.meaning() + level.extent, labels, amount.value()));
        String status =
                standing.status() == null ? "unknown" : standing.status().field();
        families.gauge(
                level.prefix + "status", "1 for the present status." + level.extent, labels.add("status", status), 1);
        for (String field : standing.estimated()) {
            families.gauge(
                    level.prefix + "estimated",
                    "1 for each inexact field." + level.extent,
                    labels.add("field", field),
                    1);
        }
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
