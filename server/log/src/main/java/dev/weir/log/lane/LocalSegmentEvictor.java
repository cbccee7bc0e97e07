package dev.weir.log.lane;

import dev.weir.log.TopicId;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.loop.Loop;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.TierPolicy;
import dev.weir.log.segment.Segment;
import dev.weir.log.time.LaneTime;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Frees a replica's disk of uploaded segments, as their topics' local limits allow. Each replica decides for itself, and
 * first sees the object with its own eyes, since a node may have been given the wrong store.
 */
final class LocalSegmentEvictor {
    private static final int MOST_AT_ONCE = 256;

    /** The time that a missing object gets to be uploaded again. */
    private static final long SECOND_LOOK_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final SegmentArchive archive;
    private final BackgroundExecutor clerks;
    private final StoreClaim claim;
    private final BiConsumer<PartitionLog, Segment> evict;
    private final BiConsumer<PartitionLog, Segment> missing;
    private final Map<Segment, Long> missedAtNanos = new WeakHashMap<>();
    private boolean busy;

    LocalSegmentEvictor(
            SegmentArchive archive,
            Loop loop,
            StoreClaim claim,
            BiConsumer<PartitionLog, Segment> evict,
            BiConsumer<PartitionLog, Segment> missing) {
        this.archive = archive;
        this.claim = claim;
        this.evict = evict;
        this.missing = missing;
        clerks = new BackgroundExecutor(archive.maintenanceThreads(), loop);
    }

    void sweep(List<PartitionLog> tiered, Function<TopicId, Optional<TierPolicy>> policyOf, LaneTime time) {
        if (busy || !claim.isConfirmed()) {
            return;
        }
        List<Candidate> candidates = new ArrayList<>();
        for (PartitionLog partition : tiered) {
            for (Segment segment : policyOf.apply(partition.id().topic())
                    .map(policy -> policy.evictable(partition, time))
                    .orElse(List.of())) {
                if (candidates.size() < MOST_AT_ONCE && isWorthALook(segment)) {
                    candidates.add(new Candidate(partition, segment, segment.object()));
                }
            }
        }
        if (!candidates.isEmpty()) {
            busy = true;
            // The claim comes last, so that it vouches for the store in which the objects were seen.
            clerks.call(
                    () -> missingOf(candidates),
                    absent -> claim.check(owned -> checked(owned ? candidates : List.of(), absent)),
                    storeIsDown -> busy = false);
        }
    }

    private boolean isWorthALook(Segment segment) {
        Long missedAt = missedAtNanos.get(segment);
        return missedAt == null || clerks.loop().nowNanos() - missedAt >= SECOND_LOOK_NANOS;
    }

    private Set<Candidate> missingOf(List<Candidate> candidates) throws StoreUnavailableException {
        Set<Candidate> absent = new HashSet<>();
        for (Candidate candidate : candidates) {
            try {
                archive.confirm(candidate.object());
            } catch (StoreUnavailableException failure) {
                throw failure;
            } catch (IOException missingOrShort) {
                absent.add(candidate);
            }
        }
        return absent;
    }

    private void checked(List<Candidate> candidates, Set<Candidate> absent) {
        busy = false;
        for (Candidate candidate : candidates) {
            if (candidate.segment().endOffset() <= candidate.partition().startOffset()) {
                continue;
            }
            if (absent.contains(candidate)) {
                missedAtNanos.put(candidate.segment(), clerks.loop().nowNanos());
                missing.accept(candidate.partition(), candidate.segment());
            } else {
                evict.accept(candidate.partition(), candidate.segment());
            }
        }
    }

    private record Candidate(PartitionLog partition, Segment segment, ArchivedObject object) {}
}
