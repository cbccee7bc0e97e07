package dev.weir.admin;

import static dev.weir.admin.ClusterSession.await;
import static java.util.Objects.requireNonNull;

import dev.weir.lag.LagReport;
import dev.weir.lag.LagScope;
import dev.weir.lag.kafka.ClusterLag;
import dev.weir.lag.kafka.GroupDescriptions;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.resource.ResourceType;

/** Describes groups. */
public record GroupAdmin(ClusterSession cluster) {
    public static final Comparator<TopicPartition> PARTITION_ORDER =
            Comparator.comparing(TopicPartition::topic).thenComparingInt(TopicPartition::partition);

    private static final Duration LAG_WINDOW = Duration.ofMinutes(1);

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
            return Optional.of(await(requireNonNull(GroupDescriptions.of(cluster.admin(), List.of(group), options)
                            .get(group))))
                    .filter(description -> description.groupState() != GroupState.DEAD);
        } catch (GroupIdNotFoundException e) {
            return Optional.empty();
        } catch (GroupAuthorizationException e) {
            throw AdminRefusal.Kind.FORBIDDEN.because(
                    CallerRights.lacking(AclOperation.DESCRIBE, ResourceType.GROUP, group));
        }
    }

    /** In the topics that the caller may see. A share group's start offsets stand in for its commits. */
    public SortedMap<TopicPartition, OffsetAndMetadata> commits(String group, GroupType type) {
        SortedMap<TopicPartition, OffsetAndMetadata> commits = new TreeMap<>(PARTITION_ORDER);
        (type == GroupType.SHARE
                        ? startOffsets(group)
                        : await(cluster.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata()))
                .forEach((partition, commit) -> {
                    if (commit != null && cluster.rights().sees(ResourceType.TOPIC, partition.topic())) {
                        commits.put(partition, commit);
                    }
                });
        return commits;
    }

    /** One report, without the time of watching that rates from outside need. */
    public LagReport lag(LagScope scope) {
        try (var lag = new ClusterLag(
                cluster.config(), new ClusterLag.Options(scope, cluster.timeout(), LAG_WINDOW, LAG_WINDOW))) {
            return lag.report();
        }
    }

    private Map<TopicPartition, OffsetAndMetadata> startOffsets(String group) {
        return await(cluster.admin()
                        .listShareGroupOffsets(Map.of(group, new ListShareGroupOffsetsSpec()))
                        .partitionsToOffsetInfo(group))
                .entrySet()
                .stream()
                .filter(entry -> entry.getValue() != null)
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        entry -> new OffsetAndMetadata(entry.getValue().startOffset())));
    }

    /** The ids of the members that hold each partition, in order. Only in a share group are there several. */
    public static Map<TopicPartition, SortedSet<String>> owners(Collection<MemberDescription> members) {
        Map<TopicPartition, SortedSet<String>> owners = new HashMap<>();
        members.forEach(member -> member.assignment()
                .topicPartitions()
                .forEach(partition -> owners.computeIfAbsent(partition, unused -> new TreeSet<>())
                        .add(member.consumerId())));
        return owners;
    }
}
