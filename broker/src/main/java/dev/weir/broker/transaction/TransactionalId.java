package dev.weir.broker.transaction;

import dev.weir.broker.api.CoordinatorErrors;
import dev.weir.broker.transaction.state.Rules;
import dev.weir.broker.transaction.state.Step;
import dev.weir.broker.transaction.state.Transactor;
import dev.weir.broker.transaction.state.TransactorRecords;
import dev.weir.log.Outcome;
import dev.weir.log.loop.Loop;
import dev.weir.log.table.TableChange;
import java.util.ArrayDeque;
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
    private static final long NO_ALARM = Long.MAX_VALUE;
    private static final long RETRY_MILLIS = 500;
    /** A busy producer's next write says that its markers are stored. Only an idle one needs a write just for that. */
    private static final long TIDY_MILLIS = 1000;

    private final String name;
    private final CoordinatorContext context;
    private final Consumer<TransactionalId> drop;
    private final MarkerDelivery markers;
    private final Queue<Operation> waiting = new ArrayDeque<>(2);
    private @Nullable Transactor stored;
    /** The result for the first operation, once only markers hold its answer back. */
    private @Nullable Step unanswered;

    private long spareProducerId = NO_SPARE_ID;
    private boolean busy;
    private Loop.@Nullable Alarm alarm;
    private long alarmMillis = NO_ALARM;

    TransactionalId(String name, CoordinatorContext context, Consumer<TransactionalId> drop) {
        this.name = name;
        this.context = context;
        this.drop = drop;
        markers = new MarkerDelivery(context, this::advance);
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
            if (unanswered != null) {
                answer(held ? Step.refuse(Errors.CONCURRENT_TRANSACTIONS) : unanswered);
            } else if (!context.lane().isOnline()) {
                answer(Step.refuse(Errors.NOT_COORDINATOR));
            } else if (held) {
                answer(Step.refuse(Errors.CONCURRENT_TRANSACTIONS));
            } else if (needsSpareId(operation)) {
                takeSpareId();
            } else {
                carryOut(
                        operation.rule().apply(new Rules(state(), context.loop().nowMillis(), spareProducerId)));
            }
        }
        if (waiting.isEmpty() && stored == null) {
            cancelAlarm();
            drop.accept(this);
        }
    }

    private boolean awaitsMarkers(Operation operation) {
        return markers.state() == MarkerDelivery.State.UNDER_WAY
                && (unanswered != null || !operation.kind().startsBeforeMarkers);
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

    private void carryOut(Step step) {
        if (!step.writes()) {
            conclude(step);
            return;
        }
        Transactor next = step.state();
        List<TableChange> changes = List.of(TransactorRecords.set(name, next));
        Consumer<Outcome> written = outcome -> {
            busy = false;
            if (outcome == Outcome.APPLIED) {
                adopt(next);
            }
            conclude(outcome == Outcome.APPLIED ? step : Step.refuse(CoordinatorErrors.of(outcome)));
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

    private void conclude(Step step) {
        if (step.error() == Errors.NONE && waiting.element().kind().answersAfterMarkers) {
            unanswered = step;
        } else {
            answer(step);
        }
    }

    private void answer(Step step) {
        unanswered = null;
        waiting.remove().done().accept(step);
    }

    /** An alarm that is too early is left, and finds nothing to do. That spares a busy producer two for each commit. */
    private void setAlarm(long minDelayMillis) {
        if (stored == null || !context.lane().isOnline()) {
            return;
        }
        long nowMillis = context.loop().nowMillis();
        long dueMillis = Math.min(Rules.lapseMillis(stored, context.idExpirationMillis()), tidyMillis());
        if (dueMillis < alarmMillis) {
            cancelAlarm();
            alarmMillis = dueMillis;
            alarm = context.loop().schedule(Math.max(minDelayMillis, dueMillis - nowMillis), this::ring);
        }
    }

    private long tidyMillis() {
        return stored == null || stored.ending() == null ? NO_ALARM : stored.updatedMillis() + TIDY_MILLIS;
    }

    private void ring() {
        cancelAlarm();
        submit(new Operation(
                Operation.Kind.END,
                rules -> rules.lapse(context.idExpirationMillis(), rules.nowMillis() >= tidyMillis()),
                step -> setAlarm(step.error() == Errors.NONE ? 1 : RETRY_MILLIS)));
    }

    private void cancelAlarm() {
        if (alarm != null) {
            alarm.cancel();
        }
        alarm = null;
        alarmMillis = NO_ALARM;
    }
}
