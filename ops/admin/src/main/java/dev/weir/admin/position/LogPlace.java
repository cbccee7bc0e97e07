package dev.weir.admin.position;

import static java.util.Objects.requireNonNull;

import dev.weir.admin.AdminRefusal;
import dev.weir.admin.ClusterSession;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** A place in each of some partitions, as a user names it. */
public sealed interface LogPlace {
    String FORMS = "start, end, an offset, a time with its zone such as 2025-01-31T12:00:00Z, or an age such as 15m";

    /** The offset that is meant in each span. It lies outside the span where the partition does not reach that far. */
    Map<TopicPartition, Long> wanted(ClusterSession cluster, List<PartitionOffsets> spans);

    /** {@code label} names the option or parameter in a refusal. A bare number is always an offset. */
    static LogPlace parse(String label, String text, Instant now) {
        if (text.equalsIgnoreCase("start") || text.equalsIgnoreCase("end")) {
            return Edge.valueOf(text.toUpperCase(Locale.ROOT));
        }
        Optional<LogPlace> offset = offsetIn(text);
        if (offset.isPresent()) {
            return offset.get();
        }
        List<String> pairs = List.of(text.split(",", -1));
        if (pairs.stream().allMatch(pair -> pair.matches("(0|[1-9]\\d{0,8}):(0|[1-9]\\d{0,17})"))) {
            Map<Integer, Long> offsets = new HashMap<>();
            for (String pair : pairs) {
                int colon = pair.indexOf(':');
                Integer partition = Integer.valueOf(pair.substring(0, colon));
                if (offsets.put(partition, Long.valueOf(pair.substring(colon + 1))) != null) {
                    throw AdminRefusal.Kind.MALFORMED.because(
                            label + " cannot be '" + text + "'; it names partition " + partition + " twice");
                }
            }
            return new Cursor(offsets);
        }
        return new AtTime(TimeText.parse(text, now)
                .orElseThrow(() ->
                        AdminRefusal.Kind.MALFORMED.because(label + " cannot be '" + text + "'; expected " + FORMS)));
    }

    /** Such as 1500, or 1,500 as pages show it. */
    static Optional<LogPlace> offsetIn(String text) {
        return text.matches("\\d{1,18}|[1-9]\\d{0,2}(,\\d{3}){1,5}")
                ? Optional.of(new Offset(Long.parseLong(text.replace(",", ""))))
                : Optional.empty();
    }

    /** The text that {@link #parse} takes for these offsets of one topic. */
    static String cursorOf(Map<TopicPartition, Long> offsets) {
        return offsets.entrySet().stream()
                .sorted(Comparator.comparing(entry -> entry.getKey().partition()))
                .map(entry -> entry.getKey().partition() + ":" + entry.getValue())
                .collect(Collectors.joining(","));
    }

    /** The nearest offset that each span has. */
    default Map<TopicPartition, Long> nearest(ClusterSession cluster, List<PartitionOffsets> spans) {
        Map<TopicPartition, Long> wanted = wanted(cluster, spans);
        return each(spans, span -> span.clamp(requireNonNull(wanted.get(span.partition()))));
    }

    /** As {@link #nearest}, but an offset that was never written is a mistake, and is not taken for the end. */
    default Resolved resolve(ClusterSession cluster, List<PartitionOffsets> spans) {
        Map<TopicPartition, Long> wanted = wanted(cluster, spans);
        Map<TopicPartition, Long> offsets = new HashMap<>();
        int early = 0;
        int late = 0;
        for (PartitionOffsets span : spans) {
            long offset = requireNonNull(wanted.get(span.partition()));
            if (this instanceof Cursor cursor
                    && !cursor.offsets().containsKey(span.partition().partition())) {
                throw AdminRefusal.Kind.IMPOSSIBLE.because("No offset is given for " + span.partition());
            }
            if (offset > span.end() && !(this instanceof AtTime)) {
                throw AdminRefusal.Kind.IMPOSSIBLE.because(
                        "Offset %d is past the end of %s, which is %d".formatted(offset, span.partition(), span.end()));
            }
            early += offset < span.start() ? 1 : 0;
            late += offset > span.end() ? 1 : 0;
            offsets.put(span.partition(), span.clamp(offset));
        }
        return new Resolved(this, offsets, early, late);
    }

