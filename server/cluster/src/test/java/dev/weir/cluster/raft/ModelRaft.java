package dev.weir.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.sofa.jraft.entity.Task;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.raft.ModelFiles.Entry;
import dev.weir.cluster.workarounds.LeaderLease;
import dev.weir.cluster.workarounds.UnknownCandidates;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.log.lane.EntryInspector;
import dev.weir.log.loop.Loop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for one JRaft node, which cannot run on a simulated clock. It follows JRaft in pre-votes, joint consensus, catching
 * up and handovers, and consults the real lease where {@link RaftClient} and {@link RaftRequestFilter} do. It has no snapshots.
 */
final class ModelRaft implements RaftGroup {
    private static final int CATCH_UP_ENTRIES = 256;
    private static final int ENTRIES_PER_REQUEST = 64;
    private static final int TICKS_PER_TIMEOUT = 4;

    final LeaderLease lease;
    final FollowerProgress progress;
    private final ModelFiles files;
    private final RaftVoter self;
    private final Loop loop;
    private final Random random;
    private final long timeoutNanos;
    private final Events events;
    private final Map<RaftVoter, Follower> followers = new LinkedHashMap<>();
    private boolean leads;
    private boolean stopped;
    private int commitIndex;
    private long heardNanos;
    private boolean knowsLeader;
    private long electionNanos;

    /** Counts every change of role, after which the answers to earlier requests mean nothing. */
    private int round;

    /** The entry whose commit makes a new leader ready, or takes a change of voters to its next stage. */
    private @Nullable Entry awaited;

    private boolean announced;
    private @Nullable Change change;
    private @Nullable RaftVoter successor;

    ModelRaft(ModelFiles files, Loop loop, Random random, Duration electionTimeout, Events events) {
        this.files = files;
        this.loop = loop;
        this.random = random;
        this.events = events;
        self = files.member;
        timeoutNanos = electionTimeout.toNanos();
        commitIndex = files.checkpointIndex;
        lease = new LeaderLease(self, this::members, electionTimeout, loop::nowNanos);
        progress = new FollowerProgress(electionTimeout.multipliedBy(2));
        postponeElection();
    }

    void start() {
        if (members().equals(RaftVoters.only(self))) {
            stand();
        }
        tick();
    }

    void stop() {
        stepDown(files.term);
        stopped = true;
    }

    RaftVoters members() {
        return files.last().members();
    }

    /** As {@link RaftLog#membersGiven} has them. */
    RaftVoters settledMembers() {
        RaftVoters committed = files.entry(commitIndex).members();
        return committed.former().isEmpty() ? members() : committed;
    }

    private void tick() {
        if (stopped) {
            return;
        }
        loop.schedule(
                TimeUnit.NANOSECONDS.toMillis(timeoutNanos) / TICKS_PER_TIMEOUT + random.nextInt(-20, 20), this::tick);
        if (!leads) {
            if (lease.now() >= electionNanos && isVoter(self)) {
                knowsLeader = false;
                canvass(true, this::stand);
            }
        } else if (isQuorum(
                members(), voter -> voter.equals(self) || followers.get(voter).isAlive())) {
            followers.values().forEach(Follower::send);
            if (change != null
                    && !change.behind.stream()
                            .allMatch(voter -> followers.get(voter).isAlive())) {
                endChange();
            }
        } else {
            stepDown(files.term);
        }
    }

    private void postponeElection() {
        electionNanos = lease.now() + timeoutNanos + random.nextLong(timeoutNanos / 3);
    }

    private boolean isVoter(RaftVoter member) {
        return members().voters().contains(member) || members().former().contains(member);
    }

    private Stream<RaftVoter> others(List<RaftVoter> more) {
        return Stream.of(members().voters(), members().former(), more)
                .flatMap(List::stream)
                .distinct()
                .filter(voter -> !voter.equals(self));
    }

    private static boolean isQuorum(RaftVoters members, Predicate<RaftVoter> counts) {
        return Stream.of(members.voters(), members.former())
                .allMatch(half -> half.isEmpty() || half.stream().filter(counts).count() > half.size() / 2);
    }

    // Elections

    private void stand() {
        if (isVoter(self)) {
            stepDown(files.term + 1);
            files.votedFor = self;
            canvass(false, this::lead);
        }
    }

    private void canvass(boolean preVote, Runnable whenElected) {
        postponeElection();
        int asked = ++round;
        int term = preVote ? files.term + 1 : files.term;
        Entry last = files.last();
        boolean invited = !preVote && lease.isInvitedFor(term);
        Set<RaftVoter> granted = new HashSet<>();
        Consumer<RaftVoter> count = voter -> {
            granted.add(voter);
            if (round == asked && isQuorum(members(), granted::contains)) {
                whenElected.run();
            }
        };
        others(List.of())
                .filter(voter -> preVote || lease.allowsElecting(self, term, invited))
                .forEach(voter -> call(
                        voter,
                        PeerCall.REQUEST_VOTE,
                        other -> preVote ? other.onPreVote(self, term, last) : other.onVote(self, term, last, invited),
                        answer -> {
                            if (answer != null && answer.agrees) {
                                count.accept(voter);
                            }
                        }));
        count.accept(self);
    }

