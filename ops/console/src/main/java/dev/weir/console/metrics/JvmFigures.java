package dev.weir.console.metrics;

import io.prometheus.metrics.instrumentation.jvm.JvmBufferPoolMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmClassLoadingMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmRuntimeInfoMetric;
import io.prometheus.metrics.instrumentation.jvm.JvmThreadsMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;

/** The JVM's own figures, under the names that Prometheus's Java client gives them. Nothing is loaded before the first scrape. */
public final class JvmFigures {
    private static final PrometheusRegistry REGISTRY = new PrometheusRegistry();

    static {
        // Not the whole set, of which one listens to every collection and another runs a diagnostic command.
        JvmMemoryMetrics.builder().register(REGISTRY);
        JvmBufferPoolMetrics.builder().register(REGISTRY);
        JvmGarbageCollectorMetrics.builder().register(REGISTRY);
        JvmThreadsMetrics.builder().register(REGISTRY);
        JvmClassLoadingMetrics.builder().register(REGISTRY);
        JvmRuntimeInfoMetric.builder().register(REGISTRY);
        ProcessMetrics.builder().register(REGISTRY);
    }

    private JvmFigures() {}

    public static MetricSnapshots collect() {
        return REGISTRY.scrape();
    }
}
