package dev.weir.broker.fetch;

import static java.util.Objects.requireNonNull;

import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.loop.Loop;
import dev.weir.log.partition.ReadablePartition;
import dev.weir.log.segment.BatchSpan;
import dev.weir.log.segment.DerivedRead;
import dev.weir.log.segment.FileRead;
import dev.weir.log.segment.MemoryRead;
import dev.weir.log.segment.SegmentRead;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a session's partitions on the shard that owns them. A round ends when the worker returns: on enough bytes, on
 * an error, or when the coordinator asks. Until then it parks, and wakes to look only at partitions that changed.
 */
final class FetchWorker {
    private static final Logger LOG = LoggerFactory.getLogger(FetchWorker.class);

    /** As Kafka's {@code remote.fetch.max.wait.ms}. */
    private static final long REMOTE_WAIT_MILLIS = 500;

    private final Loop loop;
    private final FetchContext context;
    private final Consumer<WorkerReport> coordinator;
    private final CursorSet cursors;
    private final Runnable wake = this::wake;

    /** The cursors that this round has found something in. */
    private Set<PartitionCursor> touched = new LinkedHashSet<>();

    private FetchLimits limits = new FetchLimits(FetchLimits.AT_ONCE, 0, IsolationLevel.READ_UNCOMMITTED);
    private long round;
    private long heldBytes;
    private long countedBytes;
    private long reportedBytes;
    private boolean active;
    private boolean parked;
    private boolean reading;
    private boolean mustReturn;
    private boolean outOfRoom;
    private boolean wakeScheduled;
    private boolean hasReadRemotely;
    /** A read from the object store has outlasted its wait, and no other starts until it ends. */
    private boolean storeIsSlow;

    private Loop.@Nullable Alarm nextPoll;

    FetchWorker(Loop loop, FetchContext context, Consumer<WorkerReport> coordinator) {
        this.loop = loop;
        this.context = context;
        this.coordinator = coordinator;
        cursors = new CursorSet(context.stats(), context.options().polls() ? null : this::partitionChanged);
    }

    void start(FetchRound next) {
        endRound(next.previousDelivered());
        next.removed().forEach(cursors::remove);
        next.changed().forEach(cursors::put);
        round = next.number();
        if (context.options().polls() || next.limits().isolation() != limits.isolation()) {
            cursors.markAllDue();
        }
        limits = next.limits();
        active = true;
        readDuePartitions();
    }

    /** Makes the worker return what it has, as soon as a read that is under way has finished. */
    void collect(long number) {
        if (active && number == round) {
            limits = limits.atOnce();
            readDuePartitions();
        }
    }

    void close() {
        endRound(false);
        cursors.removeAll();
    }

    private void endRound(boolean delivered) {
        for (PartitionCursor cursor : touched) {
            cursor.rewind(cursor.target(), delivered);
            cursors.markDue(cursor);
        }
        touched = new LinkedHashSet<>();
        heldBytes = 0;
        countedBytes = 0;
        reportedBytes = -1;
        active = false;
        parked = false;
        reading = false;
        mustReturn = false;
        outOfRoom = false;
        hasReadRemotely = false;
        cancelPoll();
    }

    /** Waits for the end of the turn, so that one pass covers a whole group commit. */
    private void partitionChanged() {
        if (active && !wakeScheduled) {
            wakeScheduled = true;
            loop.execute(wake);
        }
    }

    private void wake() {
        wakeScheduled = false;
        context.stats().wakeUps.increment();
        readDuePartitions();
    }

