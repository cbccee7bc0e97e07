package dev.weir.log.lane;

import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentAudit;
import dev.weir.log.segment.SegmentCopy;
import dev.weir.log.segment.SegmentRepair;
import dev.weir.log.segment.SegmentStore;
import java.io.SyncFailedException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks each segment that a read, a start or the scrubber suspects, and repairs it if it is damaged, one at a time. A
 * suspicion is only ever a reason to look. Belongs to the lane's loop.
 */
final class SegmentRepairer {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentRepairer.class);

    /** The wait doubles after each failure, up to some 17 minutes. */
    private static final int MOST_DOUBLINGS = 10;

    /** Another replica may be a moment behind, so one failure does not show that it lacks the segment. */
    private static final int FAILURES_UNTIL_UNMATCHED = 4;

    private final StoredLane lane;
    private final SegmentStore segments;
    private final Consumer<Throwable> onSyncFailure;
    private final Set<Segment> suspects = new LinkedHashSet<>();
    private final Map<Segment, Finding> damaged = new LinkedHashMap<>();
    private Supplier<Map<String, SegmentCopy.Source>> replicas = Map::of;
    private boolean busy;
    private volatile @Nullable SegmentDamage summary;

    SegmentRepairer(StoredLane lane, Consumer<Throwable> onSyncFailure) {
        this.lane = lane;
        this.onSyncFailure = onSyncFailure;
        segments = lane.segments;
    }

    void copyFrom(Supplier<Map<String, SegmentCopy.Source>> otherReplicas) {
        replicas = otherReplicas;
    }

    /** Null while no segment is known to be damaged. Callable from any thread. */
    @Nullable
    SegmentDamage damage() {
        return summary;
    }

    List<Segment> damagedSegments() {
        return List.copyOf(damaged.keySet());
    }

    void tick() {
        segments.takeSuspects(lane.state::segments).stream()
                .filter(segment -> !damaged.containsKey(segment))
                .forEach(suspects::add);
        long nowNanos = lane.background.loop().nowNanos();
        damaged.keySet().removeIf(segment -> !segments.keepsFilesOf(segment));
        damaged.forEach((segment, finding) -> {
            if (nowNanos - finding.retryAtNanos() >= 0) {
                suspects.add(segment);
            }
        });
        next();
    }

    private void next() {
        summary = damaged.values().stream()
                .max(Comparator.comparingInt(Finding::failures))
                .map(worst -> new SegmentDamage(worst.text(), worst.failures() >= FAILURES_UNTIL_UNMATCHED))
                .orElse(null);
        suspects.removeIf(segment -> !segments.keepsFilesOf(segment));
        if (!busy && !suspects.isEmpty()) {
            Segment segment = suspects.iterator().next();
            busy = true;
            lane.background.run(
                    () -> segments.reopenFilesOf(segment), () -> check(segment), bug -> finishRepair(segment));
        }
    }

    private void check(Segment segment) {
        SegmentAudit audit = new SegmentAudit(segment);
        segments.whenWritten(
                segment,
                () -> lane.background.run(
                        () -> audit.run(lane.storage.disk()),
                        () -> {
                            damaged.remove(segment);
                            finishRepair(segment);
                        },
                        damage -> repair(audit, damage)));
    }

    private void repair(SegmentAudit audit, Throwable damage) {
        Segment segment = audit.segment();
        if (!segments.keepsFilesOf(segment)) {
            finishRepair(segment);
            return;
        }
        String text = String.valueOf(damage.getMessage());
        Finding finding = damaged.computeIfAbsent(segment, unused -> {
            LOG.error(
                    "Offsets {} to {} of a partition in {} need repair: {}",
                    segment.baseOffset(),
                    audit.endOffset() - 1,
                    lane.id,
                    text);
            lane.storage.damage().countFound(DamageCounts.Subject.SEGMENT);
            return new Finding(text, 0, lane.background.loop().nowNanos());
        });
        next();
        Map<String, SegmentCopy.Source> sources = replicas.get();
        lane.background.call(
                new SegmentRepair(segments, audit, sources)::run,
                origin -> {
                    LOG.info("Repaired from {}: {}", origin, text);
                    lane.storage.damage().countRepaired(DamageCounts.Subject.SEGMENT);
                    damaged.remove(segment);
                    finishRepair(segment);
                },
                failure -> failed(segment, finding, failure, sources.isEmpty()));
    }

    private void failed(Segment segment, Finding finding, Throwable failure, boolean isAlone) {
        if (failure instanceof SyncFailedException) {
            onSyncFailure.accept(failure);
            return;
        }
        if (finding.failures() == (isAlone ? 0 : FAILURES_UNTIL_UNMATCHED - 1) && segments.keepsFilesOf(segment)) {
            LOG.warn(
                    "{}. It cannot be repaired yet: {}.{}",
                    finding.text(),
                    failure.getMessage(),
                    isAlone
                            ? " Only reads of that place fail. Trim or delete the topic, or stop the node and run 'weir storage repair'"
                            : "");
        }
        long waitNanos = TimeUnit.SECONDS.toNanos(1L << Math.min(finding.failures(), MOST_DOUBLINGS));
        damaged.put(
                segment,
                new Finding(
                        finding.text(),
                        finding.failures() + 1,
                        lane.background.loop().nowNanos() + waitNanos));
        finishRepair(segment);
    }

    private void finishRepair(Segment segment) {
        suspects.remove(segment);
        busy = false;
        next();
    }

    private record Finding(String text, int failures, long retryAtNanos) {}
}
