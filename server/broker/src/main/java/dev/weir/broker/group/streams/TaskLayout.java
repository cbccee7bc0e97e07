package dev.weir.broker.group.streams;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.streams.StreamsTopology.InternalTopic;
import dev.weir.broker.group.streams.StreamsTopology.Subtopology;
import dev.weir.broker.stored.FieldWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.requests.StreamsGroupHeartbeatResponse.Status;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** A topology laid over the topics that exist: how many tasks it has, and what keeps them from running. */
final class TaskLayout {
    private static final int NAMES_SHOWN = 3;

    private final StreamsTopology topology;
    private final long catalogVersion;
    private final Map<String, Integer> readers;
    private final Map<String, Integer> existing = new HashMap<>();
    private final Map<String, Integer> planned = new HashMap<>();
    private final List<Integer> taskCounts = new ArrayList<>();
    private final Map<String, InternalTopic> toCreate = new TreeMap<>();
    private final @Nullable Obstacle obstacle;
    private final int fingerprint;

    record Obstacle(Status status, String detail) {}

    TaskLayout(StreamsTopology topology, Catalog catalog) {
        this.topology = topology;
        catalogVersion = catalog.version();
        readers = topology.readers();
        Stream.concat(readers.keySet().stream(), internalTopics().map(InternalTopic::name))
                .forEach(name -> {
                    Topic topic = catalog.topic(name);
                    if (topic != null) {
                        existing.put(name, topic.lanes().size());
                    }
                });
        obstacle = findMissingSources()
                .or(this::planInternalTopics)
                .or(this::findMismatch)
                .or(this::findMissingInternalTopics)
                .orElse(null);
        fingerprint = Utils.murmur2(FieldWriter.value((byte) 0)
                .list(new TreeMap<>(existing).values(), FieldWriter::int32)
                .toBytes());
    }

    boolean isCurrent(Catalog catalog) {
        return catalogVersion == catalog.version();
    }

    StreamsTopology topology() {
        return topology;
    }

    Optional<Obstacle> obstacle() {
        return Optional.ofNullable(obstacle);
    }

    /** By the place of the subtopology. Empty while there is an obstacle. */
    List<Integer> taskCounts() {
        return obstacle == null ? taskCounts : List.of();
    }

    /** With their partition counts. Empty unless they are all that is missing. */
    Collection<InternalTopic> topicsToCreate() {
        return toCreate.values();
    }

    /** 0 for a topic that does not exist. */
    int partitionsOf(String topic) {
        return existing.getOrDefault(topic, 0);
    }

    /** Changes with the partition count of any topic. */
    int fingerprint() {
        return fingerprint;
    }

    Set<String> inputs() {
        return Collections.unmodifiableSet(readers.keySet());
    }

    /** For a topic that the application does not read, a task that nobody has. */
    Task readerOf(String topic, int partition) {
        return Task.active(readers.getOrDefault(topic, -1), partition);
    }

    private Optional<Obstacle> findMissingSources() {
        List<String> missing = topology.subtopologies().stream()
                .flatMap(subtopology -> subtopology.sources().stream())
                .filter(topic -> !existing.containsKey(topic))
                .sorted()
                .toList();
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of(new Obstacle(
                        Status.MISSING_SOURCE_TOPICS, "Source topics do not exist: " + summaryOf(missing) + "."));
    }

    private Optional<Obstacle> planInternalTopics() {
        planned.putAll(topology.repartitionCounts(this::partitionsOf));
        for (Subtopology subtopology : topology.subtopologies()) {
            List<String> inputs = subtopology.inputs();
            for (List<Integer> places : subtopology.copartitions()) {
                if (!copartition(subtopology, places)) {
                    List<String> counts = places.stream()
                            .map(inputs::get)
                            .map(topic -> topic + " has " + widthOf(topic))
                            .toList();
                    return wronglyPartitioned(
                            "Topics that are joined need equally many partitions, but " + summaryOf(counts) + ".");
                }
            }
            int tasks = inputs.stream().mapToInt(this::widthOf).max().orElseThrow();
            taskCounts.add(tasks);
            subtopology.changelogs().forEach(topic -> planned.putIfAbsent(topic.name(), tasks));
        }
        return Optional.empty();
    }

    /** Repartition topics without a count of their own follow the other topics, or else the widest among themselves. */
    private boolean copartition(Subtopology subtopology, List<Integer> places) {
        Set<Integer> given = new HashSet<>();
        List<String> free = new ArrayList<>();
        int sources = subtopology.sources().size();
        for (int place : places) {
            if (place < sources) {
                given.add(partitionsOf(subtopology.sources().get(place)));
                continue;
            }
            InternalTopic topic = subtopology.repartitionSources().get(place - sources);
            if (topic.partitions() > 0) {
                given.add(topic.partitions());
            } else {
                free.add(topic.name());
            }
        }
        if (given.size() > 1) {
            return false;
        }
        int count = given.isEmpty()
                ? free.stream().mapToInt(this::widthOf).max().orElseThrow()
                : given.iterator().next();
        free.forEach(topic -> planned.put(topic, count));
        return true;
    }

    private int widthOf(String topic) {
        return existing.getOrDefault(topic, planned.getOrDefault(topic, 0));
    }

    private Optional<Obstacle> findMismatch() {
        return internalTopics()
                .map(InternalTopic::name)
                .filter(name -> widthOf(name) != requireNonNull(planned.get(name)))
                .findFirst()
                .flatMap(name -> wronglyPartitioned(
                        "The internal topic %s has %d partitions, and the topology needs %d. Reset the application, which deletes its internal topics."
                                .formatted(name, widthOf(name), planned.get(name))));
    }

    private Optional<Obstacle> findMissingInternalTopics() {
        internalTopics()
                .filter(topic -> !existing.containsKey(topic.name()))
                .forEach(topic -> toCreate.putIfAbsent(
                        topic.name(),
                        new InternalTopic(
                                topic.name(), widthOf(topic.name()), topic.replicationFactor(), topic.settings())));
        return toCreate.isEmpty()
                ? Optional.empty()
                : Optional.of(new Obstacle(
                        Status.MISSING_INTERNAL_TOPICS,
                        "Internal topics do not exist yet: " + summaryOf(toCreate.keySet()) + "."));
    }

    /** A table may use its source topic as its changelog, and that topic is not the broker's to make. */
    private Stream<InternalTopic> internalTopics() {
        return topology.subtopologies().stream()
                .flatMap(subtopology -> Stream.concat(
                        subtopology.repartitionSources().stream(),
                        subtopology.changelogs().stream().filter(topic -> !readers.containsKey(topic.name()))));
    }

    private static Optional<Obstacle> wronglyPartitioned(String detail) {
        return Optional.of(new Obstacle(Status.INCORRECTLY_PARTITIONED_TOPICS, detail));
    }

    static String summaryOf(Collection<String> names) {
        String shown = names.stream().limit(NAMES_SHOWN).collect(Collectors.joining(", "));
        return names.size() > NAMES_SHOWN ? shown + " and " + (names.size() - NAMES_SHOWN) + " more" : shown;
    }
}
