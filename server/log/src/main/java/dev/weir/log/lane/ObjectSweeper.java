package dev.weir.log.lane;

import dev.weir.log.archive.ObjectName;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.Segment;
import dev.weir.log.time.LaneTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes from the store what a lane that this node leads no longer needs. It deletes objects as their segments go, and
 * compares the store with the lane now and then, which finds what crashes and deposed leaders have left. An object that is not
 * known to hold deleted records may be somebody's only copy, so it stays for days.
 */
final class ObjectSweeper {
    private static final Logger LOG = LoggerFactory.getLogger(ObjectSweeper.class);
    private static final long SOON_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long LONGEST_GAP_NANOS = TimeUnit.HOURS.toNanos(1);

    private final Lane lane;
    private final LaneState state;
    private final SegmentArchive archive;
    private final StoreClaim claim;
    private final Predicate<ObjectName> mustWait;
    private final BackgroundExecutor clerks;
    private final Set<ObjectName> unwanted = new LinkedHashSet<>();
    private long compareAtNanos;
    private long gapNanos = SOON_NANOS;
    private long comparedWithAgeMillis;
    private boolean busy;

    /** The lane must have applied every entry of earlier terms. */
    ObjectSweeper(
            Lane lane, LaneState state, SegmentArchive archive, StoreClaim claim, Predicate<ObjectName> mustWait) {
        this.mustWait = mustWait;
        this.claim = claim;
        this.lane = lane;
        this.state = state;
        this.archive = archive;
        clerks = new BackgroundExecutor(archive.maintenanceThreads(), lane.loop());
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
        if (busy || !lane.isOnline() || !claim.isConfirmed()) {
            return;
        }
        List<ObjectName> names = unwanted.stream().filter(mustWait.negate()).toList();
        if (!names.isEmpty()) {
            Runnable deleted = () -> {
                names.forEach(unwanted::remove);
                busy = false;
            };
            claim.checkBeforeDeleting(ifOwned(
                    () -> clerks.run(() -> archive.delete(lane.id(), names), deleted, this::failed)));
        } else if (lane.loop().nowNanos() - compareAtNanos >= 0 || comparedWithAgeMillis != archive.orphanAgeMillis()) {
            comparedWithAgeMillis = archive.orphanAgeMillis();
            Callable<List<ObjectName>> listing = () -> {
                archive.abandonUploads(lane.id(), lane.leaderEpoch());
                return archive.list(lane.id());
            };
            claim.check(ifOwned(() -> clerks.call(listing, this::sweepUnrecorded, this::failed)));
        }
    }

    private Consumer<Boolean> ifOwned(Runnable work) {
        busy = true;
        return owned -> {
            if (owned && lane.isOnline()) {
                work.run();
            } else {
                busy = false;
            }
        };
    }

    private void sweepUnrecorded(List<ObjectName> stored) {
        busy = false;
        if (!lane.mayAnswer()) {
            // A successor may have uploaded and recorded objects.
            return;
        }
        Set<ObjectName> unknown = new LinkedHashSet<>(stored);
        if (!unknown.isEmpty()) {
            for (Segment segment : state.segments()) {
                unknown.remove((segment.isUploaded() ? segment.object() : segment.objectOf(lane.leaderEpoch())).name());
            }
        }
        unknown.stream().filter(this::holdsOnlyDeletedRecords).forEach(this::discard);
        unknown.removeAll(unwanted);
        deleteAgedOrphans(unknown);
        // A deposed leader's last upload lands soon if at all.
        long orphanAgeNanos = TimeUnit.MILLISECONDS.toNanos(archive.orphanAgeMillis());
        compareAtNanos = lane.loop().nowNanos() + (unknown.isEmpty() ? gapNanos : Math.min(gapNanos, orphanAgeNanos));
        gapNanos = Math.min(2 * gapNanos, LONGEST_GAP_NANOS);
        tick();
    }

    private boolean holdsOnlyDeletedRecords(ObjectName name) {
        ObjectName.Place place = name.place();
        PartitionLog partition = place == null ? null : state.partition(place.partition());
        if (place == null || partition == null) {
            return false;
        }
        List<Segment> segments = partition.segments();
        return place.baseOffset()
                < (segments.isEmpty()
                        ? partition.startOffset()
                        : segments.get(0).baseOffset());
    }

    /** Objects wait in one group. Those that are found meanwhile form the next. */
    private void deleteAgedOrphans(Set<ObjectName> unknown) {
        OrphanObjects orphans = OrphanObjects.in(state);
        if (orphans == null && unknown.isEmpty()) {
            return;
        }
        LaneTime time = lane.time();
        if (orphans != null) {
            List<ObjectName> left =
                    orphans.names().stream().filter(unknown::contains).toList();
            if (!left.isEmpty()
                    && time.nowMillis() - time.agingSince(orphans.sinceMillis()) < archive.orphanAgeMillis()) {
                return;
            }
            if (!left.isEmpty()) {
                LOG.info("Deleting {} objects that {} does not know, such as {}", left.size(), lane.id(), left.get(0));
            }
            left.forEach(this::discard);
            left.forEach(unknown::remove);
        }
        lane.propose(
                new LaneCommand.WriteTable(List.of(OrphanObjects.record(time.nowMillis(), unknown))), outcome -> {});
    }

    private void failed(Throwable cause) {
        if (!(cause instanceof StoreUnavailableException)) {
            LOG.error("Cannot clean up the objects of {}", lane.id(), cause);
        }
        busy = false;
        suspectOrphans();
    }
}
