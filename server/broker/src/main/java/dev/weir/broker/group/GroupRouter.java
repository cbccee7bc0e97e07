package dev.weir.broker.group;

import dev.weir.broker.api.WireStrings;
import dev.weir.broker.catalog.LocalCoordinators;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;

/** Finds the coordinator of a group id. Safe to use from any thread. */
record GroupRouter(LocalCoordinators<GroupCoordinator> coordinators) {
    /**
     * Runs the action on the group's loop. An id that nobody has used yields a group that does not
     * {@linkplain Group#exists() exist}, and that is kept only if the action puts something in it.
     */
    void withGroup(String groupId, Consumer<Errors> refuse, Consumer<Group> action) {
        GroupCoordinator coordinator = coordinators.of(groupId);
        if (!WireStrings.canEcho(groupId)) {
            refuse.accept(Errors.INVALID_GROUP_ID);
        } else if (coordinator == null) {
            refuse.accept(coordinators.absenceOf(groupId));
        } else {
            // Queued even on the same loop: a reply may release the next request in the middle of a state change.
            coordinator.loop().execute(() -> coordinator.withGroup(groupId, refuse, action));
        }
    }

    /** For the requests that may bring a group into being. */
    void withGroupToFill(String groupId, Consumer<Errors> refuse, Consumer<Group> action) {
        GroupCoordinator coordinator = coordinators.of(groupId);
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

    List<GroupCoordinator> available() {
        return coordinators.all();
    }

    boolean allAvailable() {
        return coordinators.allAvailable();
    }
}
