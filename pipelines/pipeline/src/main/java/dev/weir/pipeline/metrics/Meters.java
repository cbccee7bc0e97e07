package dev.weir.pipeline.metrics;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/** The series of one pipeline, seen from one of its components, whose labels every series made here carries. */
public final class Meters {
    record Series(String name, Map<String, String> labels) {}

    final Map<Series, LongAdder> counters;
    final Map<Series, DoubleAdder> sums;
    final Map<Series, LatencySummary> latencies;
    final Map<Series, DoubleSupplier> gauges;
    private final Map<String, String> labels;

    public Meters(Map<String, String> labels) {
        this(
                new ConcurrentHashMap<>(),
                new ConcurrentHashMap<>(),
                new ConcurrentHashMap<>(),
                new ConcurrentHashMap<>(),
                labels);
    }

    private Meters(
            Map<Series, LongAdder> counters,
            Map<Series, DoubleAdder> sums,
            Map<Series, LatencySummary> latencies,
            Map<Series, DoubleSupplier> gauges,
            Map<String, String> labels) {
        this.counters = counters;
        this.sums = sums;
        this.latencies = latencies;
        this.gauges = gauges;
        this.labels = labels;
    }

    public Meters of(String label, String path) {
        return new Meters(counters, sums, latencies, gauges, with(Map.of("label", label, "path", path)));
    }

    public LongAdder counter(String name) {
        return counter(name, Map.of());
    }

    public LongAdder counter(String name, Map<String, String> more) {
        return counters.computeIfAbsent(new Series(name, with(more)), unused -> new LongAdder());
    }

    public DoubleAdder sum(String name, Map<String, String> more) {
        return sums.computeIfAbsent(new Series(name, with(more)), unused -> new DoubleAdder());
    }

    public LatencySummary latency(String name) {
        return latency(name, Map.of());
    }

    public LatencySummary latency(String name, Map<String, String> more) {
        return latencies.computeIfAbsent(new Series(name, with(more)), unused -> new LatencySummary());
    }

    /** Returns the action that removes the gauge. */
    public Runnable gauge(String name, Map<String, String> more, DoubleSupplier value) {
        Series series = new Series(name, with(more));
        gauges.put(series, value);
        return () -> gauges.remove(series, value);
    }

    /** The sum of the pipeline's counters that have this name and at least these labels. */
    public long total(String name, Map<String, String> wanted) {
        return Stream.<Map.Entry<Series, ? extends Number>>concat(
                        counters.entrySet().stream(), sums.entrySet().stream())
                .filter(entry -> entry.getKey().name().equals(name)
                        && entry.getKey().labels().entrySet().containsAll(wanted.entrySet()))
                .mapToLong(entry -> entry.getValue().longValue())
                .sum();
    }

    private Map<String, String> with(Map<String, String> more) {
        Map<String, String> all = new TreeMap<>(more);
        all.putAll(labels);
        return all;
    }
}
