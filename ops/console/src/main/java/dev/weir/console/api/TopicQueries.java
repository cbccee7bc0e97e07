package dev.weir.console.api;

import static java.util.Objects.requireNonNull;

import dev.weir.admin.NodeAdmin;
import dev.weir.admin.TopicAdmin;
import dev.weir.admin.plan.RecordDeletion;
import dev.weir.admin.position.PartitionOffsets;
import dev.weir.console.history.PlotKind;
import dev.weir.lag.FigureValue;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagScope;
import dev.weir.lag.LagSummary;
import dev.weir.lag.LagTotal;
import dev.weir.lag.TopicProduction;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/** The list of topics, and one topic. */
record TopicQueries(PlotQueries plots) {
    JsonObject list(ApiCall call) {
        LagReport report = call.report();
        Map<String, Long> readers = report.byTopic().stream()
                .collect(Collectors.groupingBy(total -> requireNonNull(total.topic()), Collectors.counting()));
        Map<TopicPartition, Long> sizes = sizes(call);
        Map<String, Long> topicSizes = new HashMap<>();
        List<TopicProduction> topics =
                PagedListing.matching(report.productionByTopic(), TopicProduction::topic, call.arguments);
        topics.forEach(topic -> totalSize(topic.topic(), topic.partitions(), sizes)
                .ifPresent(size -> topicSizes.put(topic.topic(), size)));

        PagedListing<TopicProduction> listing = new PagedListing<TopicProduction>()
                .by("name", Comparator.comparing(TopicProduction::topic))
                .byLargest("partitions", TopicProduction::partitions)
                .byLargest("size_bytes", topic -> topicSizes.getOrDefault(topic.topic(), -1L))
                .byLargest("production_rate", topic -> LagFields.rank(topic.rate()));
        return new ActionRights()
                .with("create", whyNotCreate(call))
                .addTo(new JsonObject())
                .and(
                        "topics",
                        listing.slice(topics, call.arguments)
                                .json(topic -> JsonObject.of("topic", topic.topic())
                                        .and("partitions", topic.partitions())
                                        .and("size_bytes", topicSizes.get(topic.topic()))
                                        .and("produced_records", topic.producedRecords())
                                        .and("production_rate", LagFields.valueOf(topic.rate()))
                                        .and("groups", readers.getOrDefault(topic.topic(), 0L))
                                        .and("error", topic.error())
                                        .and("trend", plots.trend(call, PlotKind.TOPIC, topic.topic()))));
    }

    private static Optional<String> whyNotCreate(ApiCall call) {
        return call.isAllowedOnCluster(AclOperation.CREATE)
                        || call.caller.permissions().allowOnSomeTopic(AclOperation.CREATE)
                ? Optional.empty()
                : Optional.of(
                        call.sources.isNode()
                                ? "This needs the right to create on the cluster, or on a topic"
                                : "This console is limited to its --topic");
    }

    JsonObject one(ApiCall call) {
        String name = call.arguments.text("name");
        TopicDescription topic = call.topics().describeFor(AclOperation.DESCRIBE, name);
        List<TopicPartitionInfo> partitions = topic.partitions();
        Function<AclOperation, Optional<String>> whyNot =
                operation -> call.whyNot(operation, ResourceType.TOPIC, name, topic.authorizedOperations());
        Optional<Config> settings = whyNot.apply(AclOperation.DESCRIBE_CONFIGS).isEmpty()
                ? call.attempt("the settings", () -> call.topics().explainedSettings(name))
                : Optional.empty();
        LagReport report = call.attempt("the rates", () -> call.report().only(new LagScope(null, name)))
                .orElse(new LagReport(List.of(), List.of(), List.of()));
        Optional<TopicProduction> production =
                report.productionByTopic().stream().findFirst();
        Map<TopicPartition, Long> sizes = sizes(call);
        return new ActionRights()
                .with("read", whyNot.apply(AclOperation.READ))
                .with("produce", whyNot.apply(AclOperation.WRITE))
                .with("delete", whyNot.apply(AclOperation.DELETE))
                .with(
                        "delete_records",
                        whyNot.apply(AclOperation.DELETE).or(() -> settings.flatMap(RecordDeletion::whyNot)))
                .with("edit_settings", whyNot.apply(AclOperation.ALTER_CONFIGS))
                .addTo(JsonObject.of("topic", name))
                .and("replicas", partitions.get(0).replicas().size())
                .and("size_bytes", totalSize(name, partitions.size(), sizes).orElse(null))
                .and(
                        "produced_records",
                        production.map(TopicProduction::producedRecords).orElse(null))
                .and(
                        "production_rate",
                        production
                                .map(TopicProduction::rate)
                                .map(FigureValue::value)
                                .orElse(null))
                .and("partitions", partitions(call, name, partitions, report, sizes))
                .and(
                        "groups",
                        report.byTopic().stream()
                                .sorted(Comparator.comparing(LagTotal::summary, LagSummary.WORST_FIRST))
                                .map(LagFields::of)
                                .toList())
                .and("settings", settings.map(TopicQueries::jsonOf).orElse(null))
                .and("history", plots.of(call, PlotKind.TOPIC, name));
    }

