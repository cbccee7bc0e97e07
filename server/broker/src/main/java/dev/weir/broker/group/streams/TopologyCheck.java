package dev.weir.broker.group.streams;

import dev.weir.broker.group.streams.StreamsTopology.InternalTopic;
import dev.weir.broker.metadata.TopicNames;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.CopartitionGroup;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.Subtopology;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.TopicInfo;
import org.apache.kafka.common.requests.ApiError;

/** Finds what is wrong with a topology, whichever topics exist. */
final class TopologyCheck {
    private static final int MAX_ID_LENGTH = 255;

    private TopologyCheck() {}

    static Optional<String> flawOf(StreamsGroupHeartbeatRequestData.Topology sent) {
        Set<String> ids = new HashSet<>();
        Set<String> read = new HashSet<>();
        for (Subtopology subtopology : sent.subtopologies()) {
            if (subtopology.subtopologyId().length() > MAX_ID_LENGTH || !ids.add(subtopology.subtopologyId())) {
                return Optional.of(
                        "Each subtopology needs an id of its own, of at most " + MAX_ID_LENGTH + " characters.");
            }
            Optional<String> flaw = flawInNames(subtopology).or(() -> flawInShape(subtopology, read));
            if (flaw.isPresent()) {
                return flaw;
            }
        }
        StreamsTopology topology = StreamsTopology.of(sent);
        Set<String> reached = topology.repartitionCounts(source -> 1).keySet();
        return topology.subtopologies().stream()
                .flatMap(subtopology -> subtopology.repartitionSources().stream())
                .map(InternalTopic::name)
                .filter(name -> !reached.contains(name))
                .findFirst()
                .map(name -> "No source topic leads to the repartition topic '" + name
                        + "', so its partition count is unknown.");
    }

    private static Optional<String> flawInNames(Subtopology subtopology) {
        return Stream.of(
                        subtopology.sourceTopics().stream(),
                        subtopology.repartitionSinkTopics().stream(),
                        internalTopicsOf(subtopology).map(TopicInfo::name))
                .flatMap(Function.identity())
                .map(TopicNames::checkCreatable)
                .filter(ApiError::isFailure)
                .findFirst()
                .map(ApiError::message);
    }

    private static Optional<String> flawInShape(Subtopology subtopology, Set<String> read) {
        String subject = "Subtopology '" + subtopology.subtopologyId() + "'";
        List<String> inputs = Stream.concat(
                        subtopology.sourceTopics().stream(),
                        subtopology.repartitionSourceTopics().stream().map(TopicInfo::name))
                .toList();
        for (String topic : inputs) {
            if (!read.add(topic)) {
                return Optional.of("The topology reads '" + topic + "' twice.");
            }
        }
        if (inputs.isEmpty()) {
            return Optional.of(subject + " reads no topic.");
        } else if (subtopology.stateChangelogTopics().stream().anyMatch(topic -> topic.partitions() != 0)) {
            return Optional.of(subject
                    + " gives a partition count for a changelog, which always has one partition for each task.");
        } else if (subtopology.repartitionSourceTopics().stream().anyMatch(topic -> topic.partitions() < 0)) {
            return Optional.of(subject + " gives a negative partition count.");
        }
        for (CopartitionGroup group : subtopology.copartitionGroups()) {
            if (!group.sourceTopicRegex().isEmpty()
                    || !areIndexesOf(group.sourceTopics(), subtopology.sourceTopics())
                    || !areIndexesOf(group.repartitionSourceTopics(), subtopology.repartitionSourceTopics())) {
                return Optional.of(subject + " copartitions a topic that it does not read.");
            }
        }
        return Optional.empty();
    }

    static Stream<TopicInfo> internalTopicsOf(Subtopology subtopology) {
        return Stream.concat(
                subtopology.repartitionSourceTopics().stream(), subtopology.stateChangelogTopics().stream());
    }

    private static boolean areIndexesOf(List<Short> indexes, List<?> topics) {
        return indexes.stream().allMatch(index -> index >= 0 && index < topics.size());
    }
}
