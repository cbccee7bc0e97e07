package dev.weir.log.lane;

import dev.weir.log.loop.Loop;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentAudit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads a replica's checkpoint and every segment on its disk, slowly and over and over, so that damage is found while
 * another copy is still sound. Belongs to the lane's loop.
 */
final class SegmentScrubber {
    /** A start has other work for the disk. */
    private static final long FIRST_DELAY_MILLIS = 60_000;

    private static final int STEP_BYTES = 1024 * 1024;

    /** What opening a file and seeking in it count as, so that many small segments are throttled too. */
    private static final int LEAST_STEP_BYTES = 32 * 1024;

    private final StoredLane lane;
    private final ScrubSchedule schedule;
    private final Loop loop;
    private final Runnable onDamagedCheckpoint;
    private final Queue<Segment> remaining = new ArrayDeque<>();
    private long passBeganNanos;
    private Loop.@Nullable Alarm alarm;
    private boolean stopped;
    private long intervalMillis;
    private long bytesPerSecond;

    /** Ends the present wait, and begins what a new schedule asks in its place. Null while a read is under way. */
    private @Nullable Runnable reschedule;

    SegmentScrubber(StoredLane lane, Runnable onDamagedCheckpoint) {
        this.lane = lane;
        this.onDamagedCheckpoint = onDamagedCheckpoint;
        schedule = lane.storage.scrub();
        loop = lane.background.loop();
    }

    void start() {
        passBeganNanos = loop.nowNanos();
        intervalMillis = schedule.intervalMillis().getAsLong();
        bytesPerSecond = schedule.throttle().bytesPerSecond();
        awaitPass(FIRST_DELAY_MILLIS);
    }

    /** Takes up a change of the schedule, since the wait that the old one asked for may last a day. */
    void tick() {
        long newInterval = schedule.intervalMillis().getAsLong();
        long newRate = schedule.throttle().bytesPerSecond();
        boolean changed = newInterval != intervalMillis || newRate != bytesPerSecond;
        intervalMillis = newInterval;
        bytesPerSecond = newRate;
        if (changed && reschedule != null && alarm != null) {
            alarm.cancel();
            reschedule.run();
        }
    }

    private void awaitPass(long atMostMillis) {
        long passedMillis = TimeUnit.NANOSECONDS.toMillis(loop.nowNanos() - passBeganNanos);
        after(Math.min(atMostMillis, intervalMillis) - passedMillis, this::beginPass, () -> awaitPass(atMostMillis));
    }

    void stop() {
        stopped = true;
        if (alarm != null) {
            alarm.cancel();
        }
    }

    private void beginPass() {
        passBeganNanos = loop.nowNanos();
        List<Segment> segments = new ArrayList<>(lane.state.segments());
        // A node that restarts before a pass ends would otherwise read the same segments each time.
        Collections.shuffle(segments, new Random(loop.nowMillis()));
        remaining.addAll(segments);
        lane.background.run(lane.checkpoints::verify, this::nextSegment, damage -> {
            onDamagedCheckpoint.run();
            nextSegment();
        });
    }

    private void nextSegment() {
        while (!remaining.isEmpty() && !lane.segments.keepsFilesOf(remaining.element())) {
            remaining.remove();
        }
        if (remaining.isEmpty()) {
            awaitPass(Long.MAX_VALUE);
        } else {
            SegmentAudit audit = new SegmentAudit(remaining.remove());
            lane.segments.whenWritten(audit.segment(), () -> auditNextPart(audit));
        }
    }

    private void auditNextPart(SegmentAudit audit) {
        lane.background.call(
                () -> audit.step(lane.storage.disk(), STEP_BYTES),
                bytes -> throttleThen(bytes, audit.isFinished() ? this::nextSegment : () -> auditNextPart(audit)),
                damage -> {
                    lane.segments.suspect(audit.segment());
                    throttleThen(STEP_BYTES, this::nextSegment);
                });
    }

    private void throttleThen(long bytesRead, Runnable then) {
        long nowNanos = loop.nowNanos();
        long freeAtNanos = schedule.throttle().freeAtNanosAfter(Math.max(bytesRead, LEAST_STEP_BYTES), nowNanos);
        after(TimeUnit.NANOSECONDS.toMillis(freeAtNanos - nowNanos), then, () -> throttleThen(bytesRead, then));
    }

    private void after(long delayMillis, Runnable task, Runnable onNewSchedule) {
        if (!stopped) {
            reschedule = onNewSchedule;
            alarm = loop.schedule(Math.max(0, delayMillis), () -> {
                reschedule = null;
                task.run();
            });
        }
    }
}
