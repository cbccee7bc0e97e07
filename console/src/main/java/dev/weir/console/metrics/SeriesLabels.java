package dev.weir.console.metrics;

import io.prometheus.metrics.model.snapshots.Labels;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The labels that the series of one group, topic or partition share. Safe to use from any thread. */
final class SeriesLabels {
    private static final int NO_PARTITION = -1;

    private final @Nullable String group;
    private final @Nullable String topic;
    private final int partition;
    private final Labels labels;
    private volatile @Nullable Labels withLastStatus;

    /** For a total. */
    SeriesLabels(@Nullable String group, @Nullable String topic) {
        this(group, topic, NO_PARTITION);
    }

    SeriesLabels(@Nullable String group, @Nullable String topic, int partition) {
        this.group = group;
        this.topic = topic;
        this.partition = partition;
        Labels.Builder builder = Labels.builder();
        if (group != null) {
            builder.label("group", group);
        }
        if (topic != null) {
            builder.label("topic", topic);
        }
        if (partition != NO_PARTITION) {
            builder.label("partition", Integer.toString(partition));
        }
        labels = builder.build();
    }

    boolean areOf(@Nullable String otherGroup, String otherTopic, int otherPartition) {
        return partition == otherPartition && otherTopic.equals(topic) && Objects.equals(group, otherGroup);
    }

    Labels plain() {
        return labels;
    }

    Labels withStatus(String status) {
        Labels known = withLastStatus;
        if (known == null || !status.equals(known.get("status"))) {
            known = labels.add("status", status);
            withLastStatus = known;
        }
        return known;
    }
}
