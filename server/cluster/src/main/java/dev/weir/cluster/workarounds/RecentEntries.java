package dev.weir.cluster.workarounds;

import com.alipay.sofa.jraft.entity.LogEntry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * JRaft reads a whole entry to learn its term, and forgets entries before the slowest replica has them. A leader would read
 * back from its disk much of what it has just written. Safe to use from any thread.
 */
public final class RecentEntries {
    private static final int MAX_BYTES = 4 * 1024 * 1024;
    private static final int MAX_ENTRIES = 1024;

    private final Map<Long, LogEntry> byIndex = new LinkedHashMap<>();
    private long bytes;

    public synchronized @Nullable LogEntry get(long index) {
        return byIndex.get(index);
    }

    public synchronized void addAll(List<LogEntry> entries) {
        for (LogEntry entry : entries) {
            byIndex.put(entry.getId().getIndex(), entry);
            bytes += entry.getData().remaining();
        }
        for (var oldest = byIndex.values().iterator();
                byIndex.size() > 1 && (bytes > MAX_BYTES || byIndex.size() > MAX_ENTRIES);
                oldest.remove()) {
            bytes -= oldest.next().getData().remaining();
        }
    }

    public synchronized void clear() {
        byIndex.clear();
        bytes = 0;
    }
}
