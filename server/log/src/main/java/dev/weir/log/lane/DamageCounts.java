package dev.weir.log.lane;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** How often a node has found damage, and how often it has repaired it. Safe to use from any thread. */
public final class DamageCounts {
    private final Map<Subject, LongAdder> found = new EnumMap<>(Subject.class);
    private final Map<Subject, LongAdder> repaired = new EnumMap<>(Subject.class);

    public DamageCounts() {
        for (Subject subject : Subject.values()) {
            found.put(subject, new LongAdder());
            repaired.put(subject, new LongAdder());
        }
    }

    public void countFound(Subject subject) {
        requireNonNull(found.get(subject)).increment();
    }

    public void countRepaired(Subject subject) {
        requireNonNull(repaired.get(subject)).increment();
    }

    public long found(Subject subject) {
        return requireNonNull(found.get(subject)).sum();
    }

    public long repaired(Subject subject) {
        return requireNonNull(repaired.get(subject)).sum();
    }

    /** What has to be made again. */
    public enum Subject {
        SEGMENT,
        CHECKPOINT,
        /** The node's whole copy of a lane. */
        REPLICA
    }
}
