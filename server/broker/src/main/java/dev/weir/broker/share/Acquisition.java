package dev.weir.broker.share;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.share.DeliveryOutcome;
import dev.weir.log.share.OffsetRuns.Range;
import dev.weir.nodesettings.ShareGroupSettings;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.message.ShareFetchResponseData.AcquiredRecords;

/** Locks the records of one partition for one response, lowest offsets first. */
final class Acquisition {
    final List<AcquiredRecords> acquired = new ArrayList<>(1);
    final List<BatchHeader> batches = new ArrayList<>();
    final List<Range<DeliveryOutcome>> skipped = new ArrayList<>(0);
    int records;
    int bytes;

    private final RecordLocks locks;
    private final PartitionLog log;
    private final ShareConfig config;

    /**
     * What a response still has room for.
     *
     * @param isStrict otherwise a batch is handed over whole, also past the number of records
     * @param isEmpty an empty response takes one batch of any size
     */
    record Allowance(int records, int bytes, boolean isStrict, boolean isEmpty) {
        Allowance less(Acquisition taken) {
            return new Allowance(records - taken.records, bytes - taken.bytes, isStrict, isEmpty && taken.records == 0);
        }

        boolean isUsedUp() {
            return records <= 0 || (bytes <= 0 && !isEmpty);
        }
    }

    Acquisition(RecordLocks locks, PartitionLog log, ShareConfig config) {
        this.locks = locks;
        this.log = log;
        this.config = config;
    }

    void takeFrom(ReadWindow window, Allowance allowance, Object holder, long deadlineNanos) {
        long limit = Math.min(window.endOffset(), log.endOffsetFor(config.isolation()));
        while (records < allowance.records() && locks.lockedRecords() < config.maxLocks()) {
            Range<Integer> run = locks.firstAvailable(log.startOffset());
            if (run.first() >= limit) {
                return;
            }
            BatchHeader batch = window.batchFrom(run.first());
            if (batch == null || batch.baseOffset() > run.first()) {
                skip(run, batch == null ? limit : batch.baseOffset());
            } else if (hides(batch)) {
                skip(run, batch.lastOffset() + 1);
            } else if (!take(run, batch, allowance, holder, deadlineNanos)) {
                return;
            }
        }
    }

    private boolean hides(BatchHeader batch) {
        return batch.isControl()
                || batch.recordCount() == 0
                || (config.isolation() == IsolationLevel.READ_COMMITTED
                        && log.aborted().hides(batch));
    }

    private void skip(Range<Integer> run, long end) {
        skipped.add(locks.settle(run.first(), Math.min(run.end(), end), DeliveryOutcome.SKIPPED));
    }

    /** Returns whether more may follow. */
    private boolean take(
            Range<Integer> run, BatchHeader batch, Allowance allowance, Object holder, long deadlineNanos) {
        long length = Math.min(run.end(), batch.lastOffset() + 1) - run.first();
        long mostOfSuspects = mostOfSuspects(run.value(), length);
        boolean isSuspect = mostOfSuspects > 0;
        boolean isNewBatch =
                batches.isEmpty() || batches.get(batches.size() - 1).start() != batch.start();
        boolean isFirst = allowance.isEmpty() && records == 0;
        if (!isFirst && (isSuspect || (isNewBatch && (long) bytes + batch.sizeInBytes() > allowance.bytes()))) {
            return false;
        }
        if (isNewBatch) {
            batches.add(batch);
            bytes += batch.sizeInBytes();
        }
        long room = allowance.isStrict()
                ? Math.min(allowance.records() - records, config.maxLocks() - locks.lockedRecords())
                : ShareGroupSettings.MOST_RECORD_LOCKS - locks.lockedRecords();
        long end = run.first() + Math.min(room, isSuspect ? mostOfSuspects : length);
        locks.lock(run.first(), end, holder, deadlineNanos);
        AcquiredRecords last = acquired.isEmpty() ? null : acquired.get(acquired.size() - 1);
        if (last != null && last.lastOffset() + 1 == run.first() && last.deliveryCount() == run.value() + 1) {
            last.setLastOffset(end - 1);
        } else {
            acquired.add(new AcquiredRecords()
                    .setFirstOffset(run.first())
                    .setLastOffset(end - 1)
                    .setDeliveryCount((short) (run.value() + 1)));
        }
        // Suspects fill the response, so that no other record shares their fate.
        records = isSuspect ? allowance.records() : records + (int) (end - run.first());
        return !isSuspect;
    }

    /**
     * Records that keep failing go out in ever smaller sets, and alone on their last delivery. Otherwise one that crashes its
     * consumer would use up the deliveries of all its neighbours. Returns 0 for records that are not suspect yet.
     */
    private long mostOfSuspects(int failures, long length) {
        int suspectFrom = Math.max(2, (config.deliveryLimit() + 1) / 2);
        if (failures + 1 >= config.deliveryLimit() && failures >= suspectFrom) {
            return 1;
        }
        return failures < suspectFrom ? 0 : Math.max(1, length >> (failures - suspectFrom + 1));
    }
}
