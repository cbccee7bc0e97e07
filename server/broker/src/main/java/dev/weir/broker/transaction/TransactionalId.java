package dev.weir.broker.transaction;

import dev.weir.broker.api.CoordinatorErrors;
import dev.weir.broker.transaction.state.TransactionMetadata;
import dev.weir.broker.transaction.state.TransactionRecords;
import dev.weir.broker.transaction.state.TransactionRules;
import dev.weir.broker.transaction.state.TransactionTransition;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.table.TableChange;
import dev.weir.log.transaction.ProducerIdentity;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * Takes one transactional id through its operations, one at a time. A request that Kafka would send away with
 * CONCURRENT_TRANSACTIONS waits its turn here, and gets that error only if a participant is refusing its marker.
 */
final class TransactionalId {
    private static final int MAX_WAITING = 4096;
    private static final long NO_SPARE_ID = -1;
    private static final long RETRY_MILLIS = 500;
    /** A busy producer's next write says that its markers are stored. Only an idle one needs a write just for that. */
    private static final long TIDY_MILLIS = 1000;

    private final String name;
    private final CoordinatorContext context;
    private final Consumer<TransactionalId> drop;
    private final MarkerDelivery markers;
    private final LazyAlarm alarm;
    private final Queue<TransactionOperation> waiting = new ArrayDeque<>(2);
    /** The results of the first operations, once nothing but markers holds their answers back. */
    private final Queue<TransactionTransition> unanswered = new ArrayDeque<>(2);

    private @Nullable TransactionMetadata stored;
    private long spareProducerId = NO_SPARE_ID;
    private ProducerIdentity excusedEarlyCommit = ProducerIdentity.NONE;
    private boolean busy;

    TransactionalId(String name, CoordinatorContext context, Consumer<TransactionalId> drop) {
        this.name = name;
        this.context = context;
        this.drop = drop;
        markers = new MarkerDelivery(name, context, this::processQueue);
        alarm = new LazyAlarm(context.loop(), this::onAlarm);
    }

    String name() {
        return name;
    }

    /** What is stored, less an ending whose markers have all arrived. Null if nothing is. */
    @Nullable
    TransactionMetadata state() {
        return stored != null && markers.state() == MarkerDelivery.State.DONE ? stored.withoutEnding() : stored;
    }

    /** Takes up a state that is stored, and sends any markers that it still owes. */
    void replay(@Nullable TransactionMetadata state) {
        stored = state;
        if (state == null) {
            markers.reset();
            return;
        }
        if (state.producer().id() == spareProducerId) {
            spareProducerId = NO_SPARE_ID;
        }
        if (state.ending() != null) {
            markers.start(state.ending());
        }
        setAlarm(0);
    }

    void cancelAlarm() {
        alarm.cancel();
    }

    void submit(TransactionOperation operation) {
        if (waiting.size() >= MAX_WAITING) {
            operation.done().accept(TransactionTransition.refuse(Errors.CONCURRENT_TRANSACTIONS));
        } else {
            waiting.add(operation);
            processQueue();
        }
    }

    private void processQueue() {
        while (!busy && !waiting.isEmpty() && !awaitsMarkers(waiting.element())) {
            TransactionOperation operation = waiting.element();
            boolean held = markers.state() == MarkerDelivery.State.FAILING;
            if (!unanswered.isEmpty()) {
                TransactionTransition step = unanswered.remove();
                completeOperation(
                        held && operation.kind().answersAfterMarkers
                                ? TransactionTransition.refuse(Errors.CONCURRENT_TRANSACTIONS)
                                : step);
            } else if (!context.lane().mayAnswer()) {
                completeOperation(TransactionTransition.refuse(Errors.NOT_COORDINATOR));
            } else if (held) {
                completeOperation(TransactionTransition.refuse(Errors.CONCURRENT_TRANSACTIONS));
            } else if (needsSpareId(operation)) {
                takeSpareId();
            } else {
                prepareTransition();
            }
        }
        if (waiting.isEmpty() && stored == null) {
            alarm.cancel();
            drop.accept(this);
        }
    }

    private boolean awaitsMarkers(TransactionOperation operation) {
        return markers.state() == MarkerDelivery.State.UNDER_WAY
                && (unanswered.isEmpty()
                        ? !operation.kind().startsBeforeMarkers
                        : operation.kind().answersAfterMarkers);
    }

