package dev.weir.broker.transaction;

import static dev.weir.log.Invariants.invariant;

import dev.weir.broker.transaction.state.Transactor;
import dev.weir.broker.transaction.state.TransactorRecords;
import dev.weir.log.loop.Loop;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The transactional ids of one coordinator lane. Call it on its loop. */
final class TransactionCoordinator {
    private final CoordinatorContext context;
    private final Map<String, TransactionalId> ids = new HashMap<>();

    TransactionCoordinator(CoordinatorContext context) {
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

    void submit(String transactionalId, Operation operation) {
        invariant(loop().isCurrent(), "a transactional id was used outside its loop");
        id(transactionalId).submit(operation);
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
