package dev.weir.console.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.console.kafka.ClusterSession;
import dev.weir.console.kafka.PartitionOffsets;
import dev.weir.console.kafka.RequestedPosition;
import dev.weir.http.HttpRefusal;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagScope;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.resource.ResourceType;

/** Deleting a topic's oldest records. {@code newStarts} has only the partitions that lose some. */
record RecordDeletion(String topic, Uuid topicId, Map<TopicPartition, Long> newStarts) {
    static JsonObject plan(ApiCall call, PendingPlans plans) {
        String topic = call.arguments.text("topic");
        call.require(AclOperation.DELETE, ResourceType.TOPIC, topic);
        RequestedPosition before = RequestedPosition.parse("before", call.arguments.text("before"));
        ClusterSession cluster = call.cluster();
        TopicDescription description = cluster.describe(topic);
        List<PartitionOffsets> spans =
                cluster.spans(PartitionsParameter.of(description, call.arguments), IsolationLevel.READ_UNCOMMITTED);
        before.requireWithin(spans);
        Map<TopicPartition, Long> cuts = before.resolve(cluster, spans);

        Map<TopicPartition, PartitionOffsets> doomed = new LinkedHashMap<>();
        Map<TopicPartition, Long> newStarts = new HashMap<>();
        List<JsonObject> rows = new ArrayList<>();
        for (PartitionOffsets span : spans) {
            long cut = requireNonNull(cuts.get(span.partition()));
            if (cut > span.start()) {
                doomed.put(span.partition(), new PartitionOffsets(span.partition(), span.start(), cut));
                newStarts.put(span.partition(), cut);
                rows.add(JsonObject.of("partition", span.partition().partition())
                        .and("start_offset", span.start())
                        .and("new_start_offset", cut)
                        .and("end_offset", span.end()));
            }
        }
        return JsonObject.of(
                        "plan", plans.add(call, new RecordDeletion(topic, description.topicId(), newStarts)::carryOut))
                .and("deleted", lengthOf(doomed.values()))
                .and("kept", lengthOf(spans) - lengthOf(doomed.values()))
                .and(
                        "unread_by",
                        call.attempt(
                                        "the groups that have yet to read them",
                                        () -> unread(call.report(), topic, doomed))
                                .orElse(null))
                .and("partition_count", rows.size())
                .and("partitions", rows.stream().limit(PendingPlans.ROWS_SHOWN).toList());
    }

    private static long lengthOf(Collection<PartitionOffsets> spans) {
        return spans.stream().mapToLong(span -> span.end() - span.start()).sum();
    }

    private static Map<String, Long> unread(
            LagReport report, String topic, Map<TopicPartition, PartitionOffsets> doomed) {
        Map<String, Long> byGroup = new TreeMap<>();
        for (LagRow row : report.only(new LagScope(null, topic)).rows()) {
            PartitionOffsets span = doomed.get(new TopicPartition(topic, row.partition()));
            long lost = span == null ? 0 : span.end() - span.clamp(requireNonNullElse(row.committedOffset(), 0L));
            if (lost > 0) {
                byGroup.merge(row.group(), lost, Long::sum);
            }
        }
        return byGroup;
    }

    private JsonObject carryOut(ApiCall call) {
        call.require(AclOperation.DELETE, ResourceType.TOPIC, topic);
        PendingPlans.requireSameTopic(call, topic, topicId);
        Map<TopicPartition, RecordsToDelete> request = new HashMap<>();
        newStarts.forEach((partition, offset) -> request.put(partition, RecordsToDelete.beforeOffset(offset)));
        List<KafkaException> failures = new ArrayList<>();
        call.cluster().admin().deleteRecords(request).lowWatermarks().values().forEach(result -> {
            try {
                ClusterSession.await(result);
            } catch (KafkaException failure) {
                failures.add(failure);
            }
        });
        if (failures.isEmpty()) {
            return JsonObject.of("partition_count", request.size());
        }
        HttpRefusal first = failures.get(0) instanceof PolicyViolationException
                ? HttpRefusal.badRequest("The topic's cleanup.policy must include 'delete'")
                : call.explain(failures.get(0));
        throw new HttpRefusal(
                first.status(),
                "Deleting failed in %d of %d partitions. %s"
                        .formatted(failures.size(), request.size(), first.getMessage()));
    }
}