    private boolean needsSpareId(TransactionOperation operation) {
        return spareProducerId == NO_SPARE_ID
                && (stored == null
                        ? operation.kind() == TransactionOperation.Kind.INITIALISE
                        : TransactionRules.isEpochExhausted(stored));
    }

    private void takeSpareId() {
        busy = true;
        context.producerIds()
                .accept(id -> context.loop().execute(() -> {
                    busy = false;
                    spareProducerId = id.orElse(NO_SPARE_ID);
                    if (id.isEmpty()) {
                        completeOperation(TransactionTransition.refuse(Errors.COORDINATOR_NOT_AVAILABLE));
                    }
                    processQueue();
                }));
    }

    /** Applies the first operation's rule. Enrolments that have queued up go together, and share one write. */
    private void prepareTransition() {
        TransactionMetadata next = state();
        List<TransactionTransition> steps = new ArrayList<>(1);
        for (TransactionOperation operation : waiting) {
            boolean enrols = operation.kind() == TransactionOperation.Kind.ENROL;
            if (enrols || steps.isEmpty()) {
                TransactionTransition step = operation
                        .rule()
                        .apply(new TransactionRules(next, context.loop().nowMillis(), spareProducerId));
                steps.add(step);
                next = step.writes() ? step.state() : next;
            }
            if (!enrols) {
                break;
            }
        }
        if (steps.stream().anyMatch(TransactionTransition::writes)) {
            store(next, steps);
        } else {
            unanswered.addAll(steps);
        }
    }

    private void store(@Nullable TransactionMetadata next, List<TransactionTransition> steps) {
        List<TableChange> changes = List.of(TransactionRecords.set(name, next));
        Consumer<ProposalOutcome> written = outcome -> {
            busy = false;
            if (outcome == ProposalOutcome.APPLIED) {
                replay(next);
                unanswered.addAll(steps);
            } else {
                steps.forEach(unused -> completeOperation(TransactionTransition.refuse(CoordinatorErrors.of(outcome))));
            }
            processQueue();
        };
        busy = true;
        // An open transaction holds readers back, so even a full disk must let it end.
        if (next == null || (stored != null && stored.isOpen() && !next.isOpen())) {
            context.lane().writeToFreeSpace(changes, written);
        } else {
            context.lane().write(changes, written);
        }
    }

    private void completeOperation(TransactionTransition step) {
        waiting.remove()
                .done()
                .accept(excusesEarlyCommit(step) ? TransactionTransition.refuse(Errors.CONCURRENT_TRANSACTIONS) : step);
    }

    /**
     * Now and then the Java client sends a commit ahead of the transaction's records, and dies of the refusal. Told once to
     * try again, it sends them first.
     */
    @SuppressWarnings("ReferenceEquality")
    private boolean excusesEarlyCommit(TransactionTransition step) {
        if (step != TransactionTransition.NOTHING_TO_COMMIT
                || stored == null
                || stored.producer().equals(excusedEarlyCommit)) {
            return false;
        }
        excusedEarlyCommit = stored.producer();
        return true;
    }

    /** The id may now expire sooner than its alarm is set for. */
    void settingsChanged() {
        setAlarm(1);
    }

    private void setAlarm(long minDelayMillis) {
        if (stored != null && context.lane().isOnline()) {
            long dueMillis = Math.min(
                    TransactionRules.expiryMillis(
                            stored, context.idExpirationMillis(), context.lane().time()),
                    endingCleanupMillis());
            alarm.scheduleNoLaterThan(Math.max(dueMillis, context.loop().nowMillis() + minDelayMillis));
        }
    }

    private long endingCleanupMillis() {
        return stored == null || stored.ending() == null ? LazyAlarm.NEVER : stored.updatedMillis() + TIDY_MILLIS;
    }

    private void onAlarm() {
        submit(new TransactionOperation(
                TransactionOperation.Kind.END,
                rules -> rules.expire(
                        context.idExpirationMillis(),
                        context.lane().time(),
                        rules.nowMillis() >= endingCleanupMillis()),
                step -> setAlarm(step.error() == Errors.NONE ? 1 : RETRY_MILLIS)));
    }
}
