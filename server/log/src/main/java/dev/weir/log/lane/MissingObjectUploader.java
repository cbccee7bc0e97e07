package dev.weir.log.lane;

import static java.util.Objects.requireNonNull;

import dev.weir.log.LaneId;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentStore;
import dev.weir.log.segment.SegmentUpload;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts back the objects that have vanished from the store, from the segments that this replica still has. All replicas have
 * the same bytes, so any of them may, under the recorded name and without a command.
 */
final class MissingObjectUploader {
    private static final Logger LOG = LoggerFactory.getLogger(MissingObjectUploader.class);
    private static final long FIRST_GAP_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long LONGEST_GAP_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final long DAMAGE_REST_NANOS = TimeUnit.MINUTES.toNanos(5);

    private final LaneId lane;
    private final SegmentStore segments;
    private final SegmentArchive archive;
    private final StoreClaim claim;
    private final BackgroundExecutor clerks;
    private final Map<Segment, PartitionLog> suspects = new LinkedHashMap<>();
    private final Map<Segment, Long> failedAtNanos = new WeakHashMap<>();
    private long listAtNanos;
    private long gapNanos = FIRST_GAP_NANOS;
    private boolean busy;

    MissingObjectUploader(StoredLane stored, SegmentArchive archive, StoreClaim claim) {
        this.archive = archive;
        this.claim = claim;
        lane = stored.id;
        segments = stored.segments;
        clerks = new BackgroundExecutor(archive.maintenanceThreads(), stored.background.loop());
        listAtNanos = clerks.loop().nowNanos();
    }

    /** For a segment whose object may be missing, or of the wrong length. */
    void suspect(PartitionLog partition, Segment segment) {
        Long failedAt = failedAtNanos.get(segment);
        if (failedAt == null || clerks.loop().nowNanos() - failedAt >= DAMAGE_REST_NANOS) {
            suspects.put(segment, partition);
        }
    }

    void sweep(List<PartitionLog> tiered) {
        long nowNanos = clerks.loop().nowNanos();
        if (busy) {
            return;
        }
        if (!suspects.isEmpty()) {
            uploadNext();
        } else if (nowNanos - listAtNanos >= 0) {
            Map<Segment, PartitionLog> kept = keptOf(tiered);
            listAtNanos = nowNanos + gapNanos;
            if (!kept.isEmpty()) {
                gapNanos = Math.min(2 * gapNanos, LONGEST_GAP_NANOS);
                busy = true;
                clerks.call(
                        () -> archive.list(lane), stored -> suspectMissing(kept, stored), storeIsDown -> busy = false);
            }
        }
    }

    private static Map<Segment, PartitionLog> keptOf(List<PartitionLog> tiered) {
        Map<Segment, PartitionLog> kept = new LinkedHashMap<>();
        for (PartitionLog partition : tiered) {
            partition.segments().stream()
                    .filter(segment -> segment.isLocal() && segment.isUploaded())
                    .forEach(segment -> kept.put(segment, partition));
        }
        return kept;
    }

    private void suspectMissing(Map<Segment, PartitionLog> kept, List<ObjectName> stored) {
        busy = false;
        Set<ObjectName> present = new HashSet<>(stored);
        kept.forEach((segment, partition) -> {
            if (!present.contains(segment.object().name())) {
                suspect(partition, segment);
            }
        });
    }

    private void uploadNext() {
        busy = true;
        claim.check(owned -> {
            suspects.entrySet().removeIf(suspect -> !isKept(suspect.getValue(), suspect.getKey()));
            Segment segment = suspects.keySet().stream().findFirst().orElse(null);
            if (!owned || segment == null) {
                busy = false;
            } else if (segment.isGathering()) {
                segments.flushThen(() -> busy = false);
            } else {
                upload(requireNonNull(suspects.get(segment)), segment);
            }
        });
    }

    private static boolean isKept(PartitionLog partition, Segment segment) {
        return segment.isLocal() && segment.endOffset() > partition.startOffset();
    }

    private void upload(PartitionLog partition, Segment segment) {
        ArchivedObject object = segment.object();
        SegmentUpload upload =
                new SegmentUpload(segments, segment, object.name().term());
        BackgroundExecutor.Job job = () -> {
            try {
                archive.confirm(object);
            } catch (StoreUnavailableException failure) {
                throw failure;
            } catch (IOException fault) {
                upload.run(archive, () -> false);
                LOG.warn("A segment has been uploaded again, because {}", fault.getMessage());
            }
        };
        new BackgroundExecutor(archive.uploadThreads(), clerks.loop())
                .run(job, () -> uploaded(partition, segment), cause -> failed(partition, segment, cause));
    }

    private void uploaded(PartitionLog partition, Segment segment) {
        suspects.remove(segment);
        if (segment.endOffset() <= partition.startOffset()) {
            // A delete overtook the upload. If this fails, the leader's next comparison finds the object.
            List<ObjectName> deleted = List.of(segment.object().name());
            clerks.run(() -> archive.delete(lane, deleted), () -> busy = false, storeIsDown -> busy = false);
        } else if (suspects.isEmpty()) {
            busy = false;
        } else {
            uploadNext();
        }
    }

    private void failed(PartitionLog partition, Segment segment, Throwable cause) {
        busy = false;
        if (!(cause instanceof StoreUnavailableException) && isKept(partition, segment)) {
            LOG.warn("Cannot upload {} again: {}", segment.object().name(), cause.toString());
            suspects.remove(segment);
            failedAtNanos.put(segment, clerks.loop().nowNanos());
        }
    }
}