    private static Map<TopicPartition, Long> each(
            List<PartitionOffsets> spans, Function<PartitionOffsets, Long> offset) {
        return spans.stream().collect(Collectors.toMap(PartitionOffsets::partition, offset));
    }

    /** The counts are of the partitions in which the place was moved. */
    record Resolved(LogPlace place, Map<TopicPartition, Long> offsets, int movedToStart, int movedToEnd) {
        /** Sentences on how the place was understood, where that is not plain from the offsets. */
        public List<String> notes() {
            List<String> notes = new ArrayList<>();
            if (place instanceof AtTime at) {
                OffsetDateTime utc = at.time().withOffsetSameInstant(ZoneOffset.UTC);
                notes.add("The time is " + (utc.equals(at.time()) ? "" : words(at.time()) + ", which is ") + words(utc)
                        + ".");
            }
            if (movedToStart > 0) {
                notes.add("In %s %s, so the position was moved to the start."
                        .formatted(
                                some(movedToStart),
                                place instanceof AtTime
                                        ? "that time is before the first record"
                                        : "that offset has been deleted"));
            }
            if (movedToEnd > 0) {
                notes.add("In " + some(movedToEnd)
                        + " that time is after the last record, so the position was moved to the end.");
            }
            return notes;
        }

        private static String words(OffsetDateTime time) {
            return time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time) + " UTC"
                    + (time.getOffset().equals(ZoneOffset.UTC) ? "" : time.getOffset());
        }

        private String some(int partitions) {
            return offsets.size() == 1 ? "this partition" : partitions + " of " + offsets.size() + " partitions";
        }
    }

    enum Edge implements LogPlace {
        START,
        END;

        @Override
        public Map<TopicPartition, Long> wanted(ClusterSession cluster, List<PartitionOffsets> spans) {
            return each(spans, this == START ? PartitionOffsets::start : PartitionOffsets::end);
        }
    }

    record Offset(long offset) implements LogPlace {
        @Override
        public Map<TopicPartition, Long> wanted(ClusterSession cluster, List<PartitionOffsets> spans) {
            return each(spans, span -> offset);
        }
    }

    /** A partition that it does not name is newer than it, and so is meant from its start. */
    record Cursor(Map<Integer, Long> offsets) implements LogPlace {
        @Override
        public Map<TopicPartition, Long> wanted(ClusterSession cluster, List<PartitionOffsets> spans) {
            return each(spans, span -> offsets.getOrDefault(span.partition().partition(), 0L));
        }
    }

    /** The first record stamped at or after the time, so every record before it is older; or else the end. */
    record AtTime(OffsetDateTime time) implements LogPlace {
        @Override
        public Map<TopicPartition, Long> wanted(ClusterSession cluster, List<PartitionOffsets> spans) {
            // Negative timestamps are commands in the protocol: -1 asks for the end.
            long millis = Math.max(0, time.toInstant().toEpochMilli());
            var found = PartitionOffsets.find(
                    cluster,
                    spans.stream().map(PartitionOffsets::partition).toList(),
                    OffsetSpec.forTimestamp(millis),
                    IsolationLevel.READ_UNCOMMITTED);
            // The spans were read before the look-up, so their ends hide no record that it did not see.
            return each(spans, span -> {
                var first = requireNonNull(found.get(span.partition()));
                if (span.start() == span.end()) {
                    return span.end();
                } else if (first.offset() < 0) {
                    return Long.MAX_VALUE;
                }
                return first.offset() <= span.start() && first.timestamp() > millis ? -1 : span.clamp(first.offset());
            });
        }
    }
}
