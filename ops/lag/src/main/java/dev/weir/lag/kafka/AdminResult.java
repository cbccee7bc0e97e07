package dev.weir.lag.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.lag.LagUnavailableException;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** The end of an admin call, which the client itself bounds in time: a value or else a failure. */
record AdminResult<T>(@Nullable T value, @Nullable Throwable failure) {
    static <T> AdminResult<T> of(KafkaFuture<T> call) {
        try {
            return new AdminResult<>(call.get(), null);
        } catch (ExecutionException e) {
            return new AdminResult<>(null, e.getCause());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** For a call without which there can be no report. */
    T orThrow(String subject) {
        if (value == null) {
            throw new LagUnavailableException(subject + ": " + reason(), requireNonNull(failure));
        }
        return value;
    }

    boolean timedOut() {
        return failure instanceof TimeoutException;
    }

    String reason() {
        return reasonOf(requireNonNull(failure));
    }

    static String reasonOf(Throwable failure) {
        if (failure instanceof AuthorizationException) {
            return "access is denied";
        }
        if (failure instanceof TimeoutException) {
            return "no answer in time";
        }
        if (failure instanceof UnknownTopicOrPartitionException || failure instanceof InvalidTopicException) {
            return "it does not exist";
        }
        return requireNonNullElse(failure.getMessage(), failure.toString());
    }
}
