package dev.weir.broker.transaction;

import dev.weir.broker.api.WireStrings;
import dev.weir.broker.catalog.Coordinators;
import dev.weir.broker.transaction.link.Enrolled;
import dev.weir.broker.transaction.link.Enroller;
import dev.weir.broker.transaction.link.Enrolment;
import dev.weir.broker.transaction.state.Step;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;

/** Finds the coordinator of a transactional id. Safe to use from any thread. */
record TransactionRouter(Coordinators<TransactionCoordinator> coordinators) implements Enroller {

    /** Runs the action on the coordinator's loop. */
    void withCoordinator(String transactionalId, Consumer<Errors> refuse, Consumer<TransactionCoordinator> action) {
        TransactionCoordinator coordinator = coordinators.of(transactionalId);
        if (transactionalId.isEmpty() || !WireStrings.canEcho(transactionalId)) {
            refuse.accept(Errors.INVALID_REQUEST);
        } else if (coordinator == null) {
            refuse.accept(coordinators.absenceOf(transactionalId));
        } else {
            // Queued even on the same loop: a reply may release the next request in the middle of a state change.
            coordinator.loop().execute(() -> {
                if (coordinator.mayAnswer()) {
                    action.accept(coordinator);
                } else {
                    refuse.accept(Errors.NOT_COORDINATOR);
                }
            });
        }
    }

    void submit(String transactionalId, Operation operation) {
        withCoordinator(
                transactionalId,
                error -> operation.done().accept(Step.refuse(error)),
                coordinator -> coordinator.submit(transactionalId, operation));
    }

    @Override
    public void enrol(Enrolment enrolment, Consumer<Enrolled> done) {
        Consumer<Step> answer = step -> done.accept(
                step.state() == null
                        ? Enrolled.refused(step.error())
                        : new Enrolled(
                                Errors.NONE, step.state().number(), step.state().participants()));
        submit(
                enrolment.transactionalId(),
                new Operation(Operation.Kind.ENROL, rules -> rules.enrol(enrolment), answer));
    }

    boolean allAvailable() {
        return coordinators.allAvailable();
    }
}
