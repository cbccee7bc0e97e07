package dev.weir.pipeline.engine;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.FailedMessageException;
import dev.weir.pipeline.flow.ThrottledLog;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records of one partition that a failed message keeps from being acknowledged. They are held and tried again until
 * the partition ends. Then they are given up, and with them the later records of their keys.
 */
final class FailedRecords {
    private static final String DEAD_LETTER_ADVICE = """
        To dead-letter such messages, wrap the output:
        output:
          fallback:
            - reject_errored:
                YOUR_OUTPUT: ...
            - file: {path: dead-letters.jsonl}""";

    private final SourcePartition<?> partition;
    private final ComponentScope scope;
    private final ThrottledLog failureLog;
    private final LongAdder count;
    private final Set<InFlightRecords<?>> held = new LinkedHashSet<>();

    /** For each key, the number of the first record that was given up. */
    private final Map<Object, Long> givenUpFrom = new HashMap<>();

    private boolean givesUp;

    FailedRecords(SourcePartition<?> partition, InputSpec source, ThrottledLog failureLog) {
        this.partition = partition;
        this.scope = source.scope();
        this.failureLog = failureLog;
        this.count = scope.meters().counter("input_withheld");
        this.givesUp = !source.holdsFailures();
    }

    /** A null cause says that the message has now been processed. */
    void hold(InFlightRecords<?> inFlight, @Nullable FailedMessageException cause) {
        if (cause == null) {
            inFlight.failure = null;
            held.remove(inFlight);
            return;
        }
        report(inFlight, cause);
        if (givesUp) {
            giveUp(inFlight);
        } else {
            held.add(inFlight);
        }
    }

    /** Leaves the records unacknowledged, and lets their other messages go on. */
    void skip(InFlightRecords<?> inFlight, FailedMessageException cause) {
        report(inFlight, cause);
        inFlight.forfeited = true;
    }

    void giveUpAll() {
        givesUp = true;
        List.copyOf(held).forEach(this::giveUp);
        held.clear();
    }

    void settled(InFlightRecords<?> inFlight) {
        if (inFlight.failure != null) {
            held.remove(inFlight);
        }
    }

    /** A batch that goes with one of its keys takes the later records of its other keys along. */
    void forfeited(InFlightRecords<?> inFlight) {
        if (holdsBack(inFlight)) {
            giveUp(inFlight);
        }
    }

    boolean holdsAny() {
        return !held.isEmpty();
    }

    /** Whether the records come after some of their key that were given up. */
    boolean holdsBack(InFlightRecords<?> inFlight) {
        if (givenUpFrom.isEmpty()) {
            return false;
        }
        return isGivenUp(inFlight.key, inFlight)
                || (inFlight.computedKeys != null
                        && inFlight.computedKeys.stream().anyMatch(key -> isGivenUp(key, inFlight)));
    }

    /** Whether nothing later can be written, because the whole partition is in order. */
    boolean holdsBackAll() {
        return givenUpFrom.containsKey(partition);
    }

    Optional<String> waitingFor() {
        return held.stream()
                .findFirst()
                .map(inFlight -> "%s%s to pass the processors: %s"
                        .formatted(
                                partition.nameOf(inFlight),
                                held.size() == 1 ? "" : " and " + (held.size() - 1) + " more",
                                scope.describe(requireNonNull(inFlight.failure))));
    }

    private boolean isGivenUp(@Nullable Object key, InFlightRecords<?> inFlight) {
        return key != null && givenUpFrom.getOrDefault(key, Long.MAX_VALUE) < inFlight.number;
    }

    private void giveUp(InFlightRecords<?> inFlight) {
        if (inFlight.givenUp) {
            return;
        }
        inFlight.givenUp = true;
        Collection<Object> keys = inFlight.computedKeys != null
                ? inFlight.computedKeys
                : Stream.ofNullable(inFlight.key).toList();
        keys.forEach(key -> givenUpFrom.merge(key, inFlight.number, Math::min));
        partition.scheduler.purgeCancelled();
    }

    private void report(InFlightRecords<?> inFlight, FailedMessageException cause) {
        if (inFlight.failure == null) {
            count.add(inFlight.records);
        }
        boolean isFirst = inFlight.failure == null && count.sum() == inFlight.records;
        inFlight.failure = cause;
        String subject = partition.nameOf(inFlight);
        failureLog.add(
                givesUp ? "A failed message is not written" : "A failed message is not written, and holds back its key",
                new Exception(subject, cause));
        scope.noteError(() -> subject + " is not written: " + scope.describe(cause) + "\n" + DEAD_LETTER_ADVICE);
        if (isFirst) {
            DEAD_LETTER_ADVICE.lines().forEach(scope.log()::warn);
        }
    }
}
