package dev.weir.broker.group;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import dev.weir.log.table.StateTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Every group coordinator on this node, and the handlers that lead to them. Safe to use from any thread. */
public final class Groups {
    private final GroupRouter router;
    private final CompletableFuture<Void> loaded;
    private final List<ApiHandler<?>> handlers;

    /** Starts loading each table on its own loop. A slot whose lane is not given is reported as unavailable. */
    public Groups(
            Map<LaneId, StateTable> onlineCoordinatorLanes,
            List<LaneId> laneOfSlot,
            Catalog catalog,
            NodeIdentity node,
            GroupLimits limits) {
        Map<LaneId, Coordinator> coordinators = new HashMap<>();
        onlineCoordinatorLanes.forEach(
                (lane, table) -> coordinators.put(lane, new Coordinator(table, catalog, limits)));
        router = new GroupRouter(coordinators, laneOfSlot);
        loaded = CompletableFuture.allOf(coordinators.values().stream()
                .map(coordinator -> CompletableFuture.runAsync(coordinator::load, coordinator.loop()))
                .toArray(CompletableFuture<?>[]::new));
        handlers = List.of(
                new FindCoordinatorHandler(router, node),
                new JoinGroupHandler(router, limits),
                new SyncGroupHandler(router),
                new HeartbeatHandler(router),
                new LeaveGroupHandler(router),
                new ConsumerGroupHeartbeatHandler(router),
                new ConsumerGroupDescribeHandler(router),
                new OffsetDeleteHandler(router, catalog),
                new OffsetCommitHandler(router, catalog),
                new OffsetFetchHandler(router, catalog),
                new DescribeGroupsHandler(router),
                new ListGroupsHandler(router),
                new DeleteGroupsHandler(router));
    }

    /** Fails with an {@link UnreadableRecordException} as its cause if a table cannot be understood. */
    public CompletableFuture<Void> loaded() {
        return loaded;
    }

    public List<ApiHandler<?>> handlers() {
        return handlers;
    }

    /** One answer for each coordinator that is online, completed on its loop. */
    public List<CompletableFuture<List<GroupProgress>>> progress(boolean withSubscriptions) {
        return router.available().stream()
                .map(coordinator -> CompletableFuture.supplyAsync(
                        () -> coordinator
                                .existingGroups()
                                .map(group -> GroupProgress.of(group, withSubscriptions))
                                .toList(),
                        coordinator.loop()))
                .toList();
    }

    public boolean allOnline() {
        return router.allAvailable();
    }

    public GroupTransactions transactions() {
        return new GroupTransactions(router);
    }

    /** Drops the topic's offsets. Call it once the topic has left the catalog. */
    public void topicDeleted(TopicId topic) {
        for (Coordinator coordinator : router.available()) {
            coordinator.loop().execute(() -> coordinator.topicDeleted(topic));
        }
    }
}
