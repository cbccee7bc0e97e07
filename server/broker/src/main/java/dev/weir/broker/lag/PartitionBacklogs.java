package dev.weir.broker.lag;

import dev.weir.lag.FigureValue;
import dev.weir.lag.source.CommitBacklog;
import dev.weir.log.batch.TimedOffset;
import dev.weir.log.partition.BacklogSearch;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/**
 * What was found beside the commits in one partition. It holds until the partition changes, whatever the time. The next
 * search then writes over it.
 */
final class PartitionBacklogs {
    private enum Column {
        /** First, and rising, so that it can be searched. */
        COMMIT,
        LAST_READ_TIMESTAMP,
        UNREAD_RECORDS,
        FIRST_UNREAD_TIMESTAMP,
        FIRST_UNREAD_APPEND_MILLIS,
        KEPT_UNTIL_MILLIS,
        BYTES_TO_GO
    }

    private static final int COLUMNS = Column.values().length;

    private PartitionBounds bounds;
    private int rows;
    private long[] cells = {};
    private long newestTimestamp;
    private boolean complete;

    /** It holds for no commit yet. */
    PartitionBacklogs(PartitionBounds bounds) {
        this.bounds = bounds;
    }

    /** Blocks. After a failure it holds for no commit. */
    void search(PartitionBounds current, BacklogSearch survey, Set<Long> commits) throws IOException {
        complete = false;
        bounds = current;
        rows = commits.size();
        cells = cells.length == rows * COLUMNS ? cells : new long[rows * COLUMNS];
        int filled = 0;
        for (long commit : commits) {
            cells[cellIndex(Column.COMMIT, filled++)] = commit;
        }
        Arrays.sort(cells, 0, rows);
        boolean anyUnread = false;
        for (int row = 0; row < rows; row++) {
            fill(row, survey);
            anyUnread |= get(Column.UNREAD_RECORDS, row) > 0;
        }
        newestTimestamp = anyUnread ? timestampOf(survey.lastBefore(bounds.stable())) : CommitBacklog.UNKNOWN;
        complete = true;
    }

    private void fill(int row, BacklogSearch survey) throws IOException {
        long commit = get(Column.COMMIT, row);
        cells[cellIndex(Column.LAST_READ_TIMESTAMP, row)] = timestampOf(survey.lastBefore(commit));
        var unread = survey.backlogFrom(commit).orElse(null);
        cells[cellIndex(Column.UNREAD_RECORDS, row)] = unread == null ? 0 : unread.records();
        if (unread != null) {
            BacklogSearch.Lease lease = survey.leaseOf(unread.first());
            cells[cellIndex(Column.FIRST_UNREAD_TIMESTAMP, row)] =
                    unread.first().timestamp();
            cells[cellIndex(Column.FIRST_UNREAD_APPEND_MILLIS, row)] = unread.firstAppendMillis();
            cells[cellIndex(Column.KEPT_UNTIL_MILLIS, row)] = lease.untilMillis();
            cells[cellIndex(Column.BYTES_TO_GO, row)] = lease.bytesToGo();
        }
    }

    private static long timestampOf(Optional<TimedOffset> record) {
        return record.isPresent() ? record.get().timestamp() : CommitBacklog.UNKNOWN;
    }

    boolean areValidFor(PartitionBounds current, Set<Long> commits) {
        if (!complete || !bounds.equals(current)) {
            return false;
        }
        for (long commit : commits) {
            if (rowOf(commit) < 0) {
                return false;
            }
        }
        return true;
    }

    /** For one of the commits that were searched for. */
    CommitBacklog backlogAt(long commit, long nowMillis) {
        int row = rowOf(commit);
        if (row < 0) {
            throw new IllegalArgumentException("nothing was searched for at offset " + commit);
        }
        long records = get(Column.UNREAD_RECORDS, row);
        if (records == 0) {
            return CommitBacklog.empty(get(Column.LAST_READ_TIMESTAMP, row));
        }
        long untilMillis = get(Column.KEPT_UNTIL_MILLIS, row);
        long bytesToGo = get(Column.BYTES_TO_GO, row);
        double bytesPerOffset = (double) bounds.bytes() / (bounds.end() - bounds.start());
        return new CommitBacklog(
                FigureValue.exact((double) records),
                get(Column.LAST_READ_TIMESTAMP, row),
                get(Column.FIRST_UNREAD_TIMESTAMP, row),
                newestTimestamp,
                FigureValue.between(get(Column.FIRST_UNREAD_APPEND_MILLIS, row), nowMillis),
                null,
                new CommitBacklog.Expiry(
                        untilMillis == Long.MAX_VALUE ? null : FigureValue.between(nowMillis, untilMillis),
                        bytesToGo == Long.MAX_VALUE ? null : bytesToGo / bytesPerOffset));
    }

    private int rowOf(long commit) {
        return Arrays.binarySearch(cells, 0, rows, commit);
    }

    private long get(Column column, int row) {
        return cells[cellIndex(column, row)];
    }

    @SuppressWarnings("EnumOrdinal")
    private int cellIndex(Column column, int row) {
        return column.ordinal() * rows + row;
    }
}
