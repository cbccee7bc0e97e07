package dev.weir.admin.records;

import static java.util.Objects.requireNonNull;

import dev.weir.admin.ClusterSession;
import dev.weir.admin.position.PartitionOffsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/** Reads one page of a topic as a {@code read_committed} consumer sees it. It joins no group and commits nothing. */
public final class RecordBrowser implements AutoCloseable {
    /** Compaction and transactions leave offsets without records, so a look backwards may have to reach further. */
    private static final List<Integer> REACHES = List.of(1, 16, 256);

    /** The records lie between the two sets of offsets, the earliest first. */
    public record Page(List<RecordExcerpt> records, Map<TopicPartition, Long> from, Map<TopicPartition, Long> until) {}

    private final TopicScan scan;
    private final int limit;

    /** The values of a page's {@code limit} records share {@code pageBytes} equally. */
    public RecordBrowser(ClusterSession cluster, TopicDescription topic, int limit, int pageBytes) {
        this.scan = new TopicScan(cluster, topic, pageBytes / limit);
        this.limit = limit;
    }

    public Page after(List<PartitionOffsets> spans, Map<TopicPartition, Long> from) {
        Map<TopicPartition, Long> until = new HashMap<>();
        spans.forEach(span -> until.put(span.partition(), span.end()));
        RecordPage selection = new RecordPage(limit, false);
        scan.read(from, until, selection);
        until.putAll(selection.cuts());
        return new Page(selection.items(), from, until);
    }

    public Page before(List<PartitionOffsets> spans, Map<TopicPartition, Long> until) {
        Page page = new Page(List.of(), until, until);
        for (int reach : REACHES) {
            Map<TopicPartition, Long> from = new HashMap<>();
            spans.forEach(span -> from.put(
                    span.partition(), span.clamp(requireNonNull(until.get(span.partition())) - (long) limit * reach)));
            if (page.records().size() == limit || from.equals(page.from())) {
                break;
            }
            RecordPage selection = new RecordPage(limit, true);
            scan.read(from, until, selection);
            from.putAll(selection.cuts());
            page = new Page(selection.items(), from, until);
        }
        return page;
    }

    @Override
    public void close() {
        scan.close();
    }
}
