package dev.weir.lag.kafka;

import dev.weir.lag.FigureValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** When a partition's offsets arrived, as far as watching its end offset can tell. */
final class OffsetArrivals {
    private static final int MOST_POINTS = 64;

    /** The pace of a few seconds says nothing about last week. */
    private static final int MOST_EXTRAPOLATION = 1000;

    private final List<Point> points = new ArrayList<>(2);

    private record Point(long nanos, long endOffset) {}

    void add(long nanos, long endOffset) {
        int size = points.size();
        if (size > 1 && points.get(size - 2).endOffset == endOffset) {
            // Both ends of a quiet spell are kept, so that a burst after it is not spread over it.
            points.remove(size - 1);
        }
        points.add(new Point(nanos, endOffset));
        if (points.size() > MOST_POINTS) {
            points.remove(leastTellingPoint(nanos));
        }
    }

    /** The one without which an age would be wrong by the smallest fraction. */
    private int leastTellingPoint(long nowNanos) {
        int least = 1;
        double leastError = Double.MAX_VALUE;
        for (int i = 1; i < points.size() - 1; i++) {
            Point point = points.get(i);
            double age = (double) (nowNanos - point.nanos);
            double error = Math.abs(ageBetween(points.get(i - 1), points.get(i + 1), point.endOffset, nowNanos) - age);
            if (error / (age + 1) < leastError) {
                least = i;
                leastError = error / (age + 1);
            }
        }
        return least;
    }

    double watchedSeconds() {
        return (points.get(points.size() - 1).nanos - points.get(0).nanos) / 1e9;
    }

    /** Null if the offset was there before the watch began. */
    @Nullable
    FigureValue waitOf(long offset) {
        return offset < points.get(0).endOffset ? null : FigureValue.estimate(ageOf(offset) / 1e9);
    }

    /**
     * The time that production took to get from one offset to another, found by summing it backwards. Beyond the
     * watch it is taken to have kept its mean pace. Null if none was seen, or too little to go by.
     */
    @Nullable
    FigureValue secondsBetween(long first, long last) {
        Point oldest = points.get(0);
        Point newest = points.get(points.size() - 1);
        long seen = newest.endOffset - oldest.endOffset;
        if (first >= last) {
            return FigureValue.estimate(0);
        }
        if (first < oldest.endOffset && oldest.endOffset - first > seen * MOST_EXTRAPOLATION) {
            return null;
        }
        return FigureValue.estimate((ageOf(first) - ageOf(last)) / 1e9);
    }

    private double ageOf(long offset) {
        Point newest = points.get(points.size() - 1);
        if (offset < points.get(0).endOffset) {
            return ageBetween(points.get(0), newest, offset + 1, newest.nanos);
        }
        for (int i = 1; i < points.size(); i++) {
            if (points.get(i).endOffset > offset) {
                return ageBetween(points.get(i - 1), points.get(i), offset + 1, newest.nanos);
            }
        }
        return 0;
    }

    /** How long ago the end was at this offset, on the straight line through two points. */
    private static double ageBetween(Point from, Point to, long endOffset, long nowNanos) {
        double share = (double) (endOffset - from.endOffset) / Math.max(1, to.endOffset - from.endOffset);
        return (double) (nowNanos - from.nanos) - share * (double) (to.nanos - from.nanos);
    }
}
