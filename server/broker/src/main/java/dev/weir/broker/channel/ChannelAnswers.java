package dev.weir.broker.channel;

import dev.weir.broker.access.guard.Authorizer;
import dev.weir.broker.access.guard.UserPermissions;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.host.ClusterOperations;
import dev.weir.broker.offsets.TierUsageCollector;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.channel.ChannelCall;
import dev.weir.channel.ChannelFrames;
import dev.weir.channel.ClusterState;
import dev.weir.channel.RecordFields;
import dev.weir.lag.LagReport;
import dev.weir.lag.UnreadOffsets;
import dev.weir.lag.json.LagJson;
import dev.weir.nodesettings.RecoveryOrder;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.ResourceType;

/** What each call of the admin channel needs, and gives. */
public record ChannelAnswers(
        Authorizer authorizer,
        PartitionRouter router,
        Supplier<CompletableFuture<LagReport>> lag,
        Optional<ClusterOperations> cluster) {

    /** The answer's JSON. Call it on the connection's loop. A refusal is one of Kafka's exceptions, at once or later. */
    CompletableFuture<String> to(ChannelFrames.Request request, RequestExchange exchange) {
        UserPermissions rights = authorizer.rightsOf(exchange);
        return switch (request.call()) {
            case LAG -> lag.get().thenApply(rights::visiblePartOf).thenApply(LagJson::of);
            case TIER_SIZES ->
                json(tierSizes(request.arguments(ChannelCall.OfTopic.class).topic(), exchange));
            case HIDDEN_READERS -> {
                var records = request.arguments(ChannelCall.RecordRanges.class);
                authorizer.require(exchange, AclOperation.DELETE, ResourceType.TOPIC, records.topic());
                yield json(lag.get().thenApply(report -> hiddenReaders(report, records, rights)));
            }
            case CLUSTER_STATUS -> {
                requireOnCluster(exchange, AclOperation.DESCRIBE_CONFIGS);
                yield json(CompletableFuture.completedFuture(
                        cluster.map(ClusterOperations::status).orElse(ClusterState.ALONE)));
            }
            case PLAN_REBALANCE ->
                json(operations(exchange, AclOperation.DESCRIBE_CONFIGS).planRebalance());
            case CHANGE_CLUSTER -> {
                ClusterOperations operations = operations(exchange, AclOperation.ALTER_CONFIGS);
                var change = request.arguments(ChannelCall.ClusterChange.class);
                yield operations.change(change.change(), change.argument()).thenApply(done -> "{}");
            }
            // A plan names every topic, so it is only for those who may carry it out.
            case PLAN_RECOVERY ->
                json(operations(exchange, AclOperation.ALTER_CONFIGS)
                        .recover(new RecoveryOrder(
                                Set.copyOf(request.arguments(ChannelCall.LostNodes.class)
                                        .lost()),
                                "")));
            case RECOVER -> {
                ClusterOperations operations = operations(exchange, AclOperation.ALTER_CONFIGS);
                var chosen = request.arguments(ChannelCall.ChosenRecovery.class);
                if (chosen.plan().isEmpty()) {
                    throw new InvalidRequestException("Name the plan to carry out");
                }
                yield json(operations.recover(new RecoveryOrder(Set.copyOf(chosen.lost()), chosen.plan())));
            }
        };
    }

    private static CompletableFuture<String> json(CompletableFuture<? extends Record> answer) {
        return answer.thenApply(RecordFields::toJson);
    }

    private void requireOnCluster(RequestExchange exchange, AclOperation operation) {
        authorizer.require(exchange, operation, ResourceType.CLUSTER, UserPermissions.CLUSTER_NAME);
    }

    private ClusterOperations operations(RequestExchange exchange, AclOperation needed) {
        requireOnCluster(exchange, needed);
        return cluster.orElseThrow(() -> new InvalidRequestException("This node runs alone, and is in no cluster"));
    }

    private CompletableFuture<ChannelCall.TierSizes> tierSizes(String name, RequestExchange exchange) {
        authorizer.require(exchange, AclOperation.DESCRIBE, ResourceType.TOPIC, name);
        Topic topic = router.catalog().topic(name);
        if (topic == null) {
            throw Errors.UNKNOWN_TOPIC_OR_PARTITION.exception();
        }
        return TierUsageCollector.of(router, topic)
                .thenApply(usage -> new ChannelCall.TierSizes(usage.entrySet().stream()
                        .map(each -> new ChannelCall.PartitionSizes(
                                each.getKey(),
                                each.getValue().localBytes(),
                                each.getValue().remoteBytes(),
                                each.getValue().backlogBytes()))
                        .toList()));
    }

    private static ChannelCall.HiddenReaders hiddenReaders(
            LagReport report, ChannelCall.RecordRanges records, UserPermissions rights) {
        boolean unread =
                !UnreadOffsets.byGroup(report, records).keySet().stream().allMatch(rights::seesGroup);
        return new ChannelCall.HiddenReaders((unread || report.problems().isEmpty()) ? unread : null);
    }
}
