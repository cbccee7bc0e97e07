package dev.weir.broker.group;

import dev.weir.broker.group.store.CommittedOffset;
import dev.weir.broker.group.store.GroupRecords;
import dev.weir.log.PartitionId;
import dev.weir.log.memory.GrowthPriority;
import dev.weir.log.memory.StateKind;
import dev.weir.log.table.TableChange;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;

/**
 * Every write of one group's offsets, in and out of transactions. Offsets change only once they are durable. As in
 * Kafka, of two offsets for a partition the one that arrived last stands, whichever transaction commits last.
 */
final class OffsetWrites {
    private static final long NO_PRODUCER = -1;
    private static final long RECORD_BYTES = 900;

    private final Group group;
    private final Collection<Footprint> inFlight = new ArrayDeque<>(1);
    private final Set<Ticket> tickets = new HashSet<>();
    private long arrivals;

    OffsetWrites(Group group) {
        this.group = group;
    }

    boolean isIdle() {
        return tickets.isEmpty();
    }

    void restored(CommittedOffset offset) {
        arrivals = Math.max(arrivals, offset.arrival());
    }

    void commit(Map<PartitionId, CommittedOffset> commits, Consumer<Errors> done) {
        List<TableChange> changes =
                numbered(commits, (partition, offset) -> GroupRecords.putOffset(group.groupId(), partition, offset));
        Footprint footprint = new Footprint(NO_PRODUCER, commits.keySet());
        group.write(changes, tracked(footprint, () -> commits.forEach(group.offsets()::put), done));
    }

    /** Take one before asking the coordinator, whose marker may get here before its answer does. */
    Ticket takeTicket(long producerId) {
        Ticket ticket = new Ticket(producerId);
        tickets.add(ticket);
        return ticket;
    }

    /** Gives the ticket back, and returns whether the transaction has had no marker since it was taken. */
    boolean redeem(Ticket ticket, TransactionNumber number) {
        tickets.remove(ticket);
        return number.isAfter(ticket.ended);
    }

    void stage(
            long producerId,
            TransactionNumber number,
            Map<PartitionId, CommittedOffset> commits,
            Consumer<Errors> done) {
        if (!hasMemoryToCommit(commits)) {
            done.accept(Errors.POLICY_VIOLATION);
            return;
        }
        List<TableChange> changes = numbered(
                commits,
                (partition, offset) -> GroupRecords.putPending(group.groupId(), producerId, number, partition, offset));
        Runnable apply = () ->
                commits.forEach((partition, offset) -> group.pending().put(producerId, number, partition, offset));
        group.write(changes, tracked(new Footprint(producerId, Set.of()), apply, done));
    }

    /** The marker that turns pending offsets into commits cannot be refused. */
    private boolean hasMemoryToCommit(Map<PartitionId, CommittedOffset> commits) {
        long bytes = 0;
        for (Map.Entry<PartitionId, CommittedOffset> commit : commits.entrySet()) {
            CommittedOffset old = group.offsets()
                    .of(commit.getKey().topic())
                    .get(commit.getKey().index());
            bytes += commit.getValue().metadata().length()
                    - (old == null ? -RECORD_BYTES : old.metadata().length());
        }
        return group.budget().admits(StateKind.COMMITS, bytes, GrowthPriority.ONGOING);
    }

    void endTransaction(TransactionMarker marker, Consumer<Errors> done) {
        tickets.forEach(ticket -> ticket.notice(marker));
        Footprint own = new Footprint(
                marker.producer().id(), group.pending().endedBy(marker).keySet());
        if (inFlight.stream().noneMatch(own::overlaps)) {
            settle(marker, done);
        } else {
            // What to write depends on how those writes end.
            group.alone(done, finish -> settle(marker, finish));
        }
    }

    private void settle(TransactionMarker marker, Consumer<Errors> done) {
        long producerId = marker.producer().id();
        Map<PartitionId, CommittedOffset> ended = group.pending().endedBy(marker);
        Map<PartitionId, CommittedOffset> winners = new LinkedHashMap<>();
        List<TableChange> changes = new ArrayList<>();
        ended.forEach((partition, offset) -> {
            changes.add(GroupRecords.removePending(group.groupId(), producerId, partition));
            CommittedOffset rival = group.offsets().of(partition.topic()).get(partition.index());
            if (marker.decision() == TransactionDecision.COMMIT
                    && (rival == null || rival.arrival() < offset.arrival())) {
                winners.put(partition, offset);
                changes.add(GroupRecords.putOffset(group.groupId(), partition, offset));
            }
        });
        if (changes.isEmpty()) {
            // A lane that has stopped may hold offsets that were never applied here.
            done.accept(group.isInDoubt() ? Errors.COORDINATOR_NOT_AVAILABLE : Errors.NONE);
            return;
        }
        Runnable apply = () -> {
            group.pending().remove(producerId);
            winners.forEach(group.offsets()::put);
        };
        group.writeToFreeSpace(changes, tracked(new Footprint(producerId, winners.keySet()), apply, done));
    }

    private List<TableChange> numbered(
            Map<PartitionId, CommittedOffset> commits, BiFunction<PartitionId, CommittedOffset, TableChange> record) {
        arrivals++;
        commits.replaceAll((partition, offset) -> offset.arrivingAs(arrivals));
        List<TableChange> changes = new ArrayList<>(commits.size());
        commits.forEach((partition, offset) -> changes.add(record.apply(partition, offset)));
        return changes;
    }

    private Consumer<Errors> tracked(Footprint footprint, Runnable apply, Consumer<Errors> done) {
        inFlight.add(footprint);
        return error -> {
            inFlight.remove(footprint);
            if (error == Errors.NONE) {
                apply.run();
            }
            done.accept(error);
        };
    }

    /** Whose pending offsets a write changes, and which committed ones. */
    private record Footprint(long producerId, Set<PartitionId> committed) {
        boolean overlaps(Footprint other) {
            return producerId == other.producerId || !Collections.disjoint(committed, other.committed);
        }
    }

    /** Hears of a producer's markers while a commit of its own waits for the coordinator. */
    static final class Ticket {
        private final long producerId;
        private TransactionNumber ended = TransactionNumber.NONE;

        private Ticket(long producerId) {
            this.producerId = producerId;
        }

        private void notice(TransactionMarker marker) {
            if (marker.producer().id() == producerId && marker.number().isAfter(ended)) {
                ended = marker.number();
            }
        }
    }
}
