package dev.weir.admin.plan;

import static java.util.Objects.requireNonNull;

import dev.weir.admin.AdminRefusal;
import dev.weir.admin.ClusterSession;
import dev.weir.admin.TopicAdmin;
import dev.weir.admin.position.LogPlace;
import dev.weir.admin.position.PartitionList;
import dev.weir.admin.position.PartitionOffsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.resource.ResourceType;

/** Deletes a topic's oldest records, below the offsets that were shown. It never asks for "the end", so later records stay. */
public record RecordDeletion(TopicDescription topic, List<Cut> cuts, RecordReaders readers, List<String> notes) {
    private static final String COMPACTED =
            "Records cannot be deleted from a topic that is only compacted. Its cleanup.policy must include 'delete'";

    /** One chosen partition. */
    public record Cut(PartitionOffsets span, long newStart) {
        public long deleted() {
            return newStart - span.start();
        }
    }

    /** Partitions succeed or fail one by one. */
    public record Outcome(List<Cut> done, Map<TopicPartition, KafkaException> failures) {}

    public static RecordDeletion plan(ClusterSession cluster, String name, PartitionList partitions, LogPlace before) {
        TopicDescription topic = new TopicAdmin(cluster).describeFor(AclOperation.DELETE, name);
        List<PartitionOffsets> spans =
                PartitionOffsets.of(cluster, partitions.of(topic), IsolationLevel.READ_UNCOMMITTED);
        requireDeletable(cluster, spans.get(0).partition());
        LogPlace.Resolved starts = before.resolve(cluster, spans);
        List<Cut> cuts = spans.stream()
                .map(span -> new Cut(span, requireNonNull(starts.offsets().get(span.partition()))))
                .toList();
        return new RecordDeletion(topic, cuts, readersOf(cluster, name, cuts), starts.notes());
    }

    /** Empty if a topic with these settings lets records be deleted. */
    public static Optional<String> whyNot(Config settings) {
        ConfigEntry policy = settings.get(TopicConfig.CLEANUP_POLICY_CONFIG);
        return policy == null
                        || !policy.value().contains(TopicConfig.CLEANUP_POLICY_COMPACT)
                        || policy.value().contains(TopicConfig.CLEANUP_POLICY_DELETE)
                ? Optional.empty()
                : Optional.of(COMPACTED);
    }

    private static void requireDeletable(ClusterSession cluster, TopicPartition any) {
        new TopicAdmin(cluster)
                .settingsIfAllowed(any.topic())
                .map(RecordDeletion::whyNot)
                .orElseGet(() -> probe(cluster, any))
                .ifPresent(reason -> {
                    throw AdminRefusal.Kind.IMPOSSIBLE.because(reason);
                });
    }

    /** For a caller who may not see the settings. No record lies below offset 0, so this deletes nothing. */
    private static Optional<String> probe(ClusterSession cluster, TopicPartition partition) {
        try {
            ClusterSession.await(cluster.admin()
                    .deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(0)))
                    .all());
            return Optional.empty();
        } catch (PolicyViolationException e) {
            return Optional.of(COMPACTED);
        }
    }

    private static RecordReaders readersOf(ClusterSession cluster, String topic, List<Cut> cuts) {
        return RecordReaders.of(
                cluster,
                topic,
                cuts.stream()
                        .map(cut -> new PartitionOffsets(
                                cut.span().partition(), cut.span().start(), cut.newStart()))
                        .toList());
    }

    public long deleted() {
        return cuts.stream().mapToLong(Cut::deleted).sum();
    }

    public long kept() {
        return cuts.stream().mapToLong(cut -> cut.span().end() - cut.newStart()).sum();
    }

    /** It may be applied again, for the partitions that failed. */
    public Outcome apply(ClusterSession cluster) {
        cluster.rights().require(AclOperation.DELETE, ResourceType.TOPIC, topic.name());
        readers.requireNoWorse(readersOf(cluster, topic.name(), cuts));
        requireDeletable(cluster, cuts.get(0).span().partition());
        // This comes last, since DeleteRecords names the topic and not its id.
        new TopicAdmin(cluster).describeAgain(AclOperation.DELETE, topic);
        Map<TopicPartition, RecordsToDelete> request = new HashMap<>();
        cuts.forEach(cut -> request.put(cut.span().partition(), RecordsToDelete.beforeOffset(cut.newStart())));
        Map<TopicPartition, Long> reached = new HashMap<>();
        Map<TopicPartition, KafkaException> failures = ClusterSession.awaitEach(
                cluster.admin().deleteRecords(request).lowWatermarks(),
                (partition, result) -> reached.put(partition, result.lowWatermark()));
        return new Outcome(
                cuts.stream()
                        .filter(cut -> reached.containsKey(cut.span().partition()))
                        .map(cut -> new Cut(
                                cut.span(),
                                requireNonNull(reached.get(cut.span().partition()))))
                        .toList(),
                failures);
    }
}
