package dev.weir.broker.group.streams;

import dev.weir.broker.group.streams.StreamsMember.Profile;
import dev.weir.broker.group.streams.StreamsMember.QueryEndpoint;
import dev.weir.broker.group.streams.StreamsTopology.InternalTopic;
import dev.weir.nodesettings.StreamsGroupSettings;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.Assignment;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.DescribedGroup;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.Endpoint;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.KeyValue;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.Member;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.Subtopology;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.TaskIds;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.TaskOffset;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.TopicInfo;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.Topology;

/** A Streams group in the words of StreamsGroupDescribe. */
record StreamsDescription(StreamsMembers roster, TaskLayout layout) {
    DescribedGroup group() {
        return new DescribedGroup()
                .setGroupEpoch(roster.group().epoch())
                .setAssignmentEpoch(roster.group().epoch())
                .setAssignorName(StreamsGroupSettings.ASSIGNOR)
                .setTopology(new Topology()
                        .setEpoch(layout.topology().epoch())
                        .setSubtopologies(layout.topology().subtopologies().stream()
                                .map(subtopology -> new Subtopology()
                                        .setSubtopologyId(subtopology.id())
                                        .setSourceTopics(subtopology.sources())
                                        .setRepartitionSinkTopics(subtopology.repartitionSinks())
                                        .setRepartitionSourceTopics(topics(subtopology.repartitionSources()))
                                        .setStateChangelogTopics(topics(subtopology.changelogs())))
                                .toList()))
                .setMembers(roster.members().stream()
                        .sorted(Comparator.comparing(StreamsMember::memberId))
                        .map(this::member)
                        .toList());
    }

    private List<TopicInfo> topics(List<InternalTopic> topics) {
        return topics.stream()
                .map(topic -> new TopicInfo()
                        .setName(topic.name())
                        .setPartitions(
                                layout.obstacle().isEmpty() ? layout.partitionsOf(topic.name()) : topic.partitions())
                        .setReplicationFactor(topic.replicationFactor())
                        .setTopicConfigs(pairs(topic.settings())))
                .toList();
    }

    private Member member(StreamsMember member) {
        Profile profile = member.profile();
        QueryEndpoint endpoint = profile.endpoint();
        ReportedOffsets.Report offsets = roster.offsets.of(member.memberId());
        return new Member()
                .setMemberId(member.memberId())
                .setMemberEpoch(member.progress().epoch())
                .setInstanceId(profile.instanceId())
                .setRackId(profile.rackId())
                .setClientId(profile.clientId())
                .setClientHost(profile.clientHost())
                .setTopologyEpoch(profile.topologyEpoch())
                .setProcessId(profile.processId())
                .setUserEndpoint(
                        endpoint == null
                                ? null
                                : new Endpoint().setHost(endpoint.host()).setPort(endpoint.port()))
                .setClientTags(pairs(profile.tags()))
                .setTaskOffsets(offsets(offsets.reached()))
                .setTaskEndOffsets(offsets(offsets.ends()))
                .setAssignment(assignment(member.progress().assigned()))
                .setTargetAssignment(assignment(member.progress().target()));
    }

    private List<TaskOffset> offsets(Map<Task, Long> offsets) {
        return offsets.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(entry -> new TaskOffset()
                        .setSubtopologyId(layout.topology()
                                .subtopologies()
                                .get(entry.getKey().subtopology())
                                .id())
                        .setPartition(entry.getKey().partition())
                        .setOffset(entry.getValue()))
                .toList();
    }

    private Assignment assignment(Collection<Task> tasks) {
        return new Assignment().setActiveTasks(taskIds(tasks, false)).setStandbyTasks(taskIds(tasks, true));
    }

    private List<TaskIds> taskIds(Collection<Task> tasks, boolean standby) {
        return TaskLists.of(
                tasks,
                standby,
                layout.topology(),
                (subtopology, partitions) ->
                        new TaskIds().setSubtopologyId(subtopology.id()).setPartitions(partitions));
    }

    private static List<KeyValue> pairs(Map<String, String> pairs) {
        return pairs.entrySet().stream()
                .map(pair -> new KeyValue().setKey(pair.getKey()).setValue(pair.getValue()))
                .toList();
    }
}
