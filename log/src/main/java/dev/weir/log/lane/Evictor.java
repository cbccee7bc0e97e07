package dev.weir.log.lane;

import dev.weir.log.TopicId;
import dev.weir.log.archive.Archive;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.log.loop.Background;
import dev.weir.log.loop.Loop;
import dev.weir.log.partition.Partition;
import dev.weir.log.partition.TierPolicy;
import dev.weir.log.segment.Segment;
import dev.weir.log.time.LaneTime;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Frees a replica's disk of uploaded segments, as their topics' local limits allow. Each replica decides for itself, and
 * first sees the object with its own eyes, since a node may have been given the wrong store.
 */
final class Evictor {
    private static final Logger LOG = LoggerFactory.getLogger(Evictor.class);
    private static final int MOST_AT_ONCE = 256;
    /** A replica that is behind may have yet to apply the delete that took an object, so it looks again before it complains. */
    private static final long SECOND_LOOK_NANOS = TimeUnit.MINUTES.toNanos(2);

    private final Archive archive;
    private final Background clerks;
    private final BiConsumer<Partition, Segment> evict;
    private final Map<Segment, Miss> misses = new WeakHashMap<>();
    private boolean busy;

    Evictor(Archive archive, Loop loop, BiConsumer<Partition, Segment> evict) {
        this.archive = archive;
        this.evict = evict;
        clerks = new Background(archive.clerks(), loop);
    }

    void sweep(List<Partition> tiered, Function<TopicId, Optional<TierPolicy>> policyOf, LaneTime time) {
        if (busy) {
            return;
        }
        List<Candidate> candidates = new ArrayList<>();
        for (Partition partition : tiered) {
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
            clerks.call(() -> faultsOf(candidates), faults -> checked(candidates, faults), storeIsDown -> busy = false);
        }
    }

    private boolean isWorthALook(Segment segment) {
        Miss miss = misses.get(segment);
        return miss == null || (!miss.isFinal() && clerks.loop().nowNanos() - miss.atNanos() >= SECOND_LOOK_NANOS);
    }

    private Map<Candidate, IOException> faultsOf(List<Candidate> candidates) throws StoreUnavailableException {
        Map<Candidate, IOException> faults = new HashMap<>();
        for (Candidate candidate : candidates) {
            try {
                archive.confirm(candidate.object());
            } catch (StoreUnavailableException failure) {
                throw failure;
            } catch (IOException fault) {
                faults.put(candidate, fault);
            }
        }
        return faults;
    }

    private void checked(List<Candidate> candidates, Map<Candidate, IOException> faults) {
        busy = false;
        for (Candidate candidate : candidates) {
            IOException fault = faults.get(candidate);
            if (candidate.segment().endOffset() <= candidate.partition().startOffset()) {
                continue;
            }
            if (fault == null) {
                evict.accept(candidate.partition(), candidate.segment());
            } else {
                missed(candidate.segment(), fault);
            }
        }
    }

    private void missed(Segment segment, IOException fault) {
        boolean again = misses.containsKey(segment);
        misses.put(segment, new Miss(clerks.loop().nowNanos(), again));
        if (again) {
            LOG.error("Keeping a segment on the disk until the next start: {}", fault.getMessage());
        }
    }

    private record Miss(long atNanos, boolean isFinal) {}

    private record Candidate(Partition partition, Segment segment, ArchivedObject object) {}
}
