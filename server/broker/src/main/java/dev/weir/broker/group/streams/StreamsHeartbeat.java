package dev.weir.broker.group.streams;

import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.api.WireStrings;
import dev.weir.broker.group.GroupMembers;
import dev.weir.broker.group.MemberProgress;
import dev.weir.broker.group.RequestOrigin;
import dev.weir.broker.group.streams.StreamsMember.Profile;
import dev.weir.broker.group.streams.StreamsMember.QueryEndpoint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.KeyValue;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.TaskIds;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData.TaskOffset;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/** A StreamsGroupHeartbeat request. A field that is null, or -1, is as the member last gave it. */
record StreamsHeartbeat(StreamsGroupHeartbeatRequestData data, RequestOrigin origin) {
    /** What is wrong with it, whatever state the group is in. */
    ApiError validate() {
        String flaw = validationError();
        if (flaw != null) {
            return new ApiError(Errors.INVALID_REQUEST, flaw);
        }
        return Optional.ofNullable(data.topology())
                .flatMap(TopologyCheck::flawOf)
                .map(message -> new ApiError(Errors.STREAMS_INVALID_TOPOLOGY, message))
                .orElse(ApiError.NONE);
    }

    boolean joins() {
        return data.memberEpoch() == 0;
    }

    /** Of the member that it makes, before that has tasks, and of its topology. */
    long estimatedBytes() {
        return 2000 + 20 * keptBytes();
    }

    Profile appliedTo(@Nullable Profile known) {
        Profile old = known == null || joins()
                ? new Profile(
                        data.instanceId(), null, "", "", 0, data.topology().epoch(), data.memberId(), null, Map.of())
                : known;
        return new Profile(
                old.instanceId(),
                data.rackId() == null ? old.rackId() : data.rackId(),
                origin.clientId(),
                origin.clientHost(),
                data.rebalanceTimeoutMs() == -1 ? old.rebalanceTimeoutMillis() : data.rebalanceTimeoutMs(),
                old.topologyEpoch(),
                requireNonNullElse(data.processId(), old.processId()),
                data.userEndpoint() == null
                        ? old.endpoint()
                        : new QueryEndpoint(
                                data.userEndpoint().host(), data.userEndpoint().port()),
                data.clientTags() == null ? old.tags() : StreamsTopology.mapOf(data.clientTags()));
    }

    /** A subtopology that the group does not have gets a negative place. */
    Optional<Set<Task>> ownedTasks(StreamsTopology topology) {
        return data.activeTasks() == null
                ? Optional.empty()
                : Optional.of(Stream.of(
                                tasksOf(data.activeTasks(), false, topology),
                                tasksOf(data.standbyTasks(), true, topology),
                                tasksOf(data.warmupTasks(), true, topology))
                        .flatMap(Function.identity())
                        .collect(Collectors.toSet()));
    }

    private static Stream<Task> tasksOf(List<TaskIds> lists, boolean standby, StreamsTopology topology) {
        return lists.stream().flatMap(tasks -> {
            int place = topology.placeOf(tasks.subtopologyId());
            return tasks.partitions().stream().map(partition -> new Task(place, partition, standby));
        });
    }

    ReportedOffsets.Report appliedTo(ReportedOffsets.Report known, StreamsTopology topology) {
        return new ReportedOffsets.Report(
                data.taskOffsets() == null ? known.reached() : offsetsOf(data.taskOffsets(), topology),
                data.taskEndOffsets() == null ? known.ends() : offsetsOf(data.taskEndOffsets(), topology));
    }

    /** A state directory may still hold the tasks of an earlier topology. */
    private static Map<Task, Long> offsetsOf(List<TaskOffset> sent, StreamsTopology topology) {
        Map<Task, Long> offsets = new HashMap<>();
        for (TaskOffset offset : sent) {
            int place = topology.placeOf(offset.subtopologyId());
            if (place >= 0 && offset.partition() >= 0) {
                offsets.put(Task.active(place, offset.partition()), offset.offset());
            }
        }
        return offsets;
    }

    private @Nullable String validationError() {
        List<List<TaskIds>> tasks = Stream.of(data.activeTasks(), data.standbyTasks(), data.warmupTasks())
                .filter(Objects::nonNull)
                .toList();
        if (Stream.of(data.groupId(), data.memberId(), data.instanceId(), data.rackId())
                .anyMatch(id -> id != null && id.isBlank())) {
            return "The group id, the member id, the instance id and the rack id may not be empty.";
        } else if (data.memberEpoch() < MemberProgress.PAUSED_EPOCH
                || (data.memberEpoch() == MemberProgress.PAUSED_EPOCH && data.instanceId() == null)) {
            return "The member epoch " + data.memberEpoch() + " is invalid for this member.";
        } else if (data.rebalanceTimeoutMs() < (joins() ? 0 : -1)) {
            return "A member gives its rebalance timeout when it joins, and it may not be negative.";
        } else if (joins() != (data.topology() != null)) {
            return "A member gives its topology when it joins, and only then.";
        } else if (joins() && !(tasks.size() == 3 && tasks.stream().allMatch(List::isEmpty))) {
            return "A joining member gives empty lists of active, standby and warm-up tasks.";
        } else if (!tasks.isEmpty() && tasks.size() < 3) {
            return "A member lists its active, standby and warm-up tasks together, or none of them.";
        } else if (subtopologies()
                .anyMatch(subtopology -> !subtopology.sourceTopicRegex().isEmpty())) {
            return "Source topics cannot be given by a pattern. Name them, or use group.protocol=classic.";
        } else if (!keptText().allMatch(WireStrings::canEcho)) {
            return "A name in the request is too long.";
        } else if (keptBytes() > GroupMembers.MAX_SUBSCRIPTION_BYTES) {
            return "A member's topology and tags may take " + GroupMembers.MAX_SUBSCRIPTION_BYTES + " bytes.";
        }
        return null;
    }

    private Stream<StreamsGroupHeartbeatRequestData.Subtopology> subtopologies() {
        return Stream.ofNullable(data.topology()).flatMap(topology -> topology.subtopologies().stream());
    }

    private long keptBytes() {
        long topologyBytes =
                data.topology() == null ? 0 : data.topology().size(new ObjectSerializationCache(), origin.version());
        return topologyBytes + ownText().mapToLong(text -> 4 + text.length()).sum();
    }

    /** Apart from the names of topics, which have rules of their own. */
    private Stream<String> keptText() {
        return Stream.concat(
                ownText(),
                subtopologies()
                        .flatMap(TopologyCheck::internalTopicsOf)
                        .flatMap(topic -> textOf(topic.topicConfigs())));
    }

    private Stream<String> ownText() {
        String host = data.userEndpoint() == null ? null : data.userEndpoint().host();
        return Stream.concat(
                Stream.of(data.memberId(), data.instanceId(), data.rackId(), data.processId(), host, origin.clientId())
                        .filter(Objects::nonNull),
                textOf(requireNonNullElse(data.clientTags(), List.of())));
    }

    private static Stream<String> textOf(List<KeyValue> pairs) {
        return pairs.stream().flatMap(pair -> Stream.of(pair.key(), pair.value()));
    }
}