    private Answer onPreVote(RaftVoter candidate, int term, Entry last) {
        boolean hasLeader = leads || (knowsLeader && lease.now() - heardNanos < timeoutNanos * 9 / 10);
        return answer((isVoter(candidate)
                        && !hasLeader
                        && term >= files.term
                        && !files.last().isAfter(last))
                || UnknownCandidates.deservesPreVote(
                        candidate, last.id(), members(), files.last().id(), lease));
    }

    private @Nullable Answer onVote(RaftVoter candidate, int term, Entry last, boolean invited) {
        if (!lease.allowsElecting(candidate, term, invited)) {
            return null;
        }
        if (term > files.term) {
            stepDown(term);
        }
        if (term == files.term && files.votedFor == null && !files.last().isAfter(last)) {
            stepDown(term);
            files.votedFor = candidate;
        }
        return answer(term == files.term && candidate.equals(files.votedFor));
    }

    private Answer onInvitation(int term) {
        lease.invited(term);
        Answer answer = answer(term == files.term && !leads);
        if (answer.agrees) {
            stand();
        } else if (term > files.term) {
            stepDown(term);
        }
        return answer;
    }

    private void lead() {
        round++;
        leads = true;
        announced = false;
        appendMembers(members());
    }

    private void stepDown(int term) {
        round++;
        if (term > files.term) {
            files.term = term;
            files.votedFor = null;
        }
        if (leads) {
            leads = false;
            successor = null;
            awaited = null;
            endChange();
            events.deposed();
        }
        knowsLeader = false;
        postponeElection();
    }

    @Override
    public void standAgain(int term) {
        if (leads && successor == null && files.term == term) {
            stepDown(term + 1);
            stand();
        }
    }

    @Override
    public boolean transferLeadership(RaftVoter to) {
        if (!leads || successor != null || isChanging() || !isVoter(to)) {
            return false;
        }
        successor = to;
        events.deposed();
        followers.get(to).inviteIfSuccessor();
        int began = round;
        loop.schedule(TimeUnit.NANOSECONDS.toMillis(timeoutNanos), () -> {
            if (round == began) {
                successor = null;
                events.elected(files.term);
            }
        });
        return true;
    }

    // Replication

    /** Null if it is refused. */
    @Nullable
    Entry propose(Task task) {
        return leads && successor == null && task.getExpectedTerm() == files.term
                ? replicate(files.append(files.term, task.getData()))
                : null;
    }

    private Entry replicate(Entry entry) {
        List.copyOf(followers.values()).forEach(Follower::send);
        loop.execute(this::commitWhatIsStored);
        return entry;
    }

    private @Nullable Answer onAppend(RaftVoter leader, int term, Entry previous, List<Entry> entries, int committed) {
        if (!lease.heardFrom(leader, term) && files.term <= term) {
            return null;
        }
        if (term < files.term) {
            return answer(false);
        }
        stepDown(term);
        knowsLeader = true;
        heardNanos = lease.now();
        if (previous.index() > files.last().index()
                || files.entry(previous.index()).term() != previous.term()) {
            return answer(false);
        }
        for (Entry entry : entries) {
            if (entry.index() > files.last().index()
                    || files.entry(entry.index()).term() != entry.term()) {
                assertThat(entry.index())
                        .as("an entry that %s overwrites, after its last committed one", self)
                        .isGreaterThan(commitIndex);
                files.overwriteFrom(entry);
            }
        }
        commitThrough(Math.min(committed, previous.index() + entries.size()));
        return answer(true);
    }

    private void commitWhatIsStored() {
        for (int index = files.last().index();
                leads && index > commitIndex && files.entry(index).term() == files.term;
                index--) {
            Entry entry = files.entry(index);
            if (isQuorum(
                    entry.members(),
                    voter -> voter.equals(self)
                            || (followers.containsKey(voter) && followers.get(voter).stored >= entry.index()))) {
                commitThrough(index);
            }
        }
        if (awaited != null && awaited.index() <= commitIndex) {
            finishStage();
        }
    }

    private void commitThrough(int index) {
        while (commitIndex < index) {
            events.committed(files.entry(++commitIndex));
        }
    }

    // Changes of voters

    private boolean isChanging() {
        return awaited != null || change != null;
    }

