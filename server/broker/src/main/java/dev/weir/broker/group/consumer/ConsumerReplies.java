package dev.weir.broker.group.consumer;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** A consumer group in the words of the wire. */
final class ConsumerReplies {
    private static final byte CLASSIC_MEMBER_TYPE = 0;
    private static final byte CONSUMER_MEMBER_TYPE = 1;

    private ConsumerReplies() {}

    static ConsumerGroupHeartbeatResponseData refusal(Errors error) {
        return refusal(new ApiError(error));
    }

    static ConsumerGroupHeartbeatResponseData refusal(ApiError error) {
        return new ConsumerGroupHeartbeatResponseData()
                .setErrorCode(error.error().code())
                .setErrorMessage(error.messageWithFallback());
    }

    static ConsumerGroupHeartbeatResponseData.Assignment assignment(ConsumerMemberRecord member) {
        var assignment = new ConsumerGroupHeartbeatResponseData.Assignment();
        byTopic(member.progress().assigned())
                .forEach((topic, indexes) -> assignment
                        .topicPartitions()
                        .add(new ConsumerGroupHeartbeatResponseData.TopicPartitions()
                                .setTopicId(topic.toUuid())
                                .setPartitions(indexes)));
        return assignment;
    }

    static ConsumerGroupDescribeResponseData.Member described(ConsumerMemberRecord member, Catalog catalog) {
        MemberSubscription subscription = member.subscription();
        return new ConsumerGroupDescribeResponseData.Member()
                .setMemberId(member.memberId())
                .setInstanceId(subscription.instanceId())
                .setRackId(subscription.rackId())
                .setMemberEpoch(member.epoch())
                .setClientId(subscription.clientId())
                .setClientHost(subscription.clientHost())
                .setSubscribedTopicNames(subscription.topics().stream().sorted().toList())
                .setSubscribedTopicRegex(subscription.regex())
                .setAssignment(named(member.progress().assigned(), catalog))
                .setTargetAssignment(named(member.target(), catalog))
                .setMemberType(member.isClassic() ? CLASSIC_MEMBER_TYPE : CONSUMER_MEMBER_TYPE);
    }

    private static ConsumerGroupDescribeResponseData.Assignment named(
            Collection<PartitionId> partitions, Catalog catalog) {
        var assignment = new ConsumerGroupDescribeResponseData.Assignment();
        byTopic(partitions).forEach((id, indexes) -> {
            Topic topic = catalog.topic(id);
            if (topic != null) {
                assignment
                        .topicPartitions()
                        .add(new ConsumerGroupDescribeResponseData.TopicPartitions()
                                .setTopicId(id.toUuid())
                                .setTopicName(topic.name())
                                .setPartitions(indexes));
            }
        });
        return assignment;
    }

    private static Map<TopicId, List<Integer>> byTopic(Collection<PartitionId> partitions) {
        return partitions.stream()
                .sorted(Comparator.comparingInt(PartitionId::index))
                .collect(Collectors.groupingBy(
                        PartitionId::topic, Collectors.mapping(PartitionId::index, Collectors.toList())));
    }
}
