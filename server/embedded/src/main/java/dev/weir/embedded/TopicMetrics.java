package dev.weir.embedded;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.stats.ClusterFigures;
import dev.weir.broker.stats.TrafficStats;
import dev.weir.console.metrics.MetricFamilies;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** The series that each topic has. They are made a slice at a time, since a node may have as many topics as its heap holds. */
record TopicMetrics(ClusterFigures figures, TrafficStats traffic) {
    private static final int TOPICS_PER_SLICE = 500;

    List<MultiCollector> slicesOf(Catalog catalog) {
        List<Topic> topics = List.copyOf(catalog.topics());
        List<BiConsumer<MetricFamilies, Topic>> families = List.of(
                this::addWithoutLeader,
                this::addUnderReplicated,
                this::addUnderMinIsr,
                this::addReceived,
                this::addSent,
                this::addErrors);
        List<MultiCollector> slices = new ArrayList<>();
        for (BiConsumer<MetricFamilies, Topic> family : families) {
            for (int from = 0; from < topics.size(); from += TOPICS_PER_SLICE) {
                List<Topic> some = topics.subList(from, Math.min(topics.size(), from + TOPICS_PER_SLICE));
                slices.add(() -> {
                    MetricFamilies slice = new MetricFamilies();
                    some.forEach(topic -> family.accept(slice, topic));
                    return slice.snapshots();
                });
            }
        }
        return slices;
    }

    private void addWithoutLeader(MetricFamilies slice, Topic topic) {
        slice.gauge(
                "weir_cluster_partitions_without_leader",
                "Partitions that can be neither written nor read.",
                inCluster(topic),
                topic.lanes().size()
                        - figures.partitionsOf(topic, lane -> lane.view().hasLeader()));
    }

    private void addUnderReplicated(MetricFamilies slice, Topic topic) {
        slice.gauge(
                "weir_cluster_partitions_under_replicated",
                "Partitions that have a leader, and fewer replicas in sync than they should.",
                inCluster(topic),
                figures.partitionsOf(topic, lane -> lane.hasFewerInSyncThan(lane.replicationFactor())));
    }

    private void addUnderMinIsr(MetricFamilies slice, Topic topic) {
        slice.gauge(
                "weir_cluster_partitions_under_min_isr",
                "Partitions that have a leader, and fewer replicas in sync than min.insync.replicas.",
                inCluster(topic),
                figures.partitionsOf(
                        topic, lane -> lane.hasFewerInSyncThan(topic.policy().minInSyncReplicas())));
    }

    private void addReceived(MetricFamilies slice, Topic topic) {
        slice.counter(
                "weir_topic_received_bytes",
                "Bytes of the batches that were appended.",
                labelsOf(topic),
                traffic.of(topic).receivedBytes());
    }

    private void addSent(MetricFamilies slice, Topic topic) {
        slice.counter(
                "weir_topic_sent_bytes",
                "Bytes of the batches that were fetched.",
                labelsOf(topic),
                traffic.of(topic).sentBytes());
    }

    private void addErrors(MetricFamilies slice, Topic topic) {
        traffic.of(topic)
                .errors()
                .forEach((failure, count) -> slice.counter(
                        "weir_topic_errors",
                        "Error codes that Produce and Fetch gave for its partitions.",
                        ApiMetrics.labelsOf(failure).merge(labelsOf(topic)),
                        count));
    }

    private Labels inCluster(Topic topic) {
        return labelsOf(topic).add("cluster_id", figures.self().clusterId());
    }

    private static Labels labelsOf(Topic topic) {
        return Labels.of("topic", topic.name());
    }
}
