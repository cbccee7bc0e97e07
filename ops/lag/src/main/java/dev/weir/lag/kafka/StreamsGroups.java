package dev.weir.lag.kafka;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.MemberAssignment;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.StreamsGroupDescription;
import org.apache.kafka.clients.admin.StreamsGroupMemberDescription;
import org.apache.kafka.clients.admin.StreamsGroupSubtopologyDescription;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;

/** Shows a Streams group as the consumers that it consists of: each member reads the partitions of its active tasks. */
final class StreamsGroups {
    /** The only one that Kafka and Weir have built in. */
    private static final String ASSIGNOR = "sticky";

    private StreamsGroups() {}

    /** The options bound the look-up of the topics. One that cannot be described is left out. */
    static ConsumerGroupDescription asConsumers(
            Admin admin, StreamsGroupDescription group, DescribeTopicsOptions options) {
        Map<String, List<String>> inputs = new HashMap<>();
        for (StreamsGroupSubtopologyDescription subtopology : group.subtopologies()) {
            inputs.put(
                    subtopology.subtopologyId(),
                    Stream.concat(
                                    subtopology.sourceTopics().stream(),
                                    subtopology.repartitionSourceTopics().keySet().stream())
                            .toList());
        }
        // A subtopology has as many tasks as its widest topic has partitions, so only those with several topics need a
        // look.
        Set<String> uneven = inputs.values().stream()
                .filter(topics -> topics.size() > 1)
                .flatMap(List::stream)
                .collect(Collectors.toSet());
        Map<String, Integer> widths = new HashMap<>();
        if (!uneven.isEmpty() && !group.members().isEmpty()) {
            admin.describeTopics(uneven, options).topicNameValues().forEach((topic, call) -> {
                TopicDescription described = AdminResult.of(call).value();
                widths.put(topic, described == null ? 0 : described.partitions().size());
            });
        }
        return new ConsumerGroupDescription(
                group.groupId(),
                false,
                group.members().stream()
                        .map(member -> asConsumer(member, inputs, widths))
                        .toList(),
                ASSIGNOR,
                GroupType.STREAMS,
                group.groupState(),
                group.coordinator(),
                group.authorizedOperations(),
                Optional.of(group.groupEpoch()),
                Optional.of(group.targetAssignmentEpoch()));
    }

    private static MemberDescription asConsumer(
            StreamsGroupMemberDescription member, Map<String, List<String>> inputs, Map<String, Integer> widths) {
        Set<TopicPartition> partitions = new HashSet<>();
        for (var tasks : member.assignment().activeTasks()) {
            for (String topic : inputs.getOrDefault(tasks.subtopologyId(), List.of())) {
                tasks.partitions().stream()
                        .filter(index -> index < widths.getOrDefault(topic, Integer.MAX_VALUE))
                        .forEach(index -> partitions.add(new TopicPartition(topic, index)));
            }
        }
        return new MemberDescription(
                member.memberId(),
                member.instanceId(),
                member.rackId(),
                member.clientId(),
                member.clientHost(),
                new MemberAssignment(partitions),
                Optional.empty(),
                Optional.of(member.memberEpoch()),
                Optional.empty());
    }
}
