package dev.weir.console.history;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A fixed number of samples of a bounded number of series. A group has a series for each topic, so that a plot can
 * leave out the topics that its caller may not see. Safe to use from any thread.
 */
public final class PlotHistory {
    public static final Duration SPAN = Duration.ofHours(1);
    static final Duration PERIOD = Duration.ofSeconds(10);

    /** What the most series take. */
    private static final long MOST_BYTES = 20_000_000;

    /** {@code part} is a group's topic, and otherwise empty. */
    record Key(PlotKind kind, String name, String part) {}

    /** The values are by line and then by time, and NaN where unknown. */
    public record Plot(List<Long> timesMillis, List<List<Double>> values) {}

    private record Owner(PlotKind kind, String name) {}

    private final int maxSeries;
    private final int maxActiveSeries;
    private final long[] timesMillis;
    private final Map<Owner, Map<String, PlotSeries>> series = new HashMap<>();
    private long samples;
    private boolean full;

    PlotHistory(long maxBytes) {
        this((int) SPAN.dividedBy(PERIOD), within(maxBytes, 20_000), within(maxBytes, 2000));
    }

    private static int within(long maxBytes, int mostSeries) {
        return (int) (Math.min(maxBytes, MOST_BYTES) * mostSeries / MOST_BYTES);
    }

    /** A series outlives its group by an hour, and keeps the name. */
    private static long weightOf(String name) {
        return 1 + name.length() / 200L;
    }

    PlotHistory(int slots, int maxSeries, int maxActiveSeries) {
        timesMillis = new long[slots];
        this.maxSeries = maxSeries;
        this.maxActiveSeries = maxActiveSeries;
    }

    /** Where there is no room for all, the series that are there stay, and new ones are taken in the sample's order. */
    synchronized void add(long nowMillis, Map<Key, double[]> sample) {
        int slot = (int) (samples++ % timesMillis.length);
        timesMillis[slot] = nowMillis;
        all().forEach(each -> each.clear(slot));
        series.values().forEach(parts -> parts.values().removeIf(PlotSeries::isEmpty));
        series.values().removeIf(Map::isEmpty);

        long count = series.entrySet().stream()
                .mapToLong(owner ->
                        weightOf(owner.getKey().name()) * owner.getValue().size())
                .sum();
        long active = all().filter(PlotSeries::storesNumbers).count();
        for (Map.Entry<Key, double[]> entry : sample.entrySet()) {
            Key key = entry.getKey();
            Owner owner = new Owner(key.kind(), key.name());
            PlotSeries target = series.getOrDefault(owner, Map.of()).get(key.part());
            if (target == null && count < maxSeries) {
                count += weightOf(key.name());
                target = new PlotSeries(timesMillis.length, key.kind().lines().size());
                series.computeIfAbsent(owner, unused -> new HashMap<>(2)).put(key.part(), target);
            }
            if (target != null) {
                boolean stored = target.storesNumbers();
                target.set(slot, entry.getValue(), active < maxActiveSeries);
                active += !stored && target.storesNumbers() ? 1 : 0;
            }
        }
        full = count >= maxSeries || active >= maxActiveSeries;
    }

    private Stream<PlotSeries> all() {
        return series.values().stream().flatMap(parts -> parts.values().stream());
    }

    /** Whether some series are not being kept, for want of room. */
    public synchronized boolean isFull() {
        return full;
    }

    public synchronized Plot plot(PlotKind kind, String name, Predicate<String> seesPart, long nowMillis) {
        List<PlotSeries> parts = series.getOrDefault(new Owner(kind, name), Map.of()).entrySet().stream()
                .filter(part -> seesPart.test(part.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        List<Integer> slots = LongStream.range(Math.max(0, samples - timesMillis.length), samples)
                .mapToObj(sample -> (int) (sample % timesMillis.length))
                .filter(slot -> nowMillis - timesMillis[slot] <= SPAN.toMillis())
                .toList();
        return new Plot(
                slots.stream().map(slot -> timesMillis[slot]).toList(),
                IntStream.range(0, kind.lines().size())
                        .mapToObj(line -> slots.stream()
                                .map(slot -> total(kind, parts, slot, line))
                                .toList())
                        .toList());
    }

    /** One unknown part makes the whole unknown, since the others would pass for it. */
    private static double total(PlotKind kind, List<PlotSeries> parts, int slot, int line) {
        boolean any = false;
        double total = 0;
        for (PlotSeries part : parts) {
            if (part.has(slot)) {
                any = true;
                total = kind.combine(line, total, part.get(slot, line));
            }
        }
        return any ? total : Double.NaN;
    }
}
