package dev.weir.bloblang;

import dev.weir.bloblang.builtin.StandardLibrary;
import dev.weir.bloblang.value.MemoryBudget;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** A query from someone who may see the message, and nothing else of the process: no file, no variable, no shared counter. */
public final class ConfinedQuery {
    /** For compiling, and for each message. */
    public static final Duration TIME_LIMIT = Duration.ofSeconds(1);

    private final Mapping query;

    /** No {@code catch} in the query can catch it. */
    public static final class TooSlow extends RuntimeException {
        private static final long serialVersionUID = 1;

        private TooSlow() {
            super("the query takes too long");
        }
    }

    private ConfinedQuery(Mapping query) {
        this.query = query;
    }

    /** Throws {@link BloblangException} or {@link TooSlow}. */
    public static ConfinedQuery compile(String source) {
        Mapping query = limited(() -> Mapping.compile(source, null, StandardLibrary.BEYOND_THE_MESSAGE));
        return new ConfinedQuery(query);
    }

    /** The query must give a boolean. Throws {@link BloblangException} or {@link TooSlow}. */
    public boolean check(MessageView message) {
        return limited(() -> query.check(List.of(message), 0));
    }

    @SuppressWarnings("try")
    private static <T> T limited(Supplier<T> work) {
        long beganNanos = System.nanoTime();
        try (MemoryBudget budget = MemoryBudget.openWatched(() -> {
            if (System.nanoTime() - beganNanos > TIME_LIMIT.toNanos()) {
                throw new TooSlow();
            }
        })) {
            return work.get();
        }
    }
}
