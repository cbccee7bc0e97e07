package dev.weir.broker.group;

import static dev.weir.log.Invariants.invariant;

import dev.weir.broker.api.WireStrings;
import dev.weir.broker.catalog.Slots;
import dev.weir.log.LaneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Finds the coordinator of a group id. Safe to use from any thread. */
final class GroupRouter {
    private final Map<LaneId, Coordinator> coordinators;
    private final List<LaneId> laneOfSlot;

    GroupRouter(Map<LaneId, Coordinator> coordinators, List<LaneId> laneOfSlot) {
        invariant(laneOfSlot.size() == Slots.COUNT, "the slot map does not cover every slot");
        this.coordinators = Map.copyOf(coordinators);
        this.laneOfSlot = List.copyOf(laneOfSlot);
    }

    /**
     * Runs the action on the group's loop. An id that nobody has used yields a group that does not
     * {@linkplain Group#exists() exist}, and that is kept only if the action puts something in it.
     */
    void withGroup(String groupId, Consumer<Errors> refuse, Consumer<Group> action) {
        Coordinator coordinator = coordinatorOf(groupId);
        if (!WireStrings.canEcho(groupId)) {
            refuse.accept(Errors.INVALID_GROUP_ID);
        } else if (coordinator == null) {
            refuse.accept(Errors.COORDINATOR_NOT_AVAILABLE);
        } else {
            // Queued even on the same loop: a reply may release the next request in the middle of a state change.
            coordinator.loop().execute(() -> coordinator.withGroup(groupId, action));
        }
    }

    /** For the requests that may bring a group into being. */
    void withGroupToFill(String groupId, Consumer<Errors> refuse, Consumer<Group> action) {
        Coordinator coordinator = coordinatorOf(groupId);
        withGroup(groupId, refuse, group -> {
            if (group.exists() || coordinator == null || coordinator.hasRoom()) {
                action.accept(group);
            } else {
                refuse.accept(Errors.POLICY_VIOLATION);
            }
        });
    }

    /** For the requests that manage membership, which need a group with a name. */
    void withNamedGroup(String groupId, Consumer<Errors> refuse, Consumer<Group> action) {
        if (groupId.isEmpty()) {
            refuse.accept(Errors.INVALID_GROUP_ID);
        } else {
            withGroup(groupId, refuse, action);
        }
    }

    boolean isAvailable(String groupId) {
        return coordinatorOf(groupId) != null;
    }

    List<Coordinator> available() {
        return laneOfSlot.stream()
                .distinct()
                .map(this::coordinatorOn)
                .filter(Objects::nonNull)
                .toList();
    }

    boolean allAvailable() {
        return laneOfSlot.stream().allMatch(lane -> coordinatorOn(lane) != null);
    }

    private @Nullable Coordinator coordinatorOf(String groupId) {
        return coordinatorOn(laneOfSlot.get(Slots.of(groupId)));
    }

    private @Nullable Coordinator coordinatorOn(LaneId lane) {
        Coordinator coordinator = coordinators.get(lane);
        return coordinator != null && coordinator.isLoaded() ? coordinator : null;
    }
}
