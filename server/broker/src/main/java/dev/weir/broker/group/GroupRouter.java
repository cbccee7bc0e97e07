package dev.weir.broker.group;

import dev.weir.broker.api.WireStrings;
import dev.weir.broker.catalog.LocalCoordinators;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;

/**
 * Takes operations to the coordinator of a group id. An id that nobody has used yields a group that does not
 * {@linkplain Group#exists() exist}, and that is kept only if the operation puts something in it. Safe to use from any thread.
 */
public final class GroupRouter {
    private final LocalCoordinators<GroupCoordinator> coordinators;

    GroupRouter(LocalCoordinators<GroupCoordinator> coordinators) {
        this.coordinators = coordinators;
    }

    public void submit(String groupId, Consumer<Errors> refuse, GroupOperation operation) {
        GroupCoordinator coordinator = coordinators.of(groupId);
        if (!WireStrings.canEcho(groupId)) {
            refuse.accept(Errors.INVALID_GROUP_ID);
        } else if (coordinator == null) {
            refuse.accept(coordinators.absenceOf(groupId));
        } else {
            // Queued even on the same loop: a reply may release the next request in the middle of a state change.
            coordinator.loop().execute(() -> coordinator.submit(groupId, refuse, operation));
        }
    }

    /** For the requests that may bring a group into being. */
    public void submitCreating(String groupId, Consumer<Errors> refuse, GroupOperation operation) {
        GroupCoordinator coordinator = coordinators.of(groupId);
        submit(
                groupId,
                refuse,
                group -> group.exists() || coordinator == null || coordinator.hasRoom()
                        ? operation.run(group)
                        : GroupResult.respond(refuse, Errors.POLICY_VIOLATION));
    }

    /** For the requests that manage membership, which need a group with a name. */
    public void submitNamed(String groupId, Consumer<Errors> refuse, GroupOperation operation) {
        if (groupId.isEmpty()) {
            refuse.accept(Errors.INVALID_GROUP_ID);
        } else {
            submit(groupId, refuse, operation);
        }
    }

    LocalCoordinators<GroupCoordinator> coordinators() {
        return coordinators;
    }
}
