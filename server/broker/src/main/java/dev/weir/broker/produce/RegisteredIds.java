package dev.weir.broker.produce;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;

/** What Produce needs of the node's schema registry. Callable from any thread, and it never blocks. */
public interface RegisteredIds {
    /** For a node that has no registry, in which therefore nothing is registered. */
    RegisteredIds NONE = new RegisteredIds() {
        @Override
        public boolean hasRegistry() {
            return false;
        }

        @Override
        public boolean has(String subject, int id) {
            return false;
        }

        @Override
        public CompletableFuture<Boolean> catchUp() {
            return completedFuture(true);
        }
    };

    default boolean hasRegistry() {
        return true;
    }

    /** As far as this node has read. */
    boolean has(String subject, int id);

    /** Tells whether {@link #has} now knows all that was registered before this call. It never fails. */
    CompletableFuture<Boolean> catchUp();
}
