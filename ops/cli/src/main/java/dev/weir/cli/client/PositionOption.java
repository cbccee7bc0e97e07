package dev.weir.cli.client;

import static java.util.Objects.requireNonNull;

import dev.weir.cli.terminal.CommandFailure;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** A place in a partition, as a user names it. */
public sealed interface PositionOption {
    String FORMS = "start, end, an offset, a time such as 2025-01-31T12:00:00Z, or an age such as 15m";

    /** The offset meant in each span, always within it. */
    Map<TopicPartition, Long> resolve(ClusterClients cluster, List<OffsetRange> spans);

    static PositionOption parse(String option, String text, Instant now) {
        if (text.equalsIgnoreCase("start")) {
            return Edge.START;
        }
        if (text.equalsIgnoreCase("end")) {
            return Edge.END;
        }
        if (text.matches("\\d{1,18}")) {
            return new Offset(Long.parseLong(text));
        }
        return new Time(TimeOptions.parse(text, now)
                .orElseThrow(() -> CommandFailure.usage(option + " cannot be '" + text + "'; expected " + FORMS)));
    }

    private static Map<TopicPartition, Long> each(List<OffsetRange> spans, Function<OffsetRange, Long> offset) {
        return spans.stream().collect(Collectors.toMap(OffsetRange::partition, offset));
    }

    enum Edge implements PositionOption {
        START,
        END;

        @Override
        public Map<TopicPartition, Long> resolve(ClusterClients cluster, List<OffsetRange> spans) {
            return each(spans, this == START ? OffsetRange::start : OffsetRange::end);
        }
    }

    /** An offset that was deleted stands for the start. One that was never written is a mistake. */
    record Offset(long offset) implements PositionOption {
        @Override
        public Map<TopicPartition, Long> resolve(ClusterClients cluster, List<OffsetRange> spans) {
            for (OffsetRange span : spans) {
                if (offset > span.end()) {
                    throw CommandFailure.of("Offset %d is past the end of %s, which is %d"
                            .formatted(offset, span.partition(), span.end()));
                }
            }
            return each(spans, span -> span.clamp(offset));
        }
    }

    /** The first record stamped at or after the time, so every record before it is older; or else the end. */
    record Time(Instant time) implements PositionOption {
        @Override
        public Map<TopicPartition, Long> resolve(ClusterClients cluster, List<OffsetRange> spans) {
            // Negative timestamps are commands in the protocol: -1 asks for the end.
            OffsetSpec spec = OffsetSpec.forTimestamp(Math.max(0, time.toEpochMilli()));
            List<TopicPartition> partitions =
                    spans.stream().map(OffsetRange::partition).toList();
            Map<TopicPartition, Long> found = cluster.offsets(partitions, spec, IsolationLevel.READ_UNCOMMITTED);
            // The spans were read before the look-up, so their ends hide no record that it did not see.
            return each(spans, span -> {
                long offset = requireNonNull(found.get(span.partition()));
                return offset < 0 ? span.end() : span.clamp(offset);
            });
        }
    }
}
