package dev.weir.log.lane;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.SegmentStore;
import dev.weir.log.transaction.TransactionNumber;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** The appends that wait their turn to enter a lane's journal. Each holds memory that its connection is charged for. */
final class AppendQueue {
    private final LaneState state;
    private final AppendAdmission admission;
    private final CommandProposer proposer;
    private final SegmentStore segments;
    private final LaneMaintenance maintenance;
    private final LaneMemory memory;
    private final Queue<Waiting> waiting = new ArrayDeque<>();
    private AppendResult.@Nullable Status stoppedAs;
    private volatile boolean replicasAreFull;

    AppendQueue(
            LaneState state,
            AppendAdmission admission,
            CommandProposer proposer,
            SegmentStore segments,
            LaneMaintenance maintenance,
            LaneMemory memory) {
        this.memory = memory;
        this.state = state;
        this.admission = admission;
        this.proposer = proposer;
        this.segments = segments;
        this.maintenance = maintenance;
    }

    void add(AppendRequest request, TransactionNumber transaction, Consumer<AppendResult> done) {
        maintenance.appended();
        waiting.add(new Waiting(request, transaction, done));
        admitWaiting();
    }

    /** Refuses what waits, and whatever comes later. */
    void stop(AppendResult.Status reason) {
        stoppedAs = reason;
        admitWaiting();
    }

    boolean noteReplicasFull(boolean full) {
        boolean changed = full != replicasAreFull;
        replicasAreFull = full;
        return changed;
    }

    /** Batches that are copied from another lane take the room that clients leave. Returns false if there is none just now. */
    boolean tryCopy(LaneCommand.Move batches, Consumer<ProposalOutcome> done) {
        long cost = AppendAdmission.costOfCopy(batches.bodyBytes());
        if (stoppedAs != null || replicasAreFull || admission.mustWait() || !admission.admitAppend(cost)) {
            return false;
        }
        maintenance.appended();
        proposer.propose(batches, true, (outcome, result) -> {
            segments.holdPromise(cost);
            done.accept(outcome);
        });
        return true;
    }

    void admitWaiting() {
        while (!waiting.isEmpty() && (stoppedAs != null || !admission.mustWait())) {
            Waiting next = waiting.remove();
            AppendResult.Status refusal = admit(next);
            if (refusal != null) {
                next.done().accept(AppendResult.refused(refusal));
            }
        }
    }

    /** Returns why the append is refused, or null once it is in the journal. */
    private AppendResult.@Nullable Status admit(Waiting append) {
        if (stoppedAs != null) {
            return stoppedAs;
        }
        AppendRequest request = append.request();
        PartitionLog partition = state.partition(request.partition());
        if (partition == null || !partition.isServed()) {
            return segments.keepsFilesUntilCheckpoint()
                    ? AppendResult.Status.NOT_LEADER
                    : AppendResult.Status.UNKNOWN_PARTITION;
        }
        Runnable unreserve = memory.reserveFor(request.batch(), partition, proposer.nowMillis());
        if (unreserve == null) {
            return AppendResult.Status.MEMORY_FULL;
        }
        long cost = AppendAdmission.costOf(request, partition);
        if (request.barred().getAsBoolean() || replicasAreFull || !admission.admitAppend(cost)) {
            unreserve.run();
            maintenance.refusedForSpace();
            return AppendResult.Status.DISK_FULL;
        }
        boolean stamps = request.timestampType() == TimestampType.LOG_APPEND_TIME;
        LaneCommand command =
                new LaneCommand.Append(request.partition(), stamps, append.transaction(), request.batch());
        // A commit is decided in another lane, so it could outlive records that were left unsynced here.
        boolean needsSync = !request.writeCaching() || append.transaction().isAfter(TransactionNumber.NONE);
        proposer.propose(command, needsSync, (outcome, result) -> {
            unreserve.run();
            segments.holdPromise(cost);
            AppendResult.Status failure = outcome == ProposalOutcome.DISK_FULL
                    ? AppendResult.Status.DISK_FULL
                    : AppendResult.Status.OUTCOME_UNKNOWN;
            append.done().accept(result != null ? result : AppendResult.refused(failure));
        });
        return null;
    }

    private record Waiting(AppendRequest request, TransactionNumber transaction, Consumer<AppendResult> done) {}
}
