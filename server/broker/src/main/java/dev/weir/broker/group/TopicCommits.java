package dev.weir.broker.group;

import dev.weir.broker.group.store.CommittedOffset;
import java.util.Arrays;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** What lag needs of a group's commits in one topic, by rising partition index. It is one array, which is quick to fill. */
public final class TopicCommits {
    public static final TopicCommits NONE = new TopicCommits(new long[0]);

    private static final int COLUMNS = 3;

    private final long[] rows;

    private TopicCommits(long[] rows) {
        this.rows = rows;
    }

    public static TopicCommits of(SortedMap<Integer, CommittedOffset> offsets) {
        long[] rows = new long[offsets.size() * COLUMNS];
        int at = 0;
        for (var commit : offsets.entrySet()) {
            rows[at++] = commit.getKey();
            rows[at++] = commit.getValue().offset();
            rows[at++] = commit.getValue().committedAtMillis();
        }
        return new TopicCommits(rows);
    }

    public int size() {
        return rows.length / COLUMNS;
    }

    public int partition(int row) {
        return (int) rows[row * COLUMNS];
    }

    public long offset(int row) {
        return rows[row * COLUMNS + 1];
    }

    public long committedAtMillis(int row) {
        return rows[row * COLUMNS + 2];
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TopicCommits commits && Arrays.equals(rows, commits.rows);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(rows);
    }
}
