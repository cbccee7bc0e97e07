package dev.weir.broker.group;

import dev.weir.broker.group.store.CommittedOffset;
import dev.weir.broker.group.store.OffsetRecords;
import dev.weir.broker.group.store.OffsetRecords.Pending;
import dev.weir.log.PartitionId;
import dev.weir.log.memory.GrowthPriority;
import dev.weir.log.memory.StateKind;
import dev.weir.log.table.TableChange;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.Errors;

/**
 * The operations on one group's offsets, in and out of transactions. As in Kafka, of two offsets for a partition the one
 * that arrived last stands, whichever transaction commits last. A commit depends on no earlier one, so it never waits.
 */
final class OffsetOperations {
    private static final long RECORD_BYTES = 900;

    private final Group group;
    private final Set<MarkerWatch> watches = new HashSet<>();

    OffsetOperations(Group group) {
        this.group = group;
    }

    boolean isIdle() {
        return watches.isEmpty();
    }

    GroupResult commit(Map<PartitionId, CommittedOffset> commits, Consumer<Errors> reply) {
        return GroupResult.write(
                recordsOf(commits, (partition, offset) -> OffsetRecords.putOffset(group.groupId(), partition, offset)),
                reply);
    }

    /** Call it before asking the coordinator, whose marker may get here before its answer does. */
    MarkerWatch watchMarkers(long producerId) {
        MarkerWatch watch = new MarkerWatch(producerId);
        watches.add(watch);
        return watch;
    }

    /** Returns whether the transaction has had no marker since the watch began. */
    boolean endWatch(MarkerWatch watch, TransactionNumber number) {
        watches.remove(watch);
        return number.isAfter(watch.ended);
    }

    GroupResult commitInTransaction(
            long producerId,
            TransactionNumber number,
            Map<PartitionId, CommittedOffset> commits,
            Consumer<Errors> reply) {
        if (!hasMemoryToCommit(commits)) {
            return GroupResult.respond(reply, Errors.POLICY_VIOLATION);
        }
        return GroupResult.write(
                recordsOf(
                        commits,
                        (partition, offset) -> OffsetRecords.putPending(
                                group.groupId(), producerId, partition, new Pending(number, offset))),
                reply);
    }

    /** The marker that turns pending offsets into commits cannot be refused. */
    private boolean hasMemoryToCommit(Map<PartitionId, CommittedOffset> commits) {
        long bytes = 0;
        for (Map.Entry<PartitionId, CommittedOffset> commit : commits.entrySet()) {
            CommittedOffset old = group.offsets().get(commit.getKey());
            bytes += commit.getValue().metadata().length()
                    - (old == null ? -RECORD_BYTES : old.metadata().length());
        }
        return group.budget().admits(StateKind.COMMITS, bytes, GrowthPriority.ONGOING);
    }

    GroupResult endTransaction(TransactionMarker marker, Consumer<Errors> reply) {
        watches.forEach(watch -> watch.onMarker(marker));
        long producerId = marker.producer().id();
        List<TableChange> records = new ArrayList<>();
        group.pending().endedBy(marker).forEach((partition, offset) -> {
            records.add(OffsetRecords.removePending(group.groupId(), producerId, partition));
            CommittedOffset rival = group.offsets().get(partition);
            if (marker.decision() == TransactionDecision.COMMIT
                    && (rival == null || rival.arrival() < offset.arrival())) {
                records.add(OffsetRecords.putOffset(group.groupId(), partition, offset));
            }
        });
        // A stream of commits cannot hold the marker back, since the first that is stored wins its partition.
        boolean dependsOnWrite = group.isWriting(
                        OffsetRecords.pendingPrefix(group.groupId(), producerId).toBytes())
                || records.stream().anyMatch(record -> group.isWriting(record.key()));
        return dependsOnWrite ? GroupResult.RETRY : GroupResult.writeToFreeSpace(records, reply);
    }

    GroupResult remove(List<PartitionId> partitions, Consumer<Errors> reply) {
        return GroupResult.writeToFreeSpace(removals(partitions).toList(), reply);
    }

    /** For a group with no members. The table keeps writes in order, so this takes the commits in flight and spares later ones. */
    GroupResult removeGroup(Consumer<Errors> reply) {
        Stream<TableChange> records = Stream.of(
                        removals(group.offsets().partitionsWhere((partition, offset) -> true)),
                        group.pending().removals(group.groupId()),
                        group.inFlight.keys().stream().map(TableChange::remove),
                        group.membershipRemovals().stream())
                .flatMap(Function.identity());
        return GroupResult.writeToFreeSpace(records.toList(), reply);
    }

    private Stream<TableChange> removals(List<PartitionId> partitions) {
        return partitions.stream().map(partition -> OffsetRecords.removeOffset(group.groupId(), partition));
    }

    private List<TableChange> recordsOf(
            Map<PartitionId, CommittedOffset> commits, BiFunction<PartitionId, CommittedOffset, TableChange> record) {
        long arrival = group.nextArrival();
        List<TableChange> records = new ArrayList<>(commits.size());
        commits.forEach((partition, offset) -> records.add(record.apply(partition, offset.arrivingAs(arrival))));
        return records;
    }

    /** Hears of a producer's markers while a commit of its own waits for the coordinator. */
    static final class MarkerWatch {
        private final long producerId;
        private TransactionNumber ended = TransactionNumber.NONE;

        private MarkerWatch(long producerId) {
            this.producerId = producerId;
        }

        private void onMarker(TransactionMarker marker) {
            if (marker.producer().id() == producerId && marker.number().isAfter(ended)) {
                ended = marker.number();
            }
        }
    }
}