    private void readDuePartitions() {
        if (!active || reading) {
            return;
        }
        ColdReads cold = null;
        for (PartitionCursor cursor : cursors.takeDue()) {
            ReadablePartition partition = refreshCursor(cursor);
            while (partition != null && !outOfRoom) {
                SegmentRead read = partition.read(cursor.nextOffset(), cursor.visibleEndOffset());
                if (read instanceof FileRead file && file.isRemote() && !mayReadRemotely()) {
                    cursors.markDue(cursor);
                    partition = null;
                } else if (cold == null && read instanceof DerivedRead derived) {
                    partition = readDerived(cursor, derived) ? partition : null;
                } else if (cold == null && read instanceof MemoryRead memory && !startsBelowLogStart(memory, cursor)) {
                    partition = readMemory(cursor, memory) ? partition : null;
                } else {
                    // Reads from memory wait behind the first cold one, or they could take its room for ever.
                    if (read instanceof FileRead file) {
                        cold = cold != null ? cold : new ColdReads(context, remainingBytes(), heldBytes == 0);
                        cold.add(cursor, file);
                    } else if (read instanceof MemoryRead memory && startsBelowLogStart(memory, cursor)) {
                        cold = cold != null ? cold : new ColdReads(context, remainingBytes(), heldBytes == 0);
                        cold.add(cursor, memory.firstBatch());
                    }
                    cursors.markDue(cursor);
                    partition = null;
                }
            }
        }
        if (cold != null) {
            startReading(cold);
        } else if (mustReturn || outOfRoom || countedBytes >= limits.minBytes()) {
            returnResults();
        } else {
            park();
        }
    }

    private static boolean startsBelowLogStart(MemoryRead memory, PartitionCursor cursor) {
        return memory.firstOffset() < cursor.startOffset();
    }

    private boolean mayReadRemotely() {
        return !storeIsSlow && !(hasReadRemotely && (mustReturn || countedBytes >= limits.minBytes()));
    }

    private @Nullable ReadablePartition refreshCursor(PartitionCursor cursor) {
        context.stats().partitionReads.increment();
        if (cursor.wasRewritten() || cursor.holdsDeletedRecords()) {
            // What was read may hold deleted records, or aborted ones that the partition no longer lists.
            heldBytes -= cursor.heldBytes();
            countedBytes -= cursor.countedBytes();
            cursor.rewind(cursor.target(), false);
        }
        ReadablePartition partition =
                cursor.refresh(limits.isolation(), context.router().topology().readReplicas());
        mustReturn |= cursor.completesFetch();
        if (cursor.needsAnotherRead()) {
            touched.add(cursor);
        }
        return partition;
    }

    private int remainingBytes() {
        return (int) Math.max(
                0, Math.min(limits.maxBytes() - heldBytes, context.responses().availableBytes()));
    }

    /** Returns whether the partition has more for this round, in its next segment. */
    private boolean readMemory(PartitionCursor cursor, MemoryRead memory) {
        int room = remainingBytes();
        BatchSpan span = memory.measure(Math.min(room, cursor.remainingBytes()), heldBytes == 0);
        return copy(cursor, span, room, () -> RecordChunk.of(memory, span, context));
    }

    private boolean readDerived(PartitionCursor cursor, DerivedRead derived) {
        int room = remainingBytes();
        BatchHeader batch = derived.firstBatch(Math.min(room, cursor.remainingBytes()), heldBytes == 0);
        BatchSpan span = batch == null
                ? new BatchSpan(0, 0, cursor.nextOffset(), cursor.nextOffset(), true)
                : new BatchSpan(
                        batch.sizeInBytes(), batch.sizeInBytes(), batch.baseOffset(), batch.lastOffset() + 1, false);
        return copy(cursor, span, room, () -> RecordChunk.of(requireNonNull(batch), span, context));
    }

    private boolean copy(PartitionCursor cursor, BatchSpan span, int room, Supplier<RecordChunk> piece) {
        outOfRoom = span.cutShort() && room <= cursor.remainingBytes();
        try {
            addRecords(cursor, span, span.sizeInBytes() == 0 ? null : piece.get());
        } catch (OutOfMemoryError noBuffer) {
            LOG.warn("A fetch is answered short: {}", noBuffer.getMessage());
            outOfRoom = true;
        }
        return cursor.wantsMore();
    }

