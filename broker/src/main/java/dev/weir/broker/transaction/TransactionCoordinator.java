package dev.weir.broker.transaction;

import static dev.weir.log.Invariants.invariant;

import dev.weir.broker.transaction.state.Step;
import dev.weir.broker.transaction.state.Transactor;
import dev.weir.broker.transaction.state.TransactorRecords;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.Growth;
import dev.weir.log.memory.StateKind;
import dev.weir.nodesettings.LimitSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The transactional ids of one coordinator lane. Call it on its loop. */
final class TransactionCoordinator {
    private static final Logger LOG = LoggerFactory.getLogger(TransactionCoordinator.class);

    private final CoordinatorContext context;
    private final int maxIds;
    private final Map<String, TransactionalId> ids = new HashMap<>();

    private boolean wasFull;

    TransactionCoordinator(CoordinatorContext context, int maxIds) {
        this.maxIds = maxIds;
        this.context = context;
    }

    /** Callable from any thread. */
    Loop loop() {
        return context.loop();
    }

    void load() {
        // Adopting a state sends markers, so it waits until the whole table has proved readable.
        Map<String, Transactor> stored = new TreeMap<>();
        context.lane().forEach((key, value) -> TransactorRecords.read(key, value, stored::put));
        stored.forEach((name, state) -> id(name).adopt(state));
    }

    boolean mayAnswer() {
        return context.lane().mayAnswer();
    }

    void resign() {
        ids.values().forEach(TransactionalId::cancelAlarm);
    }

    void submit(String transactionalId, Operation operation) {
        invariant(loop().isCurrent(), "a transactional id was used outside its loop");
        if (operation.kind() == Operation.Kind.INITIALISE && !ids.containsKey(transactionalId) && !hasRoom()) {
            operation.done().accept(Step.refuse(Errors.POLICY_VIOLATION));
        } else if (operation.kind() == Operation.Kind.ENROL
                && !context.lane().budget().admits(StateKind.PRODUCERS, 1, Growth.ONGOING)) {
            // A marker makes each partition remember the producer, and cannot be refused.
            operation.done().accept(Step.refuse(Errors.POLICY_VIOLATION));
        } else {
            id(transactionalId).submit(operation);
        }
    }

    private boolean hasRoom() {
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
    Transactor stateOf(String transactionalId) {
        TransactionalId id = ids.get(transactionalId);
        return id == null ? null : id.state();
    }

    void forEach(BiConsumer<String, Transactor> visitor) {
        ids.forEach((name, id) -> {
            Transactor state = id.state();
            if (state != null) {
                visitor.accept(name, state);
            }
        });
    }

    private TransactionalId id(String name) {
        return ids.computeIfAbsent(
                name, unused -> new TransactionalId(name, context, dropped -> ids.remove(dropped.name(), dropped)));
    }
}
