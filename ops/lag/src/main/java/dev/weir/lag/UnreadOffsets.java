package dev.weir.lag;

import static java.util.Objects.requireNonNullElse;

import dev.weir.channel.ChannelCall;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Tells who would miss some of a topic's records. */
public final class UnreadOffsets {
    private UnreadOffsets() {}

    /** For each group that has yet to read some of the ranges, how many of their offsets. Without a commit that is all. */
    public static SortedMap<String, Long> byGroup(LagReport report, ChannelCall.RecordRanges records) {
        Map<Integer, ChannelCall.Range> ranges = new HashMap<>();
        records.ranges().forEach(range -> ranges.put(range.partition(), range));
        SortedMap<String, Long> unread = new TreeMap<>();
        for (LagRow row : report.rows()) {
            ChannelCall.Range range = row.topic().equals(records.topic()) ? ranges.get(row.partition()) : null;
            long count = range == null
                    ? 0
                    : range.end() - Math.max(range.start(), requireNonNullElse(row.committedOffset(), 0L));
            if (count > 0) {
                unread.merge(row.group(), count, Long::sum);
            }
        }
        return unread;
    }
}
