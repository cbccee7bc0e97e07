package dev.weir.pipeline.engine;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.flow.Complaints;
import dev.weir.pipeline.flow.FailedMessageException;
import dev.weir.pipeline.flow.Site;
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
    private final Site site;
    private final Complaints complaints;
    private final LongAdder count;
    private final Set<Ticket<?>> held = new LinkedHashSet<>();

    /** For each key, the number of the first record that was given up. */
    private final Map<Object, Long> givenUpFrom = new HashMap<>();

    private boolean givesUp;

    FailedRecords(SourcePartition<?> partition, Source source, Complaints complaints) {
        this.partition = partition;
        this.site = source.site();
        this.complaints = complaints;
        this.count = site.meters().counter("input_withheld");
        this.givesUp = !source.holdsFailures();
    }

    /** A null cause says that the message has now been processed. */
    void hold(Ticket<?> ticket, @Nullable FailedMessageException cause) {
        if (cause == null) {
            ticket.failure = null;
            held.remove(ticket);
            return;
        }
        report(ticket, cause);
        if (givesUp) {
            giveUp(ticket);
        } else {
            held.add(ticket);
        }
    }

    /** Leaves the records unacknowledged, and lets their other messages go on. */
    void skip(Ticket<?> ticket, FailedMessageException cause) {
        report(ticket, cause);
        ticket.forfeited = true;
    }

    void giveUpAll() {
        givesUp = true;
        List.copyOf(held).forEach(this::giveUp);
        held.clear();
    }

    void settled(Ticket<?> ticket) {
        if (ticket.failure != null) {
            held.remove(ticket);
        }
    }

    /** A batch that goes with one of its keys takes the later records of its other keys along. */
    void forfeited(Ticket<?> ticket) {
        if (holdsBack(ticket)) {
            giveUp(ticket);
        }
    }

    boolean holdsAny() {
        return !held.isEmpty();
    }

    /** Whether the records come after some of their key that were given up. */
    boolean holdsBack(Ticket<?> ticket) {
        if (givenUpFrom.isEmpty()) {
            return false;
        }
        return isGivenUp(ticket.key, ticket)
                || (ticket.computedKeys != null
                        && ticket.computedKeys.stream().anyMatch(key -> isGivenUp(key, ticket)));
    }

    /** Whether nothing later can be written, because the whole partition is in order. */
    boolean holdsBackAll() {
        return givenUpFrom.containsKey(partition);
    }

    Optional<String> waitingFor() {
        return held.stream()
                .findFirst()
                .map(ticket -> "%s%s to pass the processors: %s"
                        .formatted(
                                partition.nameOf(ticket),
                                held.size() == 1 ? "" : " and " + (held.size() - 1) + " more",
                                site.describe(requireNonNull(ticket.failure))));
    }

    private boolean isGivenUp(@Nullable Object key, Ticket<?> ticket) {
        return key != null && givenUpFrom.getOrDefault(key, Long.MAX_VALUE) < ticket.number;
    }

    private void giveUp(Ticket<?> ticket) {
        if (ticket.givenUp) {
            return;
        }
        ticket.givenUp = true;
        Collection<Object> keys = ticket.computedKeys != null
                ? ticket.computedKeys
                : Stream.ofNullable(ticket.key).toList();
        keys.forEach(key -> givenUpFrom.merge(key, ticket.number, Math::min));
        partition.flow.purgeCancelled();
    }

    private void report(Ticket<?> ticket, FailedMessageException cause) {
        if (ticket.failure == null) {
            count.add(ticket.records);
        }
        boolean isFirst = ticket.failure == null && count.sum() == ticket.records;
        ticket.failure = cause;
        String subject = partition.nameOf(ticket);
        complaints.add(
                givesUp ? "A failed message is not written" : "A failed message is not written, and holds back its key",
                new Exception(subject, cause));
        site.noteError(() -> subject + " is not written: " + site.describe(cause) + "\n" + DEAD_LETTER_ADVICE);
        if (isFirst) {
            DEAD_LETTER_ADVICE.lines().forEach(site.log()::warn);
        }
    }
}
