package dev.weir.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Context;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.jspecify.annotations.Nullable;

/** Where a pipeline's Kafka outputs that write exactly once meet the input whose offsets their transactions carry. */
final class ExactlyOnce {
    private static final String NEEDS =
            "exactly_once needs the pipeline's only input to read from Kafka, as a member of a consumer_group";

    private final boolean hasWindows;
    private @Nullable Map<String, Object> producer;
    private boolean hasInput;

    private ExactlyOnce(boolean hasWindows) {
        this.hasWindows = hasWindows;
    }

    static ExactlyOnce of(Context context) {
        return context.shared(ExactlyOnce.class, () -> new ExactlyOnce(context.hasWindows()));
    }

    /** All such outputs write through one producer. */
    void addOutput(Map<String, Object> properties) {
        FieldList.require(
                !hasWindows, "exactly_once cannot follow a system_window, whose records outlast a transaction");
        if (producer != null) {
            Set<String> differing = new TreeSet<>(producer.keySet());
            differing.addAll(properties.keySet());
            differing.removeIf(name -> Objects.equals(requireNonNull(producer).get(name), properties.get(name)));
            FieldList.require(
                    differing.isEmpty(),
                    "outputs with exactly_once share a producer, but differ in its " + String.join(", ", differing));
        }
        producer = properties;
    }

    /** Adapts the consumer's properties, and returns the producer's. Empty if no output writes exactly once. */
    Optional<Map<String, Object>> addInput(Map<String, Object> consumer, InputFields.Reading reading) {
        if (producer == null) {
            return Optional.empty();
        }
        FieldList.require(
                !hasInput
                        && reading.commits()
                        && reading.selection().partitions().isEmpty(),
                NEEDS);
        FieldList.require(
                reading.commitPeriod().toMillis()
                        < (Integer) requireNonNull(producer.get("transaction.timeout.ms")) / 2,
                "with exactly_once, commit_period must be less than half of the output's transaction_timeout");
        hasInput = true;
        consumer.put("isolation.level", "read_committed");
        // An eager member commits before it rejoins. A cooperative one reads on, and a new generation would fail its
        // commit.
        consumer.put("partition.assignment.strategy", List.of(RangeAssignor.class, CooperativeStickyAssignor.class));
        Map<String, Object> properties = new HashMap<>(producer);
        properties.putIfAbsent(
                "transactional.id",
                consumer.get("group.id") + "-" + consumer.getOrDefault("group.instance.id", UUID.randomUUID()));
        return Optional.of(properties);
    }

    void requireInput() throws IOException {
        if (!hasInput) {
            throw new IOException(NEEDS);
        }
    }
}
