package dev.weir.broker.group.consumer;

import static org.apache.kafka.common.requests.ConsumerGroupHeartbeatRequest.JOIN_GROUP_MEMBER_EPOCH;

import dev.weir.broker.api.ClientPatterns;
import dev.weir.broker.api.WireStrings;
import dev.weir.broker.group.GroupMembers;
import dev.weir.broker.group.MemberProgress;
import dev.weir.broker.group.RequestOrigin;
import dev.weir.broker.group.assign.PartitionAssignor;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/** A ConsumerGroupHeartbeat request. A field that is null, or -1, is as the member last gave it. */
record HeartbeatRequestFields(ConsumerGroupHeartbeatRequestData data, RequestOrigin origin) {
    /** What is wrong with it, whatever state the group is in. */
    ApiError validate() {
        String flaw = validationError();
        if (flaw != null) {
            return new ApiError(Errors.INVALID_REQUEST, flaw);
        }
        if (data.serverAssignor() != null
                && PartitionAssignor.named(data.serverAssignor()).isEmpty()) {
            return new ApiError(Errors.UNSUPPORTED_ASSIGNOR, "The assignors are uniform and range.");
        }
        try {
            if (data.subscribedTopicRegex() != null) {
                ClientPatterns.compile(data.subscribedTopicRegex());
            }
            return ApiError.NONE;
        } catch (IllegalArgumentException e) {
            return new ApiError(
                    Errors.INVALID_REGULAR_EXPRESSION, "The subscription's pattern is invalid: " + e.getMessage());
        }
    }

    boolean joins() {
        return data.memberEpoch() == JOIN_GROUP_MEMBER_EPOCH;
    }

    /** Of the member that it makes, before that has partitions. */
    long estimatedBytes() {
        return 2000
                + shownToOthers().mapToLong(name -> 60 + 13L * name.length()).sum();
    }

    /** A member says everything after an error or a timeout, when it may have missed a reply. */
    boolean isFullRequest() {
        return data.rebalanceTimeoutMs() != -1 && namesTopics() && data.topicPartitions() != null;
    }

    Optional<Set<PartitionId>> ownedPartitions() {
        return Optional.ofNullable(data.topicPartitions())
                .map(topics -> topics.stream()
                        .flatMap(topic -> topic.partitions().stream()
                                .map(index -> new PartitionId(TopicId.of(topic.topicId()), index)))
                        .collect(Collectors.toSet()));
    }

    MemberSubscription appliedTo(@Nullable MemberSubscription known) {
        MemberSubscription old = known == null || joins()
                ? new MemberSubscription(data.instanceId(), null, "", "", 0, Set.of(), "", "", null)
                : known;
        return new MemberSubscription(
                old.instanceId(),
                data.rackId() == null ? old.rackId() : data.rackId(),
                origin.clientId(),
                origin.clientHost(),
                data.rebalanceTimeoutMs() == -1 ? old.rebalanceTimeoutMillis() : data.rebalanceTimeoutMs(),
                data.subscribedTopicNames() == null ? old.topics() : Set.copyOf(data.subscribedTopicNames()),
                Objects.requireNonNullElse(data.subscribedTopicRegex(), old.regex()),
                Objects.requireNonNullElse(data.serverAssignor(), old.assignor()),
                null);
    }

    private boolean namesTopics() {
        return data.subscribedTopicNames() != null || data.subscribedTopicRegex() != null;
    }

    private @Nullable String validationError() {
        if (data.groupId().isBlank() || (data.memberId().isBlank() && !(joins() && origin.version() == 0))) {
            return "The group id and the member id may not be empty.";
        } else if (Stream.of(data.instanceId(), data.rackId()).anyMatch(id -> id != null && id.isBlank())) {
            return "The instance id and the rack id may not be empty.";
        } else if (!shownToOthers().allMatch(WireStrings::canEcho)) {
            return "A name in the request is too long.";
        } else if (shownToOthers().mapToLong(String::length).sum() > GroupMembers.MAX_SUBSCRIPTION_BYTES) {
            return "A subscription may have " + GroupMembers.MAX_SUBSCRIPTION_BYTES + " characters.";
        } else if (data.memberEpoch() < MemberProgress.PAUSED_EPOCH
                || (data.memberEpoch() == MemberProgress.PAUSED_EPOCH && data.instanceId() == null)) {
            return "The member epoch " + data.memberEpoch() + " is invalid for this member.";
        } else if (joins() && !(isFullRequest() && data.topicPartitions().isEmpty())) {
            return "A joining member gives its rebalance timeout, its subscription and an empty list of partitions.";
        }
        return null;
    }

    private Stream<String> shownToOthers() {
        return Stream.concat(
                        Stream.of(data.memberId(), data.instanceId(), data.rackId(), origin.clientId()),
                        Stream.ofNullable(data.subscribedTopicNames()).flatMap(List::stream))
                .filter(Objects::nonNull);
    }
}