    private void addRecords(PartitionCursor cursor, BatchSpan span, @Nullable RecordChunk piece) {
        countedBytes -= cursor.countedBytes();
        cursor.advance(span, piece);
        countedBytes += cursor.countedBytes();
        heldBytes += span.sizeInBytes();
        outOfRoom |= heldBytes > 0 && heldBytes >= limits.maxBytes();
    }

    private void startReading(ColdReads cold) {
        reading = true;
        hasReadRemotely |= cold.isRemote();
        long startedIn = round;
        Loop.Alarm giveUp =
                cold.isRemote() ? loop.schedule(REMOTE_WAIT_MILLIS, () -> abandonRemoteReads(cold, startedIn)) : null;
        Consumer<List<ColdReads.Result>> finished = results -> {
            if (giveUp != null) {
                giveUp.cancel();
            }
            if (cold.isAbandoned()) {
                // What it downloaded is in the cache for the next read.
                results.forEach(ColdReads.Result::release);
                storeIsSlow = false;
                readDuePartitions();
            } else if (active && round == startedIn) {
                reading = false;
                results.forEach(this::onColdRead);
                readDuePartitions();
            } else {
                results.forEach(ColdReads.Result::release);
            }
        };
        new BackgroundExecutor(context.readers().of(cold.isRemote()), loop)
                .call(cold, finished, bug -> LOG.error("A fetch could not read", bug));
        reportProgress();
    }

    /** The other partitions of the fetch must not wait for the store. */
    private void abandonRemoteReads(ColdReads cold, long startedIn) {
        cold.abandon();
        storeIsSlow = true;
        if (active && round == startedIn) {
            reading = false;
            readDuePartitions();
        }
    }

    private void onColdRead(ColdReads.Result result) {
        PartitionCursor cursor = result.cursor();
        if (result.span() != null) {
            addRecords(cursor, result.span(), result.piece());
            outOfRoom |= result.outOfRoom();
        } else if (cursor.heldBytes() > 0) {
            // The records before the fault go out first, and the next fetch meets it again.
            addRecords(cursor, new BatchSpan(0, 0, cursor.nextOffset(), cursor.nextOffset(), true), null);
        } else if (!cursor.isBelowLogStart() && !cursor.wasRewritten()) {
            FetchTarget target = cursor.target();
            if (!(result.failure() instanceof StoreUnavailableException)) {
                String cause = String.valueOf(result.failure());
                LOG.error(
                        "Cannot read {}-{}: {}",
                        target.route().topic().name(),
                        target.key().index(),
                        cause);
            }
            cursor.fail(Errors.KAFKA_STORAGE_ERROR);
        }
    }

    private void park() {
        parked = true;
        if (context.options().polls()) {
            cancelPoll();
            nextPoll = loop.schedule(Math.max(1, context.options().debounceMillis()), () -> {
                cursors.markAllDue();
                readDuePartitions();
            });
        }
        if (!touched.isEmpty()) {
            reportProgress();
        }
    }

    private void cancelPoll() {
        if (nextPoll != null) {
            nextPoll.cancel();
            nextPoll = null;
        }
    }

    /** Several workers may have enough between them, and one that has anything must not be passed over. */
    private void reportProgress() {
        if (countedBytes != reportedBytes) {
            reportedBytes = countedBytes;
            coordinator.accept(new WorkerReport(round, countedBytes, null, parked));
        }
    }

    private void returnResults() {
        active = false;
        cancelPoll();
        List<PartitionResult> results = new ArrayList<>();
        for (PartitionCursor cursor : touched) {
            if (cursor.mustRespond()) {
                results.add(cursor.takeResult());
            }
        }
        coordinator.accept(
                new WorkerReport(round, mustReturn || outOfRoom ? WorkerReport.ENOUGH : countedBytes, results, parked));
    }
}
