package dev.weir.console.api;

import static java.util.Objects.requireNonNullElse;

import dev.weir.console.kafka.ClusterSession;
import dev.weir.console.kafka.PartitionOffsets;
import dev.weir.console.kafka.RequestedPosition;
import dev.weir.http.HttpRefusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.resource.ResourceType;

/** Moving a group's commits. {@code targets} has only the partitions that move. */
record GroupMove(String group, Map<String, Uuid> topicIds, Map<TopicPartition, Long> targets) {
    static JsonObject plan(ApiCall call, PendingPlans plans) {
        String group = call.arguments.text("group");
        call.require(AclOperation.READ, ResourceType.GROUP, group);
        RequestedPosition to = RequestedPosition.parse("to", call.arguments.text("to"));
        ClusterSession cluster = call.cluster();
        requireNoMembers(cluster, group);
        Map<TopicPartition, Long> commits = commitsOf(cluster, group);

        Map<String, Uuid> topicIds = new HashMap<>();
        List<TopicPartition> partitions = new ArrayList<>();
        for (String topic : topicsOf(call, commits.keySet())) {
            call.require(AclOperation.READ, ResourceType.TOPIC, topic);
            TopicDescription description = cluster.describe(topic);
            topicIds.put(topic, description.topicId());
            partitions.addAll(PartitionsParameter.of(description, call.arguments));
        }
        List<PartitionOffsets> spans = cluster.spans(partitions, IsolationLevel.READ_UNCOMMITTED);
        to.requireWithin(spans);
        Map<TopicPartition, Long> targets = new HashMap<>(to.resolve(cluster, spans));
        targets.entrySet().removeAll(commits.entrySet());

        long skipped = 0;
        long repeated = 0;
        List<JsonObject> rows = new ArrayList<>();
        for (PartitionOffsets span : spans) {
            Long target = targets.get(span.partition());
            if (target != null) {
                Long commit = commits.get(span.partition());
                long step = target - span.clamp(requireNonNullElse(commit, 0L));
                skipped += Math.max(0, step);
                repeated += Math.max(0, -step);
                rows.add(JsonObject.of("topic", span.partition().topic())
                        .and("partition", span.partition().partition())
                        .and("committed_offset", commit)
                        .and("new_offset", target)
                        .and("end_offset", span.end()));
            }
        }
        return JsonObject.of("plan", plans.add(call, new GroupMove(group, topicIds, targets)::carryOut))
                .and("skipped", skipped)
                .and("repeated", repeated)
                .and("partition_count", rows.size())
                .and("partitions", rows.stream().limit(PendingPlans.ROWS_SHOWN).toList());
    }

    private static void requireNoMembers(ClusterSession cluster, String group) {
        int members;
        try {
            members = GroupQueries.describe(cluster, group).members().size();
        } catch (GroupIdNotFoundException e) {
            throw new HttpRefusal(404, "Group '" + group + "' does not exist");
        }
        if (members > 0) {
            throw new HttpRefusal(
                    409,
                    "Group '%s' has %s, which would commit over the move. Stop its consumers first"
                            .formatted(group, members == 1 ? "a member" : members + " members"));
        }
    }

    private static Map<TopicPartition, Long> commitsOf(ClusterSession cluster, String group) {
        Map<TopicPartition, Long> commits = new HashMap<>();
        ClusterSession.await(cluster.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .forEach((partition, commit) -> {
                    if (commit != null) {
                        commits.put(partition, commit.offset());
                    }
                });
        return commits;
    }

    private static List<String> topicsOf(ApiCall call, Set<TopicPartition> committed) {
        List<String> topics = call.arguments
                .optional("topic")
                .map(List::of)
                .orElseGet(() -> committed.stream()
                        .map(TopicPartition::topic)
                        .distinct()
                        .filter(call::seesTopic)
                        .sorted()
                        .toList());
        if (topics.isEmpty()) {
            throw HttpRefusal.badRequest("The group has no commits; name the topic that it should read");
        }
        return topics;
    }

    private JsonObject carryOut(ApiCall call) {
        call.require(AclOperation.READ, ResourceType.GROUP, group);
        topicIds.forEach((topic, id) -> {
            call.require(AclOperation.READ, ResourceType.TOPIC, topic);
            PendingPlans.requireSameTopic(call, topic, id);
        });
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        targets.forEach((partition, offset) -> offsets.put(partition, new OffsetAndMetadata(offset)));
        if (!offsets.isEmpty()) {
            ClusterSession.await(call.cluster()
                    .admin()
                    .alterConsumerGroupOffsets(group, offsets)
                    .all());
        }
        return JsonObject.of("partition_count", offsets.size());
    }
}
