package dev.weir.embedded;

import dev.weir.broker.stats.TrafficStats;
import dev.weir.console.metrics.MetricFamilies;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import org.apache.kafka.common.protocol.ApiKeys;

/** A broker's bytes and errors as series, for each API that has been used. */
record ApiMetrics(TrafficStats stats) implements MultiCollector {
    @Override
    public MetricSnapshots collect() {
        MetricFamilies families = new MetricFamilies();
        for (ApiKeys api : ApiKeys.values()) {
            TrafficStats.Traffic traffic = stats.of(api);
            if (traffic.receivedBytes() > 0) {
                Labels labels = Labels.of("api", api.name);
                families.counter("weir_broker_received_bytes", "Bytes of requests.", labels, traffic.receivedBytes());
                families.counter("weir_broker_sent_bytes", "Bytes of responses.", labels, traffic.sentBytes());
                traffic.errors()
                        .forEach((failure, count) -> families.counter(
                                "weir_broker_errors", "Error codes in responses.", labelsOf(failure), count));
            }
        }
        return families.snapshots();
    }

    static Labels labelsOf(TrafficStats.ApiFailure failure) {
        return Labels.of("api", failure.api().name, "error", failure.error().name());
    }
}
