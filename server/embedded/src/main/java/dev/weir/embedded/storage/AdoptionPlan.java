package dev.weir.embedded.storage;

import static java.util.Objects.requireNonNull;

import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.archive.DescribedTopic;
import dev.weir.log.partition.PartitionDescription;
import dev.weir.tier.AdoptionSource.Found;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which of a cluster's described topics a new node takes, and with what. */
public final class AdoptionPlan {
    final String cluster;
    final Map<TopicId, DescribedTopic> topics = new LinkedHashMap<>();
    final Map<PartitionId, PartitionDescription> partitions = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> losses = new ArrayList<>();

    /**
     * One partition. One that has uploaded nothing begins empty.
     *
     * @param unfinished the transactions that are aborted, each of which takes one more offset
     */
    public record Row(String topic, int partition, long startOffset, long endOffset, long bytes, int unfinished) {}

    /** With no names it takes every topic that is not being deleted. */
    AdoptionPlan(String cluster, List<Found> found, Set<PartitionId> withObjects, Set<String> names)
            throws IOException {
        this.cluster = cluster;
        Map<TopicId, List<Found>> byTopic = found.stream()
                .sorted(Comparator.comparingInt(each -> each.partition().index()))
                .collect(Collectors.groupingBy(each -> each.partition().topic()));
        SortedMap<String, List<Found>> byName = new TreeMap<>();
        for (List<Found> topic : byTopic.values()) {
            Optional<PartitionDescription> first = descriptionsOf(topic).findFirst();
            if (first.isPresent()) {
                // Two such names cannot be in use at once, so one of them is a deleted topic's.
                byName.merge(
                        first.get().topic().name().replace('.', '_'),
                        topic,
                        BinaryOperator.maxBy(Comparator.comparingLong(AdoptionPlan::versionOf)));
            } else if (names.isEmpty()) {
                throw cannotAdopt(
                        "a topic whose name is lost",
                        String.valueOf(topic.get(0).problem()));
            }
        }
        Set<String> unknown = new TreeSet<>(names);
        for (List<Found> topic : byName.values()) {
            String name =
                    descriptionsOf(topic).findFirst().orElseThrow().topic().name();
            if (unknown.remove(name)
                    || (names.isEmpty() && topic.get(0).partition().index() == 0)) {
                add(topic);
            } else if (names.isEmpty()) {
                notes.add(
                        "Topic '%s' is left out, since it seems to have been deleted. To adopt what is left of it, name it with --topic."
                                .formatted(name));
            }
        }
        if (!unknown.isEmpty()) {
            throw new IOException("Cluster %s has described no topic %s".formatted(cluster, unknown));
        }
        topics.forEach((id, topic) -> noteUndescribed(id, topic, withObjects));
    }

    private void noteUndescribed(TopicId id, DescribedTopic topic, Set<PartitionId> withObjects) {
        List<Integer> empty = new ArrayList<>();
        for (int index = 0; index < topic.partitions(); index++) {
            var partition = new PartitionId(id, index);
            if (partitions.containsKey(partition)) {
                continue;
            }
            if (withObjects.contains(partition)) {
                losses.add("%s-%d has segments in the store but no description, so it would begin empty."
                        .formatted(topic.name(), index));
            } else {
                empty.add(index);
            }
        }
        if (!empty.isEmpty()) {
            notes.add("Nothing was found of partitions %s of topic '%s', so they begin empty."
                    .formatted(empty, topic.name()));
        }
    }

    private static Stream<PartitionDescription> descriptionsOf(List<Found> topic) {
        return topic.stream().flatMap(each -> Stream.ofNullable(each.description()));
    }

    private static long versionOf(List<Found> topic) {
        return descriptionsOf(topic)
                .mapToLong(PartitionDescription::topicsVersion)
                .max()
                .orElse(0);
    }

    private static IOException cannotAdopt(String topic, String problem) {
        return new IOException("Cannot adopt %s: %s. Put that object back, or name the other topics with --topic"
                .formatted(topic, problem));
    }

    private void add(List<Found> found) throws IOException {
        // A lane that was offline at the end has missed the last changes to the topic.
        DescribedTopic topic = descriptionsOf(found)
                .max(Comparator.comparingLong(PartitionDescription::topicsVersion))
                .orElseThrow()
                .topic();
        int count = descriptionsOf(found)
                .mapToInt(each -> each.topic().partitions())
                .max()
                .orElseThrow();
        topics.put(found.get(0).partition().topic(), new DescribedTopic(topic.name(), count, topic.settings()));
        for (Found each : found) {
            if (each.problem() != null) {
                throw cannotAdopt("topic '" + topic.name() + "'", each.problem());
            }
            partitions.put(each.partition(), requireNonNull(each.description()));
            if (each.vanished() > 0) {
                losses.add("The first %d segments of %s-%d are no longer in the store, and would count as deleted."
                        .formatted(
                                each.vanished(), topic.name(), each.partition().index()));
            }
        }
    }

    public String cluster() {
        return cluster;
    }

    public List<String> notes() {
        return List.copyOf(notes);
    }

    /** What the cluster's last second may explain, but so may a store that is incomplete. */
    public List<String> losses() {
        return List.copyOf(losses);
    }

    public List<Row> rows() {
        List<Row> rows = new ArrayList<>();
        topics.forEach((id, topic) -> IntStream.range(0, topic.partitions()).forEach(index -> {
            PartitionDescription found = partitions.get(new PartitionId(id, index));
            rows.add(
                    found == null
                            ? new Row(topic.name(), index, 0, 0, 0, 0)
                            : new Row(
                                    topic.name(),
                                    index,
                                    found.startOffset(),
                                    found.endOffset(),
                                    found.segments().stream()
                                            .mapToLong(
                                                    segment -> segment.object().contentBytes())
                                            .sum(),
                                    found.segments().isEmpty()
                                            ? 0
                                            : found.unfinished().size()));
        }));
        return rows;
    }
}
