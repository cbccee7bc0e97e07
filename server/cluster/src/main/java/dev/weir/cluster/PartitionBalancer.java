package dev.weir.cluster;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.MovePartitions;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.broker.metadata.TopicResult;
import dev.weir.cluster.calls.ClusterController;
import dev.weir.cluster.calls.LeaderClient;
import dev.weir.cluster.calls.MetadataTerm;
import dev.weir.cluster.calls.MoveCalls;
import dev.weir.cluster.placement.RebalancePlan;
import dev.weir.cluster.view.ClusterView;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.partition.PartitionWeight;
import dev.weir.nodesettings.ClusterChanges;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the moves that even out a cluster: by itself once for each set of nodes, and when an operator asks. It also
 * changes a topic's replication factor. Only {@link #reconcile} and {@link #recordedIn} belong to the reconcile loop.
 */
final class PartitionBalancer {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionBalancer.class);

    private final LeaderClient leaders;
    private final Catalog catalog;
    private final MoveCalls moveCalls;
    private final BooleanSupplier isAutomatic;
    private final Supplier<@Nullable ClusterController> controllers;

    /** The nodes that this term has balanced, which the layout may not show yet. */
    private volatile List<Integer> balanced = List.of();

    private long movingAtVersion = -1;
    private volatile boolean starting;

    /** The supplier gives null until the node serves. */
    PartitionBalancer(
            LeaderClient leaders,
            Catalog catalog,
            MoveCalls moveCalls,
            BooleanSupplier isAutomatic,
            Supplier<@Nullable ClusterController> controllers) {
        this.leaders = leaders;
        this.catalog = catalog;
        this.moveCalls = moveCalls;
        this.isAutomatic = isAutomatic;
        this.controllers = controllers;
    }

    /** Takes the term while this node leads the metadata. */
    void reconcile(ClusterView view, @Nullable MetadataTerm term) {
        if (term == null) {
            balanced = List.of();
        }
        ClusterController controller = controllers.get();
        if (term == null
                || controller == null
                || starting
                || !term.lane().peersAreUpgraded()
                || !isAutomatic.getAsBoolean()) {
            return;
        }
        List<Integer> nodeIds =
                view.layout().hosts().stream().map(NodeRecord::id).toList();
        long version = catalog.version();
        if (nodeIds.equals(recordedIn(view.layout()).balancedNodeIds())
                || obstacleIn(view).isPresent()
                || version == movingAtVersion) {
            return;
        }
        if (isMoving()) {
            // Looking again is of no use until some topic has changed.
            movingAtVersion = version;
            return;
        }
        List<RebalancePlan.Move> moves = RebalancePlan.of(view.layout(), catalog.topics(), Map.of(), false);
        if (moves.isEmpty()) {
            balanced = nodeIds;
        } else {
            starting = true;
            start(controller, moves, error -> {
                if (error.isSuccess()) {
                    balanced = nodeIds;
                }
                starting = false;
            });
        }
    }

    /** So that a new leader starts no moves, and one that was cancelled stays so. */
    ClusterLayout recordedIn(ClusterLayout layout) {
        return balanced.isEmpty() ? layout : layout.balancedFor(balanced);
    }

    private boolean isMoving() {
        return catalog.topics().stream()
                .anyMatch(topic -> !topic.moves().underWay().isEmpty());
    }

    private static Stream<LaneRecord> standingLanes(ClusterView view) {
        return view.layout().lanes().stream().filter(lane -> lane.role() == LaneRecord.Role.DATA && lane.isStanding());
    }

    private static Optional<String> obstacleIn(ClusterView view) {
        return Stream.concat(
                        view.layout().hosts().stream()
                                .filter(node -> !view.serves(node.id()))
                                .map(node -> "node " + node.id() + " is not up"),
                        standingLanes(view)
                                .filter(lane -> lane.founding() || view.leader(lane.id()) == null)
                                .map(lane -> lane.id() + " has no leader"))
                .findFirst();
    }

    /** The plan that an operator gets, which heeds load and assigned partitions too. It fails with a message for them. */
    CompletableFuture<List<RebalancePlan.Move>> plan() {
        ClusterView view = leaders.view().get();
        Optional<String> obstacle = obstacleIn(view);
        if (obstacle.isPresent()) {
            return CompletableFuture.failedFuture(new IllegalStateException(obstacle.get()));
        }
        Map<PartitionId, PartitionWeight> loads = new ConcurrentHashMap<>();
        return CompletableFuture.allOf(view.layout().lanes().stream()
                        .filter(lane -> lane.role() == LaneRecord.Role.DATA && !lane.founding() && !lane.retiring())
                        .map(lane -> moveCalls.loadsIn(lane.id()).thenAccept(loads::putAll))
                        .toArray(CompletableFuture<?>[]::new))
                .thenApplyAsync(
                        unused -> RebalancePlan.of(view.layout(), catalog.topics(), loads, true), leaders.blocking());
    }

    /** Returns false for an order that is not about partitions. */
    boolean tryOrder(String order, String argument, Consumer<ApiError> done) {
        if (!order.equals(ClusterChanges.REBALANCE) && !order.equals(ClusterChanges.REPLICAS)) {
            return false;
        }
        ClusterController controller = controllers.get();
        if (controller == null) {
            done.accept(new ApiError(Errors.REQUEST_TIMED_OUT, "The metadata's leader is still starting."));
        } else if (order.equals(ClusterChanges.REBALANCE)) {
            LeaderClient.whenAnswered(plan(), (moves, reason) -> {
                if (moves == null) {
                    done.accept(new ApiError(Errors.INVALID_REQUEST, reason));
                } else {
                    start(controller, moves, done);
                }
            });
        } else {
            changeFactor(controller, argument.split(" ", -1), done);
        }
        return true;
    }

    private void changeFactor(ClusterController controller, String[] topicAndFactor, Consumer<ApiError> done) {
        Topic topic = catalog.topic(topicAndFactor[0]);
        if (topic == null || topicAndFactor.length != 2 || !topicAndFactor[1].matches("-?\\d{1,9}")) {
            done.accept(new ApiError(Errors.INVALID_REQUEST, "give a topic that exists, and its number of replicas"));
        } else {
            controller.change(
                    List.of(MovePartitions.toFactor(topic.id(), Integer.parseInt(topicAndFactor[1]))),
                    false,
                    results -> done.accept(results.get(0).error()));
        }
    }

    private static void start(ClusterController controller, List<RebalancePlan.Move> moves, Consumer<ApiError> done) {
        Map<TopicId, List<RebalancePlan.Move>> byTopic = moves.stream()
                .collect(Collectors.groupingBy(move -> move.topic().id(), LinkedHashMap::new, Collectors.toList()));
        LOG.info("Moving {} partition(s) of {} topic(s) to even out the cluster", moves.size(), byTopic.size());
        controller.change(
                byTopic.values().stream()
                        .map(ofTopic -> MovePartitions.toLanes(
                                ofTopic.get(0).topic(),
                                ofTopic.stream()
                                        .collect(Collectors.toMap(
                                                RebalancePlan.Move::index,
                                                move -> move.to().lane()))))
                        .toList(),
                false,
                results -> done.accept(results.stream()
                        .map(TopicResult::error)
                        .filter(ApiError::isFailure)
                        .findFirst()
                        .orElse(ApiError.NONE)));
    }
}
