package dev.weir.log.lane;

import dev.weir.log.archive.Archive;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.log.loop.Background;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes from the store what a lane that this node leads no longer needs. It deletes objects as their segments go, and
 * compares the store with the lane now and then, which finds what crashes and deposed leaders have left.
 */
final class ObjectSweeper {
    private static final Logger LOG = LoggerFactory.getLogger(ObjectSweeper.class);
    private static final long SOON_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long LONGEST_GAP_NANOS = TimeUnit.HOURS.toNanos(1);

    private final Lane lane;
    private final LaneState state;
    private final Archive archive;
    private final Background clerks;
    private List<ObjectName> unwanted = new ArrayList<>();
    private long compareAtNanos;
    private long gapNanos = SOON_NANOS;
    private boolean busy;

    /** The lane must have applied every entry of earlier terms. */
    ObjectSweeper(Lane lane, LaneState state, Archive archive) {
        this.lane = lane;
        this.state = state;
        this.archive = archive;
        clerks = new Background(archive.clerks(), lane.loop());
        compareAtNanos = lane.loop().nowNanos();
    }

    void discard(ObjectName name) {
        unwanted.add(name);
    }

    void suspectOrphans() {
        gapNanos = SOON_NANOS;
        long soon = lane.loop().nowNanos() + SOON_NANOS;
        compareAtNanos = compareAtNanos - soon > 0 ? soon : compareAtNanos;
    }

    void tick() {
        if (busy || !lane.isOnline()) {
            return;
        }
        if (!unwanted.isEmpty()) {
            List<ObjectName> names = unwanted;
            unwanted = new ArrayList<>();
            busy = true;
            clerks.run(() -> archive.delete(lane.id(), names), () -> busy = false, this::failed);
        } else if (lane.loop().nowNanos() - compareAtNanos >= 0) {
            busy = true;
            Callable<List<ObjectName>> listing = () -> {
                archive.abandonUploads(lane.id(), lane.leaderEpoch());
                return archive.list(lane.id());
            };
            clerks.call(listing, this::compare, this::failed);
        }
    }

    /**
     * Only its own term can record an object. So this is safe even in a leader that has been deposed without knowing:
     * it spares later terms, and whatever its own may yet record.
     */
    private void compare(List<ObjectName> stored) {
        busy = false;
        if (!lane.isOnline()) {
            return;
        }
        int term = lane.leaderEpoch();
        Set<ObjectName> wanted = stored.isEmpty()
                ? Set.of()
                : state.segments().stream()
                        .map(segment -> segment.isUploaded() ? segment.object() : segment.objectOf(term))
                        .map(ArchivedObject::name)
                        .collect(Collectors.toSet());
        stored.stream()
                .filter(name -> name.term() <= term && !wanted.contains(name))
                .forEach(this::discard);
        // A deposed leader's last upload lands soon if at all.
        compareAtNanos = lane.loop().nowNanos() + gapNanos;
        gapNanos = Math.min(2 * gapNanos, LONGEST_GAP_NANOS);
        tick();
    }

    /** What was not deleted is found again, so nothing piles up while the store is down. */
    private void failed(Throwable cause) {
        if (!(cause instanceof StoreUnavailableException)) {
            LOG.error("Cannot clean up the objects of {}", lane.id(), cause);
        }
        busy = false;
        suspectOrphans();
    }
}
