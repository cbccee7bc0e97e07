package dev.weir.cluster;

import dev.weir.broker.host.BrokerServices;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.LeadingController;
import dev.weir.broker.metadata.MetadataMirror;
import dev.weir.broker.stored.UnreadableRecordException;
import dev.weir.cluster.calls.LeaderClient;
import dev.weir.cluster.calls.MetadataSync;
import dev.weir.cluster.calls.MetadataTerm;
import dev.weir.cluster.calls.MoveCalls;
import dev.weir.cluster.calls.RemoteLane;
import dev.weir.cluster.raft.Replica;
import dev.weir.cluster.reads.FollowerReads;
import dev.weir.log.LaneId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.TopicId;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneReplica;
import dev.weir.log.lane.TopicHost;
import dev.weir.log.loop.ByteRateLimiter;
import dev.weir.log.loop.Loop;
import dev.weir.settings.Settings;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts each lane that this node comes to lead into service, and takes it out again. Safe to use from any thread. */
final class LeadershipListener {
    private static final Logger LOG = LoggerFactory.getLogger(LeadershipListener.class);

    private final Settings settings;
    private final MetadataMirror mirror;
    private final LeaderClient leaders;
    private final Runnable onNews;
    private final FollowerReads followerReads;
    private final MoveCalls moveCalls;
    private final Map<LaneId, Lane> led = new ConcurrentHashMap<>();
    private final CompletableFuture<Serving> serving = new CompletableFuture<>();
    private final AtomicLong termsLed = new AtomicLong();
    private volatile @Nullable MetadataTerm metadata;

    LeadershipListener(
            Settings settings, MetadataMirror mirror, LeaderClient leaders, ByteRateLimiter copies, Runnable onNews) {
        this.settings = settings;
        this.mirror = mirror;
        this.leaders = leaders;
        this.onNews = onNews;
        RemoteLane.serve(leaders.network(), led::get);
        followerReads = new FollowerReads(leaders);
        moveCalls = new MoveCalls(leaders, followerReads, copies, led::get);
    }

    FollowerReads followerReads() {
        return followerReads;
    }

    MoveCalls moveCalls() {
        return moveCalls;
    }

    /** What is led before this call waits for it. */
    void serveWith(BrokerServices services, MetadataSync sync) {
        serving.complete(new Serving(services, sync));
    }

    long termsLed() {
        return termsLed.get();
    }

    /** A live view. */
    Map<LaneId, Lane> led() {
        return Collections.unmodifiableMap(led);
    }

    void topicDeleted(TopicId topic) {
        if (serving.isDone()) {
            serving.join().services().groups().topicDeleted(topic);
        }
    }

    @Nullable
    MetadataTerm metadataTerm() {
        return metadata;
    }

    @Nullable
    Lane metadataLane() {
        MetadataTerm term = metadata;
        return term == null ? null : term.lane();
    }

    /** Tells the metadata's writer of every data lane. */
    void connectDataLanes(MetadataTerm term) {
        term.controller().reconcileLanes(dataLanes(term.lane()));
    }

    private Map<LaneId, TopicHost> dataLanes(Lane metadataLane) {
        Map<LaneId, TopicHost> hosts = new LinkedHashMap<>();
        mirror.layout().lanes().stream()
                .filter(lane -> lane.role() == LaneRecord.Role.DATA)
                .forEach(lane -> hosts.put(lane.id(), new RemoteLane(lane.id(), metadataLane, leaders)));
        return hosts;
    }

    Replica.Listener listenerFor(LaneId id) {
        return new Replica.Listener() {
            @Override
            public void opened(LaneReplica replica) {
                if (id.equals(LaneId.METADATA)) {
                    followOnceCaughtUp(replica);
                } else {
                    followerReads.opened(id, replica);
                    whenServing(replica.loop(), parts -> parts.services().startSweeps(replica));
                }
            }

            @Override
            public boolean followersRead() {
                return followerReads.hasReaders(id);
            }

            @Override
            public void becameLeader(Lane lane) {
                LOG.info("Leading {} in term {}", id, lane.leaderEpoch());
                termsLed.incrementAndGet();
                led.put(id, lane);
                if (id.equals(LaneId.METADATA)) {
                    leadMetadata(lane);
                } else {
                    followerReads.becameLeader(lane);
                    lane.movePartitionsWith(moveCalls);
                    whenServing(lane.loop(), parts -> serve(lane, parts));
                }
                onNews.run();
            }

            @Override
            public void resigned(Lane lane) {
                led.remove(id, lane);
                followerReads.resigned(lane);
                if (id.equals(LaneId.METADATA)) {
                    metadata = null;
                } else if (serving.isDone()) {
                    serving.join().services().resign(lane);
                }
                onNews.run();
            }
        };
    }

    /** A replica that has been made again is empty at first, and showing that would delete every topic's offsets. */
    private void followOnceCaughtUp(LaneReplica replica) {
        if (replica.journalPosition().index().value() >= mirror.index()) {
            mirror.follow(replica);
        } else {
            replica.watchTable(changes -> followOnceCaughtUp(replica));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The loop logs what a task throws.
    private void whenServing(Loop loop, Consumer<Serving> task) {
        serving.thenAccept(parts -> loop.run(() -> task.accept(parts)));
    }

    /** The first write gives every follower an index to wait for that is past all that earlier leaders wrote. */
    @SuppressWarnings("FutureReturnValueIgnored") // Changes wait in the controller until it has started.
    private void leadMetadata(Lane lane) {
        lane.writeToFreeSpace(List.of(), outcome -> {
            if (outcome == ProposalOutcome.APPLIED && lane.isOnline()) {
                var controller = LeadingController.ofCluster(lane, settings, mirror::layout);
                controller.start(dataLanes(lane), deleted -> {});
                metadata = new MetadataTerm(lane, controller);
                onNews.run();
            }
        });
    }

    /** A coordinator drops the offsets of topics that it does not know, so it must first know them all. */
    @SuppressWarnings("FutureReturnValueIgnored") // Catching up never fails.
    private void serve(Lane lane, Serving parts) {
        if (!lane.isOnline()) {
            return;
        }
        if (!mirror.layout().laneOfSlot().contains(lane.id())) {
            parts.services().servePartitions(lane);
            return;
        }
        parts.sync()
                .catchUp()
                .thenAccept(current -> lane.loop().execute(() -> {
                    if (!current) {
                        serve(lane, parts);
                    } else if (lane.isOnline()) {
                        coordinate(lane, parts.services());
                    }
                }));
    }

    private static void coordinate(Lane lane, BrokerServices services) {
        try {
            services.groups().lead(lane.id(), lane);
            services.offsetsTopic().lead(lane);
            services.transactions().lead(lane);
        } catch (UnreadableRecordException failure) {
            lane.replica().failed(failure);
        }
    }

    private record Serving(BrokerServices services, MetadataSync sync) {}
}
