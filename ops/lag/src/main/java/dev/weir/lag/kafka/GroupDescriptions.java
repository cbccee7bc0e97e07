package dev.weir.lag.kafka;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.DescribeShareGroupsOptions;
import org.apache.kafka.clients.admin.DescribeStreamsGroupsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.MemberAssignment;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.ShareGroupDescription;
import org.apache.kafka.clients.admin.ShareMemberDescription;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** Describes groups of any kind as the consumers that they consist of. Kafka's client has a call of its own for each kind. */
public final class GroupDescriptions {
    private GroupDescriptions() {}

    /** Blocks. Every call that it returns is done. A group that no kind knows fails as the call for consumer groups did. */
    public static Map<String, KafkaFuture<ConsumerGroupDescription>> of(
            Admin admin, Collection<String> groups, DescribeConsumerGroupsOptions options) {
        Map<String, KafkaFuture<ConsumerGroupDescription>> calls =
                new HashMap<>(admin.describeConsumerGroups(groups, options).describedGroups());
        var asShareGroups = new DescribeShareGroupsOptions()
                .includeAuthorizedOperations(options.includeAuthorizedOperations())
                .timeoutMs(options.timeoutMs());
        retryUnknown(
                calls,
                unknown -> admin.describeShareGroups(unknown, asShareGroups).describedGroups(),
                GroupDescriptions::asConsumers);
        var asStreamsGroups = new DescribeStreamsGroupsOptions()
                .includeAuthorizedOperations(options.includeAuthorizedOperations())
                .timeoutMs(options.timeoutMs());
        retryUnknown(
                calls,
                unknown -> admin.describeStreamsGroups(unknown, asStreamsGroups).describedGroups(),
                group -> StreamsGroups.asConsumers(
                        admin, group, new DescribeTopicsOptions().timeoutMs(options.timeoutMs())));
        return calls;
    }

    private static <T> void retryUnknown(
            Map<String, KafkaFuture<ConsumerGroupDescription>> calls,
            Function<List<String>, Map<String, KafkaFuture<T>>> describe,
            Function<T, ConsumerGroupDescription> asConsumers) {
        List<String> unknown = calls.keySet().stream()
                .filter(group ->
                        AdminResult.of(requireNonNull(calls.get(group))).failure() instanceof GroupIdNotFoundException)
                .toList();
        if (!unknown.isEmpty()) {
            describe.apply(unknown).forEach((group, call) -> {
                AdminResult<T> answer = AdminResult.of(call);
                if (answer.value() != null) {
                    calls.put(group, KafkaFuture.completedFuture(asConsumers.apply(answer.value())));
                } else if (answer.timedOut()) {
                    calls.put(group, call.thenApply(asConsumers::apply));
                }
            });
        }
    }

    private static ConsumerGroupDescription asConsumers(ShareGroupDescription group) {
        return new ConsumerGroupDescription(
                group.groupId(),
                false,
                group.members().stream().map(GroupDescriptions::asConsumer).toList(),
                "simple",
                GroupType.SHARE,
                group.groupState(),
                group.coordinator(),
                group.authorizedOperations(),
                Optional.of(group.groupEpoch()),
                Optional.of(group.targetAssignmentEpoch()));
    }

    private static MemberDescription asConsumer(ShareMemberDescription member) {
        return new MemberDescription(
                member.consumerId(),
                Optional.empty(),
                member.rackId(),
                member.clientId(),
                member.host(),
                new MemberAssignment(member.assignment().topicPartitions()),
                Optional.empty(),
                Optional.of(member.memberEpoch()),
                Optional.empty());
    }
}
