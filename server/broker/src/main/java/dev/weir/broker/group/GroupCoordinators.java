package dev.weir.broker.group;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.LocalCoordinators;
import dev.weir.broker.catalog.Topology;
import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import dev.weir.log.table.StateTable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Every group coordinator on this node, and the handlers that lead to them. Safe to use from any thread. */
public final class GroupCoordinators implements ProgressSource {
    final GroupRouter router;

    private final Catalog catalog;
    private final GroupLimits limits;
    private final List<GroupKind> kinds;
    private final List<ApiHandler<?>> handlers = new ArrayList<>();

    /** A group that has only offsets is of the first kind. */
    public GroupCoordinators(
            List<GroupKind> kinds, List<LaneId> laneOfSlot, Catalog catalog, Topology topology, GroupLimits limits) {
        this.kinds = List.copyOf(kinds);
        this.catalog = catalog;
        this.limits = limits;
        router = new GroupRouter(new LocalCoordinators<>(laneOfSlot, topology));
        handlers.addAll(List.of(
                new FindCoordinatorHandler(router.coordinators()),
                new LeaveGroupHandler(router),
                new OffsetDeleteHandler(router, catalog),
                new OffsetCommitHandler(router, catalog),
                new OffsetFetchHandler(router, catalog),
                new ListGroupsHandler(router),
                new DeleteGroupsHandler(router)));
        kinds.forEach(kind -> handlers.addAll(kind.handlers(router, limits)));
    }

    /**
     * Begins to coordinate a lane's groups. Call it on the lane's loop, once the catalog has every topic that the lane
     * may know. Throws {@link UnreadableRecordException} if the table cannot be understood.
     */
    public void lead(LaneId lane, StateTable table) {
        GroupCoordinator coordinator = new GroupCoordinator(table, kinds, catalog, limits);
        coordinator.load();
        router.coordinators().put(lane, coordinator);
    }

    /** Call it on the lane's loop. */
    public void resign(LaneId lane) {
        GroupCoordinator coordinator = router.coordinators().remove(lane);
        if (coordinator != null) {
            coordinator.close();
        }
    }

    public List<ApiHandler<?>> handlers() {
        return handlers;
    }

    @Override
    public List<CompletableFuture<List<GroupProgress>>> progress(boolean withSubscriptions) {
        return router.coordinators().all().stream()
                .filter(GroupCoordinator::mayAnswer)
                .map(coordinator -> ProgressCopy.of(coordinator, withSubscriptions))
                .toList();
    }

    @Override
    public boolean allOnline() {
        return router.coordinators().allAvailable();
    }

    public GroupTransactions transactions() {
        return new GroupTransactions(router);
    }

    /** Drops the topic's offsets. Call it once the topic has left the catalog. */
    public void topicDeleted(TopicId topic) {
        for (GroupCoordinator coordinator : router.coordinators().all()) {
            coordinator.loop().execute(() -> coordinator.topicDeleted(topic));
        }
    }

    /** Has the timers that depend on the node's settings set again. */
    public void settingsChanged() {
        router.coordinators().all().forEach(coordinator -> coordinator.loop().execute(coordinator::settingsChanged));
    }
}
