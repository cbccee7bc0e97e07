package dev.weir.admin.records;

import static java.util.Objects.requireNonNull;

import dev.weir.admin.ClusterSession;
import dev.weir.admin.position.PartitionOffsets;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/** Finds where the last few records of each partition begin. Markers, aborted records and compacted offsets do not count. */
public final class LastRecords {
    private static final long WIDEST_WINDOW = 100_000;

    private LastRecords() {}

    public static Map<TopicPartition, Long> startsOf(
            ClusterSession cluster, TopicDescription topic, List<PartitionOffsets> spans, long count) {
        List<Search> searches =
                spans.stream().map(span -> new Search(span, count)).toList();
        try (var scan = new TopicScan(cluster, topic, 0)) {
            for (long least = 1; ; least = Math.min(WIDEST_WINDOW, least * 8)) {
                Map<TopicPartition, Search> open = new HashMap<>();
                Map<TopicPartition, Long> from = new HashMap<>();
                Map<TopicPartition, Long> until = new HashMap<>();
                for (Search search : searches) {
                    if (search.missing > 0) {
                        until.put(search.span.partition(), search.start);
                        search.start = search.span.clamp(
                                search.start - Math.min(WIDEST_WINDOW, Math.max(least, search.missing)));
                        from.put(search.span.partition(), search.start);
                        open.put(search.span.partition(), search);
                    }
                }
                if (open.isEmpty()) {
                    return searches.stream()
                            .collect(Collectors.toMap(search -> search.span.partition(), search -> search.start));
                }
                scan.read(from, until, new Marking(open, scan));
                open.values().forEach(Search::countWindow);
            }
        }
    }

    /** Goes backwards through one partition, a window of offsets at a time. */
    private static final class Search {
        final PartitionOffsets span;
        final BitSet found = new BitSet();
        long start;
        long missing;

        Search(PartitionOffsets span, long count) {
            this.span = span;
            start = span.end();
            missing = count;
            countWindow();
        }

        void countWindow() {
            int at = found.length();
            while (missing > 0 && (at = found.previousSetBit(at - 1)) >= 0) {
                missing--;
            }
            found.clear();
            if (missing == 0) {
                start += at;
            } else if (start - span.start() <= missing) {
                start = span.start();
                missing = 0;
            }
        }
    }

    private record Marking(Map<TopicPartition, Search> open, TopicScan scan) implements TopicScan.Selection {
        @Override
        public void offer(RecordExcerpt record) {
            Search search = requireNonNull(open.get(record.partition()));
            search.found.set((int) (record.offset() - search.start));
            scan.renewDeadline();
        }

        @Override
        public boolean hasEnoughOf(TopicPartition partition) {
            return false;
        }
    }
}