    private static JsonObject partitions(
            ApiCall call,
            String topic,
            List<TopicPartitionInfo> all,
            LagReport report,
            Map<TopicPartition, Long> sizes) {
        Map<Integer, @Nullable FigureValue> rates = new HashMap<>();
        report.production().forEach(part -> rates.put(part.partition(), part.rate()));
        Function<TopicPartitionInfo, TopicPartition> id = info -> new TopicPartition(topic, info.partition());
        PagedListing.Slice<TopicPartitionInfo> slice = new PagedListing<TopicPartitionInfo>()
                .by("partition", Comparator.comparingInt(TopicPartitionInfo::partition))
                .byLargest("size_bytes", info -> sizes.getOrDefault(id.apply(info), -1L))
                .byLargest("production_rate", info -> LagFields.rank(rates.get(info.partition())))
                .slice(all, call.arguments);

        // Asking a partition that has no leader would wait out the timeout.
        List<TopicPartition> led =
                slice.items().stream().filter(TopicAdmin::hasLeader).map(id).toList();
        Map<TopicPartition, PartitionOffsets> spans = new HashMap<>();
        call.attempt("the offsets", () -> PartitionOffsets.of(call.cluster(), led, IsolationLevel.READ_UNCOMMITTED))
                .ifPresent(found -> found.forEach(span -> spans.put(span.partition(), span)));
        return slice.json(info -> {
            Optional<PartitionOffsets> span = Optional.ofNullable(spans.get(id.apply(info)));
            return replicasOf(info)
                    .and("start_offset", span.map(PartitionOffsets::start).orElse(null))
                    .and("end_offset", span.map(PartitionOffsets::end).orElse(null))
                    .and("size_bytes", sizes.get(id.apply(info)))
                    .and("production_rate", LagFields.valueOf(rates.get(info.partition())));
        });
    }

    static JsonObject replicasOf(TopicPartitionInfo info) {
        return JsonObject.of("partition", info.partition())
                .and("leader", TopicAdmin.hasLeader(info) ? info.leader().id() : null)
                .and("replicas", info.replicas().stream().map(Node::id).toList())
                .and("in_sync", info.isr().stream().map(Node::id).toList());
    }

    private static Map<TopicPartition, Long> sizes(ApiCall call) {
        return call.caller.seesNode()
                ? call.attempt("the sizes", () -> new NodeAdmin(call.cluster()).sizes())
                        .orElse(Map.of())
                : Map.of();
    }

    /** Empty if a part is missing, since the rest would pass for the whole. */
    private static Optional<Long> totalSize(String topic, int partitions, Map<TopicPartition, Long> sizes) {
        long total = 0;
        for (int index = 0; index < partitions; index++) {
            Long size = sizes.get(new TopicPartition(topic, index));
            if (size == null) {
                return Optional.empty();
            }
            total += size;
        }
        return Optional.of(total);
    }

    private static List<JsonObject> jsonOf(Config settings) {
        return settings.entries().stream()
                .sorted(Comparator.comparing(TopicAdmin::isInherited).thenComparing(ConfigEntry::name))
                .map(entry -> JsonObject.of("name", entry.name())
                        .and("value", entry.value())
                        .and("inherited", TopicAdmin.isInherited(entry))
                        .and("meaning", entry.documentation()))
                .toList();
    }
}
