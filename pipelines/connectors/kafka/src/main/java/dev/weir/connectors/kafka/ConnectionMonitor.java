package dev.weir.connectors.kafka;

import dev.weir.pipeline.api.Intake;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.errors.TimeoutException;

/** Tells the pipeline whether the cluster answers. The consumer itself only keeps trying, and says nothing. */
final class ConnectionMonitor {
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(4);
    private static final Duration PROBE_TIME = Duration.ofSeconds(2);
    private static final int FAILURES_PER_COMPLAINT = 15;

    private final Consumer<?, ?> consumer;
    private final Intake intake;
    private final String brokers;
    private final Metric responses;
    private Object lastResponses = 0.0;
    private long checkAtNanos;
    private int failures;

    ConnectionMonitor(Consumer<?, ?> consumer, Intake intake, String brokers) {
        this.consumer = consumer;
        this.intake = intake;
        this.brokers = brokers;
        this.responses = consumer.metrics().values().stream()
                .filter(metric -> metric.metricName().group().equals("consumer-metrics")
                        && metric.metricName().name().equals("response-total"))
                .findFirst()
                .orElseThrow();
    }

    /** The cluster's topics, or nothing if it does not answer in time. */
    Optional<Map<String, List<PartitionInfo>>> probe() {
        return probe(PROBE_TIME);
    }

    private Optional<Map<String, List<PartitionInfo>>> probe(Duration patience) {
        try {
            Map<String, List<PartitionInfo>> topics = consumer.listTopics(patience);
            noteAnswer();
            return Optional.of(topics);
        } catch (TimeoutException e) {
            if (failures++ % FAILURES_PER_COMPLAINT == 0) {
                intake.disconnected(new IOException("no answer from " + brokers));
            }
            return Optional.empty();
        } finally {
            lastResponses = responses.metricValue();
            checkAtNanos = System.nanoTime() + LONGEST_SILENCE.toNanos();
        }
    }

    /** Costs a request only if fetches and heartbeats have brought no answer for a while. */
    void check(InputFields.Reading reading) {
        if (System.nanoTime() - checkAtNanos < 0) {
            return;
        }
        Object now = responses.metricValue();
        if (now.equals(lastResponses)) {
            probe(reading.waitBetweenPolls(PROBE_TIME));
        } else {
            noteAnswer();
            lastResponses = now;
            checkAtNanos = System.nanoTime() + LONGEST_SILENCE.toNanos();
        }
    }

    private void noteAnswer() {
        failures = 0;
        intake.connected();
    }
}
