package dev.weir.broker.group.streams;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.KeyValue;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.TopicInfo;

/** What an application reads and keeps, as its members describe it. The subtopologies are in the order of their ids. */
record StreamsTopology(int epoch, List<Subtopology> subtopologies) {
    /** That of a group which nobody has joined. */
    static final StreamsTopology NONE = new StreamsTopology(0, List.of());

    /** Kafka Streams numbers its subtopologies, upstream ones first. */
    private static final Comparator<String> ID_ORDER =
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

    /** @param copartitions sets of inputs that must have equally many partitions, each as places in {@link #inputs} */
    record Subtopology(
            String id,
            List<String> sources,
            List<InternalTopic> repartitionSources,
            List<String> repartitionSinks,
            List<InternalTopic> changelogs,
            List<List<Integer>> copartitions) {
        List<String> inputs() {
            return Stream.concat(sources.stream(), repartitionSources.stream().map(InternalTopic::name))
                    .toList();
        }

        Stream<InternalTopic> internalTopics() {
            return Stream.concat(repartitionSources.stream(), changelogs.stream());
        }
    }

    /** A count of 0 leaves the choice to the broker. */
    record InternalTopic(String name, int partitions, short replicationFactor, Map<String, String> settings) {}

    /** Its copartition groups must have been {@linkplain TopologyCheck checked}. */
    static StreamsTopology of(StreamsGroupHeartbeatRequestData.Topology sent) {
        return new StreamsTopology(
                sent.epoch(),
                sent.subtopologies().stream()
                        .map(StreamsTopology::subtopologyOf)
                        .sorted(Comparator.comparing(Subtopology::id, ID_ORDER))
                        .toList());
    }

    private static Subtopology subtopologyOf(StreamsGroupHeartbeatRequestData.Subtopology sent) {
        int sources = sent.sourceTopics().size();
        return new Subtopology(
                sent.subtopologyId(),
                List.copyOf(sent.sourceTopics()),
                topicsOf(sent.repartitionSourceTopics()),
                List.copyOf(sent.repartitionSinkTopics()),
                topicsOf(sent.stateChangelogTopics()),
                sent.copartitionGroups().stream()
                        .map(group -> Stream.concat(
                                        group.sourceTopics().stream().map(Short::intValue),
                                        group.repartitionSourceTopics().stream().map(index -> sources + index))
                                .sorted()
                                .toList())
                        .filter(places -> !places.isEmpty())
                        .sorted(Comparator.comparing(places -> places.get(0)))
                        .toList());
    }

    private static List<InternalTopic> topicsOf(List<TopicInfo> sent) {
        return sent.stream()
                .map(topic -> new InternalTopic(
                        topic.name(), topic.partitions(), topic.replicationFactor(), mapOf(topic.topicConfigs())))
                .toList();
    }

    static Map<String, String> mapOf(List<KeyValue> pairs) {
        Map<String, String> map = new TreeMap<>();
        pairs.forEach(pair -> map.put(pair.key(), pair.value()));
        return map;
    }

    /** Negative if there is none with this id. */
    int placeOf(String subtopologyId) {
        return Collections.binarySearch(
                subtopologies,
                new Subtopology(subtopologyId, List.of(), List.of(), List.of(), List.of(), List.of()),
                Comparator.comparing(Subtopology::id, ID_ORDER));
    }

    /** The place of the subtopology that reads each topic. */
    Map<String, Integer> readers() {
        Map<String, Integer> readers = new HashMap<>();
        for (int place = 0; place < subtopologies.size(); place++) {
            for (String topic : subtopologies.get(place).inputs()) {
                readers.put(topic, place);
            }
        }
        return readers;
    }

    /** The partitions of each repartition topic: those that it asks for, or else the most that its writer reads. One that no data can reach is left out. */
    Map<String, Integer> repartitionCounts(ToIntFunction<String> partitionsOfSource) {
        Map<String, Integer> counts = new HashMap<>();
        subtopologies.stream()
                .flatMap(subtopology -> subtopology.repartitionSources().stream())
                .filter(topic -> topic.partitions() > 0)
                .forEach(topic -> counts.put(topic.name(), topic.partitions()));
        Map<String, Integer> readers = readers();
        // A foreign-key join is a loop, so a writer does not wait until all its inputs are known.
        Set<String> done = new HashSet<>();
        Queue<Subtopology> writers = new ArrayDeque<>(subtopologies);
        while (!writers.isEmpty()) {
            Subtopology writer = writers.remove();
            int widest = done.contains(writer.id())
                    ? 0
                    : IntStream.concat(
                                    writer.sources().stream().mapToInt(partitionsOfSource),
                                    writer.repartitionSources().stream()
                                            .mapToInt(topic -> counts.getOrDefault(topic.name(), 0)))
                            .max()
                            .orElse(0);
            if (widest > 0) {
                done.add(writer.id());
                for (String sink : writer.repartitionSinks()) {
                    Integer reader = readers.get(sink);
                    if (counts.putIfAbsent(sink, widest) == null && reader != null) {
                        writers.add(subtopologies.get(reader));
                    }
                }
            }
        }
        return counts;
    }
}
