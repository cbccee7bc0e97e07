package dev.weir.broker.transaction;

import static dev.weir.log.Invariants.invariant;

import dev.weir.broker.transaction.state.TransactionMetadata;
import dev.weir.broker.transaction.state.TransactionRecords;
import dev.weir.broker.transaction.state.TransactionTransition;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.GrowthPriority;
import dev.weir.log.memory.StateKind;
import dev.weir.log.transaction.TransactionNumber;
import dev.weir.nodesettings.LimitSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The transactional ids of one coordinator lane. Call it on its loop. */
final class TransactionCoordinator {
    private static final Logger LOG = LoggerFactory.getLogger(TransactionCoordinator.class);

    private final CoordinatorContext context;

    private final Map<String, TransactionalId> ids = new HashMap<>();

    private boolean wasFull;

    TransactionCoordinator(CoordinatorContext context) {
        this.context = context;
    }

    /** Callable from any thread. */
    Loop loop() {
        return context.loop();
    }

    void load() {
        // Adopting a state sends markers, so it waits until the whole table has proved readable.
        Map<String, TransactionMetadata> stored = new TreeMap<>();
        context.lane().forEach((key, value) -> TransactionRecords.read(key, value, stored::put));
        stored.forEach((name, state) -> getOrCreate(name).replay(state));
    }

    boolean mayAnswer() {
        return context.lane().mayAnswer();
    }

    void settingsChanged() {
        ids.values().forEach(TransactionalId::settingsChanged);
    }

    void resign() {
        ids.values().forEach(TransactionalId::cancelAlarm);
    }

    void submit(String transactionalId, TransactionOperation operation) {
        invariant(loop().isCurrent(), "a transactional id was used outside its loop");
        if (operation.kind() == TransactionOperation.Kind.INITIALISE
                && !ids.containsKey(transactionalId)
                && !hasRoom()) {
            operation.done().accept(TransactionTransition.refuse(Errors.POLICY_VIOLATION));
        } else if (operation.kind() == TransactionOperation.Kind.ENROL
                && !context.lane().budget().admits(StateKind.PRODUCERS, 1, GrowthPriority.ONGOING)) {
            // A marker makes each partition remember the producer, and cannot be refused.
            operation.done().accept(TransactionTransition.refuse(Errors.POLICY_VIOLATION));
        } else {
            getOrCreate(transactionalId).submit(operation);
        }
    }

    private boolean hasRoom() {
        int maxIds = context.nodeSettings().get().get(LimitSettings.TRANSACTIONAL_IDS_MAX);
        boolean fits = ids.size() < maxIds;
        if (!fits && !wasFull) {
            LOG.warn(
                    "New transactional ids are refused: {} ({}) is reached",
                    LimitSettings.TRANSACTIONAL_IDS_MAX,
                    maxIds);
        }
        wasFull = !fits;
        return fits;
    }

    @Nullable
    TransactionMetadata stateOf(String transactionalId) {
        TransactionalId id = ids.get(transactionalId);
        return id == null ? null : id.state();
    }

    void forEach(BiConsumer<String, TransactionMetadata> visitor) {
        ids.forEach((name, id) -> {
            TransactionMetadata state = id.state();
            if (state != null) {
                visitor.accept(name, state);
            }
        });
    }

    /** A transaction that is ending is waited for, since its markers must win. */
    void abort(long producerId, TransactionNumber number, Consumer<Errors> done) {
        for (TransactionalId id : ids.values()) {
            TransactionMetadata state = id.state();
            if (state != null
                    && (state.producer().id() == producerId
                            || (state.ending() != null
                                    && state.ending().producer().id() == producerId))) {
                id.submit(new TransactionOperation(
                        TransactionOperation.Kind.FORCED_ABORT,
                        rules -> rules.abort(producerId, number),
                        step -> done.accept(step.error())));
                return;
            }
        }
        done.accept(Errors.INVALID_PRODUCER_ID_MAPPING);
    }

    private TransactionalId getOrCreate(String name) {
        return ids.computeIfAbsent(
                name, unused -> new TransactionalId(name, context, dropped -> ids.remove(dropped.name(), dropped)));
    }
}
