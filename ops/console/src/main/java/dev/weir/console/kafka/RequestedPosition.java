package dev.weir.console.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.http.HttpRefusal;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** A place in each of some partitions, as a request names it. */
public sealed interface RequestedPosition {
    /** The offset meant in each span, always within it. */
    Map<TopicPartition, Long> resolve(ClusterSession cluster, List<PartitionOffsets> spans);

    static RequestedPosition parse(String parameter, String text) {
        if (text.equals("start") || text.equals("end")) {
            return text.equals("start") ? Edge.START : Edge.END;
        }
        if (text.matches("\\d{1,18}")) {
            return new Offset(Long.parseLong(text));
        }
        String[] pairs = text.split(",", -1);
        if (Stream.of(pairs).allMatch(pair -> pair.matches("\\d{1,9}:\\d{1,18}"))) {
            Map<Integer, Long> offsets = new HashMap<>();
            for (String pair : pairs) {
                int colon = pair.indexOf(':');
                offsets.put(Integer.valueOf(pair.substring(0, colon)), Long.valueOf(pair.substring(colon + 1)));
            }
            return new Cursor(offsets);
        }
        try {
            return new Time(OffsetDateTime.parse(text).toInstant().toEpochMilli());
        } catch (DateTimeParseException | ArithmeticException e) {
            throw HttpRefusal.badRequest("'" + parameter + "' cannot be '" + text
                    + "'; expected start, end, an offset, or a time with its zone, such as 2025-01-31T12:00:00Z");
        }
    }

    /** The text that {@link #parse} takes for these offsets of one topic. */
    static String cursorOf(Map<TopicPartition, Long> offsets) {
        return offsets.entrySet().stream()
                .sorted(Comparator.comparing(entry -> entry.getKey().partition()))
                .map(entry -> entry.getKey().partition() + ":" + entry.getValue())
                .collect(Collectors.joining(","));
    }

    /** For a change, an offset that was never written is a mistake, and must not be taken for the end. */
    default void requireWithin(List<PartitionOffsets> spans) {
        for (PartitionOffsets span : spans) {
            long offset = namedIn(span).orElse(0);
            if (offset > span.end()) {
                throw HttpRefusal.badRequest(
                        "Offset %d is past the end of %s, which is %d".formatted(offset, span.partition(), span.end()));
            }
        }
    }

    /** The offset, if it was given as a number. */
    default OptionalLong namedIn(PartitionOffsets span) {
        return OptionalLong.empty();
    }

    private static Map<TopicPartition, Long> each(
            List<PartitionOffsets> spans, Function<PartitionOffsets, Long> offset) {
        return spans.stream()
                .collect(Collectors.toMap(PartitionOffsets::partition, span -> span.clamp(offset.apply(span))));
    }

    enum Edge implements RequestedPosition {
        START,
        END;

        @Override
        public Map<TopicPartition, Long> resolve(ClusterSession cluster, List<PartitionOffsets> spans) {
            return each(spans, this == START ? PartitionOffsets::start : PartitionOffsets::end);
        }
    }

    record Offset(long offset) implements RequestedPosition {
        @Override
        public OptionalLong namedIn(PartitionOffsets span) {
            return OptionalLong.of(offset);
        }

        @Override
        public Map<TopicPartition, Long> resolve(ClusterSession cluster, List<PartitionOffsets> spans) {
            return each(spans, span -> offset);
        }
    }

    /** A partition that it does not name is newer than it, and so is meant from its start. */
    record Cursor(Map<Integer, Long> offsets) implements RequestedPosition {
        @Override
        public OptionalLong namedIn(PartitionOffsets span) {
            Long offset = offsets.get(span.partition().partition());
            if (offset == null) {
                throw HttpRefusal.badRequest("No offset is given for " + span.partition());
            }
            return OptionalLong.of(offset);
        }

        @Override
        public Map<TopicPartition, Long> resolve(ClusterSession cluster, List<PartitionOffsets> spans) {
            return each(spans, span -> offsets.getOrDefault(span.partition().partition(), 0L));
        }
    }

    /** The first record stamped at or after the time, or else the end. */
    record Time(long millis) implements RequestedPosition {
        @Override
        public Map<TopicPartition, Long> resolve(ClusterSession cluster, List<PartitionOffsets> spans) {
            // Negative timestamps are commands in the protocol: -1 asks for the end.
            Map<TopicPartition, Long> found = cluster.offsets(
                    spans.stream().map(PartitionOffsets::partition).toList(),
                    OffsetSpec.forTimestamp(Math.max(0, millis)),
                    IsolationLevel.READ_UNCOMMITTED);
            return each(spans, span -> {
                long offset = requireNonNull(found.get(span.partition()));
                return offset < 0 ? span.end() : offset;
            });
        }
    }
}
