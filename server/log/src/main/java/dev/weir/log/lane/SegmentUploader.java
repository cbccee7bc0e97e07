package dev.weir.log.lane;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.TopicId;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.TierPolicy;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentStore;
import dev.weir.log.segment.SegmentUpload;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Uploads the closed segments of a lane that this node leads, each partition's in order, and records them. */
final class SegmentUploader {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentUploader.class);
    private static final int MOST_AT_ONCE = 4;
    private static final long STORE_REST_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final int DAMAGE_REST_SECONDS = 300;

    private final Lane lane;
    private final SegmentStore segments;
    private final SegmentArchive archive;
    private final StoreClaim claim;
    private final ObjectSweeper sweeper;
    private final Set<PartitionLog> waiting = new LinkedHashSet<>();
    private final Set<PartitionLog> underWay = new HashSet<>();
    private final Map<PartitionLog, Long> damagedAtNanos = new HashMap<>();
    private Function<TopicId, Optional<TierPolicy>> policyOf = topic -> Optional.empty();
    private boolean storeIsFailing;
    private long failedAtNanos;

    SegmentUploader(Lane lane, SegmentStore segments, SegmentArchive archive, StoreClaim claim, ObjectSweeper sweeper) {
        this.claim = claim;
        this.lane = lane;
        this.segments = segments;
        this.archive = archive;
        this.sweeper = sweeper;
    }

    void sweep(List<PartitionLog> tiered, Function<TopicId, Optional<TierPolicy>> policies) {
        policyOf = policies;
        long nowNanos = lane.loop().nowNanos();
        damagedAtNanos.values().removeIf(nanos -> nowNanos - nanos >= TimeUnit.SECONDS.toNanos(DAMAGE_REST_SECONDS));
        tiered.stream()
                .filter(partition -> !partition.awaitingUpload().isEmpty())
                .forEach(waiting::add);
        startNext();
    }

    /** While the store fails, one upload at a time finds out whether it has recovered. */
    private void startNext() {
        if (storeIsFailing && lane.loop().nowNanos() - failedAtNanos < STORE_REST_NANOS) {
            return;
        }
        while (lane.isOnline() && !waiting.isEmpty() && underWay.size() < (storeIsFailing ? 1 : MOST_AT_ONCE)) {
            PartitionLog partition = waiting.iterator().next();
            waiting.remove(partition);
            boolean wanted = policyOf.apply(partition.id().topic())
                    .filter(TierPolicy::uploads)
                    .isPresent();
            if (wanted
                    && !partition.awaitingUpload().isEmpty()
                    && !damagedAtNanos.containsKey(partition)
                    && underWay.add(partition)) {
                Segment segment = partition.awaitingUpload().get(0);
                segments.whenWritten(segment, () -> uploadIfOwned(partition, segment));
            }
        }
    }

    /** A copy of the lane could give other records the name of one of its original's objects. */
    private void uploadIfOwned(PartitionLog partition, Segment segment) {
        claim.check(owned -> {
            if (owned && lane.isOnline()) {
                upload(partition, segment);
            } else {
                backOff();
                finishUpload(partition);
            }
        });
    }

    private void backOff() {
        storeIsFailing = true;
        failedAtNanos = lane.loop().nowNanos();
    }

    private void upload(PartitionLog partition, Segment segment) {
        if (segment.endOffset() <= partition.startOffset()) {
            finishUpload(partition);
            return;
        }
        SegmentUpload upload = new SegmentUpload(segments, segment, lane.leaderEpoch());
        new BackgroundExecutor(archive.uploadThreads(), lane.loop())
                .run(
                        () -> upload.run(archive, () -> !lane.isOnline()),
                        () -> record(partition, segment),
                        cause -> failed(partition, segment, cause));
    }

    private void record(PartitionLog partition, Segment segment) {
        storeIsFailing = false;
        ArchivedObject object = segment.objectOf(lane.leaderEpoch());
        lane.propose(
                new LaneCommand.Uploaded(
                        partition.id(), segment.baseOffset(), object.contentHash(), lane.leaderEpoch()),
                outcome -> {
                    if (outcome == ProposalOutcome.APPLIED && !segment.isUploaded()) {
                        // A delete overtook the upload.
                        sweeper.discard(object.name());
                    }
                    lane.loop().execute(() -> finishUpload(partition));
                });
    }

    private void failed(PartitionLog partition, Segment segment, Throwable cause) {
        if (cause instanceof StoreUnavailableException) {
            backOff();
            // The store may have taken the object all the same.
            sweeper.suspectOrphans();
        } else if (lane.isOnline() && segment.endOffset() > partition.startOffset()) {
            LOG.error(
                    "Cannot upload from {}, and will try again in {} s: {}",
                    partition.id(),
                    DAMAGE_REST_SECONDS,
                    cause.toString());
            segments.suspect(segment);
            damagedAtNanos.put(partition, lane.loop().nowNanos());
        }
        finishUpload(partition);
    }

    private void finishUpload(PartitionLog partition) {
        underWay.remove(partition);
        waiting.add(partition);
        startNext();
    }
}