    @Override
    public void changeVoters(List<RaftVoter> voters, Runnable done) {
        if (!leads
                || successor != null
                || isChanging()
                || Set.copyOf(voters).equals(Set.copyOf(members().voters()))) {
            loop.execute(done);
            return;
        }
        change = new Change(
                voters,
                new ArrayList<>(voters.stream().filter(voter -> !isVoter(voter)).toList()),
                done);
        if (change.behind.isEmpty()) {
            appendMembers(new RaftVoters(voters, members().voters()));
        } else {
            keepFollowers();
        }
    }

    private void appendMembers(RaftVoters named) {
        awaited = files.append(files.term, EntryInspector.membersCommand(named));
        keepFollowers();
        replicate(awaited);
    }

    private void finishStage() {
        awaited = null;
        if (!announced) {
            announced = true;
            events.elected(files.term);
        }
        if (members().former().isEmpty()) {
            endChange();
        } else {
            appendMembers(new RaftVoters(members().voters(), List.of()));
        }
        if (!isVoter(self) && awaited == null) {
            stepDown(files.term);
        }
    }

    private void endChange() {
        if (change != null) {
            loop.execute(change.done);
            change = null;
        }
        keepFollowers();
    }

    /** A voter that is leaving is sent entries until the change has ended. */
    private void keepFollowers() {
        List<RaftVoter> wanted =
                leads ? others(change == null ? List.of() : change.voters).toList() : List.of();
        if (!isChanging()) {
            followers.keySet().retainAll(wanted);
        }
        wanted.forEach(voter -> followers.computeIfAbsent(voter, Follower::new).send());
    }

    private Answer answer(boolean agrees) {
        return new Answer(files.term, agrees, files.last().index());
    }

    private void call(RaftVoter to, PeerCall kind, Request request, Consumer<@Nullable Answer> then) {
        events.send(to, kind, request, answer -> {
            if (!stopped) {
                if (answer != null && answer.term > files.term) {
                    stepDown(answer.term);
                }
                then.accept(answer);
            }
        });
    }

    /** The voters that are behind must catch up before the change enters the log. */
    private record Change(List<RaftVoter> voters, List<RaftVoter> behind, Runnable done) {}

    record Answer(int term, boolean agrees, int lastIndex) {}

    /** What the member that gets it does, with null for a refusal. */
    interface Request {
        @Nullable
        Answer runOn(ModelRaft member);
    }

    interface Events {
        /** The answer is null if there is none. */
        void send(RaftVoter to, PeerCall kind, Request request, Consumer<@Nullable Answer> then);

        void committed(Entry entry);

        void elected(int term);

        void deposed();
    }

    /** What a leader knows of another member. One request at a time is on its way. */
    private final class Follower {
        private final RaftVoter member;
        private int previous = files.last().index();
        private int stored;
        private boolean matches;
        private boolean sending;
        private boolean invited;
        private long answeredNanos = lease.now();

        Follower(RaftVoter member) {
            this.member = member;
        }

        boolean isAlive() {
            return lease.now() - answeredNanos <= timeoutNanos;
        }

        void send() {
            if (sending) {
                return;
            }
            sending = true;
            int term = files.term;
            int committed = commitIndex;
            long sentNanos = lease.now();
            Entry after = files.entry(previous);
            List<Entry> entries = files.entriesAfter(previous, matches ? ENTRIES_PER_REQUEST : 0);
            call(
                    member,
                    entries.isEmpty() ? PeerCall.HEARTBEAT : PeerCall.APPEND_ENTRIES,
                    other -> other.onAppend(self, term, after, entries, committed),
                    answer -> {
                        sending = false;
                        if (answer != null && answer.term == term) {
                            lease.answered(member, term, sentNanos);
                            if (equals(followers.get(member))) {
                                answeredNanos = sentNanos;
                                answered(answer, entries.size(), committed);
                            }
                        }
                    });
        }

        private void answered(Answer answer, int sent, int committed) {
            matches = answer.agrees;
            previous = matches ? previous + sent : Math.min(previous - 1, answer.lastIndex);
            if (matches) {
                stored = previous;
                progress.recordStored(member, files.term, stored, committed, lease.now());
                if (change != null
                        && stored + CATCH_UP_ENTRIES >= files.last().index()
                        && change.behind.remove(member)
                        && change.behind.isEmpty()) {
                    appendMembers(new RaftVoters(change.voters, members().voters()));
                }
                inviteIfSuccessor();
                commitWhatIsStored();
            }
            if (equals(followers.get(member))
                    && (!matches || previous < files.last().index())) {
                send();
            }
        }

        void inviteIfSuccessor() {
            if (member.equals(successor) && stored == files.last().index() && !invited) {
                invited = true;
                int term = files.term;
                lease.surrender(term);
                call(member, PeerCall.TIMEOUT_NOW, other -> other.onInvitation(term), answer -> {});
            }
        }
    }
}
