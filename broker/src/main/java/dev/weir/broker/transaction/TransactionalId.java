package dev.weir.broker.transaction;

import dev.weir.broker.api.CoordinatorErrors;
import dev.weir.broker.transaction.state.Rules;
import dev.weir.broker.transaction.state.Step;
import dev.weir.broker.transaction.state.Transactor;
import dev.weir.broker.transaction.state.TransactorRecords;
import dev.weir.log.Outcome;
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
    private final Queue<Operation> waiting = new ArrayDeque<>(2);
    /** The results of the first operations, once nothing but markers holds their answers back. */
    private final Queue<Step> unanswered = new ArrayDeque<>(2);

    private @Nullable Transactor stored;
    private long spareProducerId = NO_SPARE_ID;
    private ProducerIdentity excusedEarlyCommit = ProducerIdentity.NONE;
    private boolean busy;

    TransactionalId(String name, CoordinatorContext context, Consumer<TransactionalId> drop) {
        this.name = name;
        this.context = context;
        this.drop = drop;
        markers = new MarkerDelivery(name, context, this::advance);
        alarm = new LazyAlarm(context.loop(), this::ring);
    }

    String name() {
        return name;
    }

    /** What is stored, less an ending whose markers have all arrived. Null if nothing is. */
    @Nullable
    Transactor state() {
        return stored != null && markers.state() == MarkerDelivery.State.DONE ? stored.withoutEnding() : stored;
    }

    /** Takes up a state that is stored, and sends any markers that it still owes. */
    void adopt(@Nullable Transactor state) {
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

    void submit(Operation operation) {
        if (waiting.size() >= MAX_WAITING) {
            operation.done().accept(Step.refuse(Errors.CONCURRENT_TRANSACTIONS));
        } else {
            waiting.add(operation);
            advance();
        }
    }

    private void advance() {
        while (!busy && !waiting.isEmpty() && !awaitsMarkers(waiting.element())) {
            Operation operation = waiting.element();
            boolean held = markers.state() == MarkerDelivery.State.FAILING;
            if (!unanswered.isEmpty()) {
                Step step = unanswered.remove();
                answer(
                        held && operation.kind().answersAfterMarkers
                                ? Step.refuse(Errors.CONCURRENT_TRANSACTIONS)
                                : step);
            } else if (!context.lane().mayAnswer()) {
                answer(Step.refuse(Errors.NOT_COORDINATOR));
            } else if (held) {
                answer(Step.refuse(Errors.CONCURRENT_TRANSACTIONS));
            } else if (needsSpareId(operation)) {
                takeSpareId();
            } else {
                decide();
            }
        }
        if (waiting.isEmpty() && stored == null) {
            alarm.cancel();
            drop.accept(this);
        }
    }

    private boolean awaitsMarkers(Operation operation) {
        return markers.state() == MarkerDelivery.State.UNDER_WAY
                && (unanswered.isEmpty()
                        ? !operation.kind().startsBeforeMarkers
                        : operation.kind().answersAfterMarkers);
    }

    private boolean needsSpareId(Operation operation) {
        return spareProducerId == NO_SPARE_ID
                && (stored == null ? operation.kind() == Operation.Kind.INITIALISE : Rules.nearsLastEpoch(stored));
    }

    private void takeSpareId() {
        busy = true;
        context.producerIds()
                .accept(id -> context.loop().execute(() -> {
                    busy = false;
                    spareProducerId = id.orElse(NO_SPARE_ID);
                    if (id.isEmpty()) {
                        answer(Step.refuse(Errors.COORDINATOR_NOT_AVAILABLE));
                    }
                    advance();
                }));
    }

    /** Applies the first operation's rule. Enrolments that have queued up go together, and share one write. */
    private void decide() {
        Transactor next = state();
        List<Step> steps = new ArrayList<>(1);
        for (Operation operation : waiting) {
            boolean enrols = operation.kind() == Operation.Kind.ENROL;
            if (enrols || steps.isEmpty()) {
                Step step =
                        operation.rule().apply(new Rules(next, context.loop().nowMillis(), spareProducerId));
                steps.add(step);
                next = step.writes() ? step.state() : next;
            }
            if (!enrols) {
                break;
            }
        }
        if (steps.stream().anyMatch(Step::writes)) {
            store(next, steps);
        } else {
            unanswered.addAll(steps);
        }
    }

    private void store(@Nullable Transactor next, List<Step> steps) {
        List<TableChange> changes = List.of(TransactorRecords.set(name, next));
        Consumer<Outcome> written = outcome -> {
            busy = false;
            if (outcome == Outcome.APPLIED) {
                adopt(next);
                unanswered.addAll(steps);
            } else {
                steps.forEach(unused -> answer(Step.refuse(CoordinatorErrors.of(outcome))));
            }
            advance();
        };
        busy = true;
        // An open transaction holds readers back, so even a full disk must let it end.
        if (next == null || (stored != null && stored.isOpen() && !next.isOpen())) {
            context.lane().writeToFreeSpace(changes, written);
        } else {
            context.lane().write(changes, written);
        }
    }

    private void answer(Step step) {
        waiting.remove().done().accept(excusesEarlyCommit(step) ? Step.refuse(Errors.CONCURRENT_TRANSACTIONS) : step);
    }

    /**
     * Now and then the Java client sends a commit ahead of the transaction's records, and dies of the refusal. Told once to
     * try again, it sends them first.
     */
    @SuppressWarnings("ReferenceEquality")
    private boolean excusesEarlyCommit(Step step) {
        if (step != Step.NOTHING_TO_COMMIT
                || stored == null
                || stored.producer().equals(excusedEarlyCommit)) {
            return false;
        }
        excusedEarlyCommit = stored.producer();
        return true;
    }

    private void setAlarm(long minDelayMillis) {
        if (stored != null && context.lane().isOnline()) {
            long dueMillis = Math.min(
                    Rules.lapseMillis(
                            stored, context.idExpirationMillis(), context.lane().time()),
                    tidyMillis());
            alarm.ringBy(Math.max(dueMillis, context.loop().nowMillis() + minDelayMillis));
        }
    }

    private long tidyMillis() {
        return stored == null || stored.ending() == null ? LazyAlarm.NEVER : stored.updatedMillis() + TIDY_MILLIS;
    }

    private void ring() {
        submit(new Operation(
                Operation.Kind.END,
                rules -> rules.lapse(
                        context.idExpirationMillis(), context.lane().time(), rules.nowMillis() >= tidyMillis()),
                step -> setAlarm(step.error() == Errors.NONE ? 1 : RETRY_MILLIS)));
    }
}
