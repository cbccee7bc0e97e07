package dev.weir.log.lane;

import dev.weir.log.TopicId;
import dev.weir.log.archive.DescribedTopic;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.loop.Loop;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.TierPolicy;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentStore;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A replica's dealings with the archive. Every replica frees its own disk, and the leader uploads and deletes. */
final class TieringManager {
    private final LaneState state;
    private final SegmentStore segments;
    private final SegmentArchive archive;
    private final Loop loop;
    private final StoreClaim claim;
    private final MissingObjectUploader reuploader;
    private final LocalSegmentEvictor evictor;
    private @Nullable Term term;

    TieringManager(StoredLane stored, SegmentArchive archive, BiConsumer<PartitionLog, Segment> evict) {
        this.archive = archive;
        state = stored.state;
        segments = stored.segments;
        loop = stored.background.loop();
        claim = new StoreClaim(stored, archive);
        reuploader = new MissingObjectUploader(stored, archive, claim);
        evictor = new LocalSegmentEvictor(archive, loop, claim, evict, reuploader::suspect);
    }

    void lead(Lane lane) {
        claim.lead(lane);
        var describer = new PartitionDescriber(lane, state, archive, claim);
        ObjectSweeper sweeper = new ObjectSweeper(lane, state, archive, claim, describer::stillNames);
        term = new Term(lane, new SegmentUploader(lane, segments, archive, claim, sweeper), sweeper, describer);
    }

    /** If this node does not lead, the leader has heard too, or else its successor will find the object. */
    void objectUnneeded(ObjectName name) {
        if (term != null && term.lane().isOnline()) {
            term.sweeper().discard(name);
        }
    }

    /** Reports whether this replica may add objects to the store. */
    void checkClaim(Consumer<Boolean> owned) {
        claim.check(owned);
    }

    void sweep(Function<TopicId, Optional<TierPolicy>> policyOf) {
        if (state.topicsVersion() == 0) {
            // It has never had a partition. The tables of metadata and coordinators have no place for marks.
            return;
        }
        List<PartitionLog> tiered = state.partitionsOf(
                        topic -> policyOf.apply(topic).isPresent())
                .filter(partition ->
                        partition.isServed() && !partition.segments().isEmpty())
                .toList();
        claim.tick(!tiered.isEmpty());
        reuploader.sweep(tiered);
        evictor.sweep(tiered, policyOf, state.timeAt(loop.nowMillis()));
        Term led = term;
        if (led != null && led.lane().isOnline()) {
            tiered.forEach(partition -> policyOf.apply(partition.id().topic())
                    .ifPresent(policy -> applyPolicies(led.lane(), partition, policy)));
            led.uploader().sweep(tiered, policyOf);
            led.sweeper().tick();
        }
    }

    void describe(Function<TopicId, Optional<DescribedTopic>> topicOf) {
        if (term != null) {
            term.describer().sweep(topicOf);
        }
    }

    private static void applyPolicies(Lane lane, PartitionLog partition, TierPolicy policy) {
        if (policy.mustRoll(partition, lane.time())) {
            lane.propose(new LaneCommand.Roll(partition.id()), outcome -> {});
        }
        if (policy.deletesRemoteRecords() && partition.localStartOffset() > partition.startOffset()) {
            lane.advanceStart(partition, partition.localStartOffset(), outcome -> {});
        }
    }

    private record Term(Lane lane, SegmentUploader uploader, ObjectSweeper sweeper, PartitionDescriber describer) {}
}
