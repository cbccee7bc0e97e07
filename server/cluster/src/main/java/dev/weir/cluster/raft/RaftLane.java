package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.entity.Task;
import com.alipay.sofa.jraft.rpc.RaftServerService;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import dev.weir.broker.stats.ClusterFigures;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.workarounds.CommitAnnouncer;
import dev.weir.cluster.workarounds.DisklessStepDown;
import dev.weir.cluster.workarounds.ForcedElection;
import dev.weir.cluster.workarounds.LeaderLease;
import dev.weir.cluster.workarounds.ReplicatorWatch;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.log.journal.JournalLog;
import dev.weir.log.lane.JournalPosition;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneFiles;
import dev.weir.log.lane.LaneReplica;
import dev.weir.log.lane.LaneStorage;
import dev.weir.log.lane.SnapshotCopy;
import dev.weir.log.lane.StoredLane;
import dev.weir.log.loop.Loop;
import dev.weir.log.table.TableCopy;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's member of one lane's group. It joins a JRaft node to the lane's files and loop. */
final class RaftLane implements Replica, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RaftLane.class);

    private final RaftHost host;
    private final LaneId id;
    private final LaneFiles files;
    private final Loop loop;
    private final Listener listener;
    private final RaftVoter self;
    private final VoteFile vote;
    private final RaftLog log;
    private final LeaderLease lease;
    private final FollowerProgress followers;
    private final ReplicatorWatch replicators;
    private final DisklessStepDown stepDown;
    private final CommitAnnouncer commits;
    private final JournalTrimmer trimmer;
    private final RaftSnapshots snapshots;
    private final ApplyQueue applyQueue;
    private final RaftJournal journal;
    private final LaneStateMachine stateMachine;
    private final LaneLeadership leadership;
    private final CompletableFuture<Node> node = new CompletableFuture<>();
    private final RaftRequestFilter requestFilter;
    private final LaneShutdown stop = new LaneShutdown();
    private final AtomicBoolean ticking = new AtomicBoolean();
    private volatile LaneReplica replica;

    /**
     * Opens a directory that {@link ReplicaDirectories} has readied. Blocks.
     *
     * @param alone unless null, the other members are lost for good, and this one goes on alone
     */
    RaftLane(RaftHost host, LaneId id, LaneFiles files, @Nullable ForcedTerm alone, Loop loop, Listener listener)
            throws IOException {
        this.host = host;
        this.id = id;
        this.files = files;
        this.loop = loop;
        this.listener = listener;
        LaneStorage storage = host.storage();
        Events events = new Events();
        applyQueue = new ApplyQueue(loop);
        vote = VoteFile.read(storage.disk(), files.vote());
        self = new RaftVoter(storage.nodeId(), vote.token());
        StoredLane stored = StoredLane.checkpointOfCluster(id, files, storage, loop);
        StoredLane.requireJournal(storage.disk(), files, vote.getTerm() > 0);
        JournalPosition checkpoint = stored.journalPosition();
        log = new RaftLog(
                new JournalLog.Start(
                        storage.disk(),
                        files.journal(),
                        checkpoint.index(),
                        storage.limits().journal(),
                        storage.salts(),
                        storage.threads()),
                checkpoint.members(),
                events::failed);
        lease = new LeaderLease(self, log::members, host.electionTimeout(), loop::nowNanos);
        followers = new FollowerProgress(host.electionTimeout().multipliedBy(2));
        replicators = new ReplicatorWatch(host.electionTimeout().multipliedBy(3));
        stepDown = new DisklessStepDown(lease);
        commits = new CommitAnnouncer(host.blocking());
        trimmer = new JournalTrimmer(log.files, host.journalBytes());
        snapshots = new RaftSnapshots(host, id, this::replica, trimmer);
        journal = new RaftJournal(loop, events);
        stateMachine = new LaneStateMachine(log.files, applyQueue, events);
        leadership =
                new LaneLeadership(host.blocking(), loop, node.thenApply(JRaftGroup::new), lease, journal, listener);
        try {
            replica = openReplica(stored.withSegmentsRecovered(), null);
        } catch (IOException | RuntimeException failure) {
            log.files.close();
            throw failure;
        }
        try {
            if (alone != null) {
                goOnAlone(alone);
            }
            node.complete(RaftNodes.start(
                    self,
                    new RaftClient.Options(host, id, lease, followers, replicators, stepDown),
                    stateMachine,
                    new RaftNodes.Storages(log, vote, snapshots)));
        } catch (IOException | RuntimeException failure) {
            node.completeExceptionally(failure);
            closeReplica();
            log.files.close();
            throw failure;
        }
        requestFilter = new RaftRequestFilter(
                (RaftServerService) node.join(),
                self,
                new RaftRequestFilter.Parts(
                        log.files,
                        log::members,
                        vote,
                        lease,
                        stateMachine,
                        trimmer,
                        storage.space(),
                        host.diskHangs()));
    }

    /** The vote is stored first, so that a crash leaves no entry of a later term than the member's own. */
    private void goOnAlone(ForcedTerm forced) throws IOException {
        int term = Math.max(forced.leastTerm(), Math.toIntExact(vote.getTerm() + 1));
        if (!vote.setTermAndVotedFor(term, RaftPeerIds.of(self))) {
            throw new IOException("cannot write " + files.vote());
        }
        log.force(forced.commandsFor(self), term);
    }

    private LaneReplica openReplica(StoredLane stored, @Nullable LaneReplica former) {
        Supplier<LaneReplica> open = () -> {
            LaneReplica opened = new LaneReplica(stored, journal);
            opened.whenProgressed(applyQueue::resume);
            opened.repairFrom(() -> PeerSegments.of(host, id, log.members()));
            if (former != null) {
                opened.suspectWhatWasDamagedIn(former);
            }
            listener.opened(opened);
            return opened;
        };
        return CompletableFuture.supplyAsync(open, loop).join();
    }

    LaneReplica replica() {
        return replica;
    }

    RaftRequestFilter requestFilter() {
        return requestFilter;
    }

    RaftSnapshots snapshots() {
        return snapshots;
    }

    @Override
    public LaneId id() {
        return id;
    }

    @Override
    public RaftVoter member() {
        return self;
    }

    @Override
    public JournalEnd journalEnd() throws IOException {
        long index = log.files.lastIndex();
        // A journal that has been trimmed to its end has only the checkpoint to tell the term.
        int term = index >= log.files.firstIndex()
                ? log.files.termAt(index)
                : CompletableFuture.supplyAsync(() -> replica.journalPosition().term(), loop)
                        .join();
        return new JournalEnd(term, index, log.lastWrittenMillis());
    }

    @Override
    public TableCopy tableAtJournalEnd() throws IOException {
        TableCopy table = new TableCopy();
        Supplier<Long> copy = () -> {
            replica.forEachTableEntry(table::put);
            return replica.journalPosition().index().value();
        };
        log.replayOnto(table, CompletableFuture.supplyAsync(copy, loop).join());
        return table;
    }

    @Override
    public boolean hasFailed() {
        return stop.hasBegun();
    }

    @Override
    public @Nullable ReplicaDamage damage() {
        return hasFailed() ? ReplicaDamage.behind(replica.failure()) : ReplicaDamage.of(replica.damage());
    }

    @Override
    public void stepDownWithoutDisk(IntPredicate isAble) {
        long term = vote.getTerm();
        List<RaftVoter> voters = log.members().voters();
        List<RaftVoter> able = voters.stream()
                .filter(voter -> !voter.equals(self) && isAble.test(voter.node()))
                .toList();
        if (node.join().isLeader(false) && !stepDown.hasAbandoned(term) && able.size() > voters.size() / 2) {
            RaftVoter successor = Collections.max(able, Comparator.comparingLong(followers::indexOf));
            TimeoutNowRequest invitation = stepDown.abandon(term, node.join().getNodeId(), RaftPeerIds.of(successor));
            var unused = host.network()
                    .call(
                            successor.node(),
                            PeerCall.TIMEOUT_NOW,
                            RaftMessageCodec.request(id, false, invitation),
                            host.electionTimeout().toMillis());
            loop.execute(leadership::end);
        }
    }

    @Override
    public ReplicaStatus status() {
        Lane led = leadership.onlineLane();
        boolean leads = led != null;
        RaftVoters members =
                leads ? leadership.withChangeUnderWay(() -> log.membersGiven(committedIndex())) : log.members();
        List<Integer> inSync = members.voters().stream()
                .filter(member -> leads && (member.equals(self) || followers.isInSync(member, lease.now())))
                .map(RaftVoter::node)
                .toList();
        SnapshotCopy copy = snapshots.copying();
        return new ReplicaStatus(
                id,
                self.token(),
                led != null ? led.leaderEpoch() : (int) vote.getTerm(),
                leads,
                members,
                inSync,
                copy == null && requestFilter.backlogBytes() < RaftRequestFilter.MAX_BACKLOG_BYTES / 2,
                host.storage().space().hasRoomFor(0),
                copy == null ? 0 : copy.copiedBytes(),
                copy == null ? 0 : copy.wantedBytes());
    }

    @Override
    public boolean hasCaughtUp() {
        long wanted = requestFilter.firstLeaderCommit();
        return leadership.onlineLane() != null || (wanted > 0 && committedIndex() >= wanted);
    }

    @Override
    public List<ClusterFigures.ReplicaLag> lags() {
        Lane led = leadership.onlineLane();
        if (led == null) {
            return List.of();
        }
        long committed = stateMachine.sentIndex();
        // A node whose copy is being made again has two members, of which the later counts.
        Map<Integer, ClusterFigures.ReplicaLag> byNode =
                new HashMap<>(Map.of(self.node(), ClusterFigures.ReplicaLag.none(id, self.node())));
        others().forEach(member -> {
            FollowerProgress.Position at = followers.positionOf(member, led.leaderEpoch(), lease.now());
            if (at != null) {
                byNode.put(
                        member.node(),
                        new ClusterFigures.ReplicaLag(
                                id,
                                member.node(),
                                Math.max(0, committed - at.index()),
                                log.files.bytesBetween(at.index(), committed),
                                at.outOfSyncNanos()));
            }
        });
        return List.copyOf(byNode.values());
    }

    private Stream<RaftVoter> others() {
        return Stream.concat(log.members().voters().stream(), leadership.joining().stream())
                .filter(member -> !member.equals(self));
    }

    private long committedIndex() {
        try {
            return node.join().getLastCommittedIndex();
        } catch (IllegalStateException stopping) {
            return 0;
        }
    }

    @Override
    public @Nullable LaneLeadership leadership() {
        return leadership.onlineLane() == null ? null : leadership;
    }

    private void closeReplica() {
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        loop.execute(() -> {
            leadership.end();
            replica.close(() -> closed.complete(true));
            applyQueue.resume();
        });
        closed.join();
    }

    /** Blocks until nothing touches the directory any more. */
    @Override
    public synchronized void close() {
        if (!stop.begin()) {
            return;
        }
        applyQueue.close();
        closeReplica();
        Node running = node.join();
        running.shutdown();
        try {
            running.join();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        // A snapshot may have been installed meanwhile.
        closeReplica();
        snapshots.dropIncoming();
        replica.closeFiles();
        log.files.close();
    }

    private final class JRaftGroup implements RaftGroup {
        private final Node started;

        JRaftGroup(Node started) {
            this.started = started;
        }

        @Override
        public void standAgain(int term) {
            if (started.isLeader() && vote.getTerm() == term) {
                ForcedElection.standAgain(started, term);
            }
        }

        @Override
        public boolean transferLeadership(RaftVoter successor) {
            return started.transferLeadershipTo(RaftPeerIds.of(successor)).isOk();
        }

        @Override
        public void changeVoters(List<RaftVoter> voters, Runnable done) {
            started.changePeers(new Configuration(RaftPeerIds.of(voters)), status -> done.run());
        }
    }

    private final class Events implements LaneStateMachine.Target, RaftJournal.Group {
        @Override
        public boolean apply(List<LaneStateMachine.Committed> batch) {
            // A leader's own entries have been through admission.
            if (replica.isBehind() && !journal.awaits(batch.get(0).proposal())) {
                return false;
            }
            for (LaneStateMachine.Committed committed : batch) {
                if (journal.awaits(committed.proposal())) {
                    journal.committed(committed.entry());
                } else {
                    replica.apply(committed.entry());
                }
            }
            replica.progressed();
            if (listener.followersRead()) {
                commits.announceSoon(node.join());
            }
            return true;
        }

        @Override
        public void elected(int term) {
            if (!stepDown.hasAbandoned(term)) {
                leadership.begin(replica, term);
            }
        }

        @Override
        public void deposed() {
            leadership.end();
        }

        @Override
        public void refused(int term) {
            leadership.giveUp(term);
        }

        @Override
        public void checkpoint(Consumer<Boolean> done) {
            replica.checkpoint(done);
        }

        @Override
        public boolean install(IncomingSnapshot.StagedSnapshot snapshot) {
            long index = snapshot.source.index().value();
            try (snapshot) {
                closeReplica();
                replica.closeFiles();
                if (log.files.lastIndex() > index && log.files.termAt(index) != snapshot.source.term()) {
                    // JRaft drops them too, but a crash before then would leave them looking like its sequel.
                    log.files.voidOnDiskFrom(index + 1);
                }
                snapshot.copy.commitInstall();
                StoredLane stored = StoredLane.ofCluster(id, files, host.storage(), loop);
                log.installed(stored.journalPosition());
                trimmer.advanceMark(index);
                replica = openReplica(stored, replica);
                return true;
            } catch (IOException | RuntimeException failure) {
                LOG.error("{} cannot install what it has copied, and has stopped on this node", id, failure);
                return false;
            }
        }

        @Override
        public void failed(Throwable cause) {
            applyQueue.close();
            loop.execute(() -> {
                replica.failed(cause);
                replicaFailed();
            });
        }

        @Override
        public void replicaFailed() {
            applyQueue.close();
            host.blocking().execute(RaftLane.this::close);
        }

        @Override
        public <T> CompletableFuture<T> orOnStop(CompletableFuture<T> future, T value) {
            return stop.completeOnStop(future, value);
        }

        @Override
        public void submit(Task task) {
            try {
                node.join().apply(task);
            } catch (IllegalStateException shuttingDown) {
                LOG.debug("A proposal reached {} as it stopped", id, shuttingDown);
            }
        }

        @Override
        public void tick(boolean shrink) {
            if (node.isDone() && ticking.compareAndSet(false, true)) {
                host.blocking().execute(() -> {
                    try {
                        maintain(shrink);
                    } catch (IOException failure) {
                        failed(failure);
                    } finally {
                        ticking.set(false);
                    }
                });
            }
        }

        private void maintain(boolean shrink) throws IOException {
            synchronized (RaftLane.this) {
                if (!stop.hasBegun()) {
                    host.storage().space().measure();
                    log.files.tick(shrink);
                    followers.tick(log.files.lastIndex());
                    trimmer.trimIfDue(node.join(), stateMachine.sentIndex(), slowestIndex(), shrink);
                    endTermIfStalled();
                }
            }
        }

        /** JRaft has no safe call that restarts one replicator, but each term has new ones. */
        private void endTermIfStalled() {
            int term = Math.toIntExact(vote.getTerm());
            if (!node.join().isLeader()) {
                return;
            }
            List<RaftVoter> connected = Stream.concat(others(), log.members().former().stream())
                    .distinct()
                    .filter(member -> !member.equals(self) && host.network().isConnected(member.node()))
                    .toList();
            long lastIndex = log.files.lastIndex();
            RaftVoter stalled = replicators.findStalled(
                    term, connected, member -> followers.indexOf(member) < lastIndex, lease.now());
            if (stalled != null) {
                LOG.warn("{} has stopped replicating to node {}, and starts a new term to resume", id, stalled.node());
                loop.execute(() -> leadership.restart(term));
            }
        }

        private long slowestIndex() {
            return leadership() == null
                    ? Long.MAX_VALUE
                    : others().mapToLong(followers::indexOf).min().orElse(Long.MAX_VALUE);
        }
    }
}
