package dev.weir.broker.transaction;

import dev.weir.broker.api.WireStrings;
import dev.weir.broker.catalog.LocalCoordinators;
import dev.weir.broker.transaction.link.EnrolmentRequest;
import dev.weir.broker.transaction.link.EnrolmentResult;
import dev.weir.broker.transaction.link.TransactionAborter;
import dev.weir.broker.transaction.link.TransactionEnroller;
import dev.weir.broker.transaction.state.TransactionTransition;
import dev.weir.log.LaneId;
import dev.weir.log.transaction.TransactionNumber;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;

/** Finds the coordinator of a transactional id. Safe to use from any thread. */
record TransactionRouter(LocalCoordinators<TransactionCoordinator> coordinators)
        implements TransactionEnroller, TransactionAborter {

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

    void submit(String transactionalId, TransactionOperation operation) {
        withCoordinator(
                transactionalId,
                error -> operation.done().accept(TransactionTransition.refuse(error)),
                coordinator -> coordinator.submit(transactionalId, operation));
    }

    @Override
    public void enrol(EnrolmentRequest enrolment, Consumer<EnrolmentResult> done) {
        Consumer<TransactionTransition> answer = step -> done.accept(
                step.state() == null
                        ? EnrolmentResult.refused(step.error())
                        : new EnrolmentResult(
                                Errors.NONE, step.state().number(), step.state().participants()));
        submit(
                enrolment.transactionalId(),
                new TransactionOperation(TransactionOperation.Kind.ENROL, rules -> rules.enrol(enrolment), answer));
    }

    @Override
    public void abort(LaneId lane, long producerId, TransactionNumber number, Consumer<Errors> done) {
        TransactionCoordinator coordinator = coordinators.in(lane);
        if (coordinator == null) {
            done.accept(Errors.COORDINATOR_NOT_AVAILABLE);
            return;
        }
        coordinator.loop().execute(() -> {
            if (coordinator.mayAnswer()) {
                coordinator.abort(producerId, number, done);
            } else {
                done.accept(Errors.COORDINATOR_NOT_AVAILABLE);
            }
        });
    }

    boolean allAvailable() {
        return coordinators.allAvailable();
    }
}
