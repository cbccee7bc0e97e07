package dev.weir.admin;

import static dev.weir.admin.ClusterSession.await;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.resource.ResourceType;

/** Describes groups. */
public record GroupAdmin(ClusterSession cluster) {
    public static final Comparator<TopicPartition> PARTITION_ORDER =
            Comparator.comparing(TopicPartition::topic).thenComparingInt(TopicPartition::partition);

    public static AdminRefusal noSuchGroup(String group) {
        return AdminRefusal.Kind.NOT_FOUND.because("Group '" + group + "' does not exist");
    }

    /** By name. */
    public List<GroupListing> list() {
        return await(cluster.admin().listGroups().all()).stream()
                .sorted(Comparator.comparing(GroupListing::groupId))
                .toList();
    }

    public ConsumerGroupDescription describe(String group) {
        return find(group, new DescribeConsumerGroupsOptions()).orElseThrow(() -> noSuchGroup(group));
    }

    /** With the operations that the cluster allows on it. */
    public Optional<ConsumerGroupDescription> find(String group) {
        return find(group, new DescribeConsumerGroupsOptions().includeAuthorizedOperations(true));
    }

    /** For a page, which can do without it. */
    public Optional<ConsumerGroupDescription> findBriefly(String group) {
        return find(
                group,
                new DescribeConsumerGroupsOptions()
                        .includeAuthorizedOperations(true)
                        .timeoutMs(ClusterSession.BRIEF_MILLIS));
    }

    private Optional<ConsumerGroupDescription> find(String group, DescribeConsumerGroupsOptions options) {
        try {
            // Brokers before Kafka 4.0 call an unknown group dead instead of failing.
            return Optional.ofNullable(await(cluster.admin()
                                    .describeConsumerGroups(List.of(group), options)
                                    .all())
                            .get(group))
                    .filter(description -> description.groupState() != GroupState.DEAD);
        } catch (GroupIdNotFoundException e) {
            return Optional.empty();
        } catch (GroupAuthorizationException e) {
            throw AdminRefusal.Kind.FORBIDDEN.because(
                    CallerRights.lacking(AclOperation.DESCRIBE, ResourceType.GROUP, group));
        }
    }

    /** In the topics that the caller may see. */
    public SortedMap<TopicPartition, OffsetAndMetadata> commits(String group) {
        SortedMap<TopicPartition, OffsetAndMetadata> commits = new TreeMap<>(PARTITION_ORDER);
        await(cluster.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .forEach((partition, commit) -> {
                    if (commit != null && cluster.rights().sees(ResourceType.TOPIC, partition.topic())) {
                        commits.put(partition, commit);
                    }
                });
        return commits;
    }

    /** The id of the member that holds each partition. */
    public static Map<TopicPartition, String> owners(Collection<MemberDescription> members) {
        Map<TopicPartition, String> owners = new HashMap<>();
        members.forEach(member ->
                member.assignment().topicPartitions().forEach(partition -> owners.put(partition, member.consumerId())));
        return owners;
    }
}
