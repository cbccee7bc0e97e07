package dev.weir.admin.records;

import static java.util.Objects.requireNonNull;

import dev.weir.admin.AdminRefusal;
import dev.weir.admin.ClusterSession;
import dev.weir.admin.position.LogPlace;
import dev.weir.admin.position.PartitionOffsets;
import dev.weir.bloblang.BloblangException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One step of a search, which goes through the partitions in turn. A step ends after a moment, and tells where the next one
 * resumes. So nothing is kept between steps, and a search is cancelled by asking for no more.
 */
public final class RecordSearch implements TopicScan.Selection {
    private static final long STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final int SEARCHED_BYTES = 4 << 20;
    private static final Pattern RESUME = Pattern.compile("(\\d{1,9}):(\\d{1,18}):(\\d{1,18})");

    /**
     * What a step has found.
     *
     * @param searched records in this step
     * @param remaining offsets after it
     * @param resume null once all is searched
     * @param unjudged records in this step that may match although they are not listed
     * @param unjudgedReason that of the first of them
     */
    public record Step(
            List<RecordExcerpt> matches,
            long searched,
            long remaining,
            @Nullable String resume,
            long unjudged,
            @Nullable String unjudgedReason) {}

    private final ClusterSession cluster;
    private final TopicDescription topic;
    private final RecordFilter filter;
    private final int limit;
    private final int shownBytes;
    private final List<RecordExcerpt> matches = new ArrayList<>();
    private long beganNanos;
    private long searched;
    private long unjudged;
    private @Nullable String unjudgedReason;
    private long nextOffset;
    private boolean isOver;

    /** The values of the {@code limit} matches share {@code pageBytes} equally. */
    public RecordSearch(ClusterSession cluster, TopicDescription topic, RecordFilter filter, int limit, int pageBytes) {
        this.cluster = cluster;
        this.topic = topic;
        this.filter = filter;
        this.limit = limit;
        shownBytes = pageBytes / limit;
    }

    /** Call it once. A partition is searched up to where it ended when its turn came. */
    public Step step(List<PartitionOffsets> spans, LogPlace from, Optional<String> resume) {
        Map<TopicPartition, Long> starts = from.nearest(cluster, spans);
        Deque<PartitionOffsets> left = new ArrayDeque<>();
        spans.forEach(span -> left.add(span.from(requireNonNull(starts.get(span.partition())))));
        resume.ifPresent(text -> skipTo(text, spans, left));
        beganNanos = System.nanoTime();
        try (var scan = new TopicScan(cluster, topic, SEARCHED_BYTES)) {
            while (!left.isEmpty() && !isOver) {
                PartitionOffsets span = left.remove();
                scan.read(Map.of(span.partition(), span.start()), Map.of(span.partition(), span.end()), this);
                if (isOver && nextOffset < span.end()) {
                    left.addFirst(span.from(nextOffset));
                }
            }
        }
        left.removeIf(span -> span.start() == span.end());
        PartitionOffsets next = left.peek();
        return new Step(
                matches,
                searched,
                PartitionOffsets.lengthOf(left),
                next == null ? null : next.partition().partition() + ":" + next.start() + ":" + next.end(),
                unjudged,
                unjudgedReason);
    }

    private static void skipTo(String resume, List<PartitionOffsets> spans, Deque<PartitionOffsets> left) {
        Matcher place = RESUME.matcher(resume);
        int partition = place.matches() ? Integer.parseInt(place.group(1)) : -1;
        PartitionOffsets held = spans.stream()
                .filter(span -> span.partition().partition() == partition)
                .findAny()
                .orElseThrow(() -> AdminRefusal.Kind.MALFORMED.because("'resume' must be what the step before gave"));
        left.removeIf(span -> span.partition().partition() <= partition);
        left.addFirst(new PartitionOffsets(held.partition(), held.start(), held.clamp(Long.parseLong(place.group(3))))
                .from(Long.parseLong(place.group(2))));
    }

    @Override
    public void offer(RecordExcerpt record) {
        try {
            if (filter.matches(record)) {
                matches.add(record.cutTo(shownBytes));
            } else if (record.isCut()) {
                countUnjudged(record, "it is too large to be searched whole");
            }
        } catch (BloblangException e) {
            countUnjudged(record, e.reason());
        }
        searched++;
        passed(record.offset() + 1);
    }

    /** A long run of aborted records must end a step too. */
    @Override
    public void passed(long offset) {
        if (!isOver) {
            nextOffset = offset;
            isOver = matches.size() == limit || System.nanoTime() - beganNanos > STEP_NANOS;
        }
    }

    private void countUnjudged(RecordExcerpt record, String reason) {
        if (unjudged++ == 0) {
            unjudgedReason = "At partition %d, offset %d: %.300s"
                    .formatted(record.partition().partition(), record.offset(), reason);
        }
    }

    @Override
    public boolean hasEnoughOf(TopicPartition partition) {
        return isOver;
    }
}
