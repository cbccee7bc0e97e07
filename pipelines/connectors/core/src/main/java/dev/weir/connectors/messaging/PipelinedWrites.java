package dev.weir.connectors.messaging;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** For outputs that send a whole batch before they wait for the server's answers, so that it takes one round trip. */
public final class PipelinedWrites {
    private static final BatchPolicy WHATEVER_IS_WAITING = BatchPolicy.withoutWaiting(1024, 1 << 20);

    /** Batches that wait for nothing would only get smaller with more. */
    private static final int MOST_IN_FLIGHT_WITHOUT_WAITING = 4;

    /** Something that is done for one message of a batch. */
    public interface Step<T> {
        T apply(int index) throws Exception;
    }

    /** Waits until the server has a message, and throws if it refused it. */
    public interface Confirmation<T extends @Nullable Object> {
        void await(T sent) throws Exception;
    }

    /** What was done for the messages at the start of a batch, and why it was not done for the next. */
    public record Prefix<T extends @Nullable Object>(List<T> results, Optional<Exception> stop) {
        /** Waits for each, the last first, and throws unless the whole batch is written. */
        public void confirm(Confirmation<T> confirmation) throws PartialWriteException, InterruptedException {
            Map<Integer, Exception> failures = new TreeMap<>();
            // Answers come in order, so from the end this thread is woken once and not for each.
            for (int index = results.size() - 1; index >= 0; index--) {
                try {
                    confirmation.await(results.get(index));
                } catch (InterruptedException e) {
                    throw e;
                } catch (Exception e) {
                    failures.put(index, e);
                }
            }
            stop.ifPresent(failure -> failures.put(results.size(), failure));
            if (!failures.isEmpty()) {
                throw new PartialWriteException(failures, results.size() + 1);
            }
        }
    }

    private PipelinedWrites() {}

    public static OutputPolicy policy(OutputPolicy.Order order, int maxInFlight, BatchPolicy batching) {
        return OutputPolicy.of(order)
                .withMaxInFlight(
                        batching.isNone() ? Math.min(maxInFlight, MOST_IN_FLIGHT_WITHOUT_WAITING) : maxInFlight)
                .withBatching(batching.isNone() ? WHATEVER_IS_WAITING : batching);
    }

    /** Takes the step for each index, and stops at the first failure, so that no message passes an earlier one. */
    public static <T> Prefix<T> untilFailure(int count, Step<T> step) throws InterruptedException {
        List<T> results = new ArrayList<>(count);
        try {
            while (results.size() < count) {
                results.add(step.apply(results.size()));
            }
            return new Prefix<>(results, Optional.empty());
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception e) {
            return new Prefix<>(results, Optional.of(e));
        }
    }

    /** The failure that has the engine connect the output again. */
    public static ConnectException lost(Object server, Throwable cause) {
        ConnectException lost = new ConnectException("the connection to " + server + " failed");
        lost.initCause(cause);
        return lost;
    }
}
