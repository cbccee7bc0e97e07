package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.entity.Task;
import dev.weir.log.journal.Journal;
import dev.weir.log.journal.JournalEntry;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.journal.JournalProposal;
import dev.weir.log.loop.Loop;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a leader's proposals through Raft, and applies what commits. Belongs to the lane's loop. */
final class RaftJournal implements Journal {
    /** With fewer than its queues hold, JRaft never refuses one proposal and takes the next. */
    static final int MAX_IN_FLIGHT = 1024;

    private final Loop loop;
    private final Group group;
    private final Queue<Proposed> waiting = new ArrayDeque<>();
    private final Queue<Proposed> inFlight = new ArrayDeque<>();
    private long uncommittedBytes;
    private int term;
    private @Nullable Runnable whenDrained;

    RaftJournal(Loop loop, Group group) {
        this.loop = loop;
        this.group = group;
    }

    void beginTerm(int newTerm) {
        abandonAll();
        term = newTerm;
    }

    @Override
    public void append(JournalProposal proposal) {
        ByteBuffer payload = ByteBuffer.allocate(proposal.sizeInBytes());
        proposal.writeTo(payload);
        uncommittedBytes += payload.flip().limit();
        waiting.add(new Proposed(proposal, payload, term));
        submitWaiting();
    }

    private void submitWaiting() {
        while (!waiting.isEmpty() && inFlight.size() < MAX_IN_FLIGHT) {
            Proposed next = waiting.remove();
            inFlight.add(next);
            group.submit(new Task(next.payload, next, next.term));
        }
    }

    /** Whether it is one of this journal's proposals, and the next to be settled. */
    @SuppressWarnings("ReferenceEquality") // A proposal is one object.
    boolean awaits(@Nullable Closure proposal) {
        return proposal != null && inFlight.peek() == proposal;
    }

    /** For the entry of the proposal that is awaited. */
    void committed(JournalEntry entry) {
        Proposed proposed = inFlight.remove();
        uncommittedBytes -= proposed.payload.limit();
        proposed.proposal.committed(entry);
        submitWaiting();
        reportIfDrained();
    }

    /** Their entries may still commit, and are then applied like another leader's. */
    void abandonAll() {
        List<Proposed> abandoned =
                Stream.concat(inFlight.stream(), waiting.stream()).toList();
        inFlight.clear();
        waiting.clear();
        uncommittedBytes = 0;
        abandoned.forEach(proposed -> proposed.proposal.abandoned());
        reportIfDrained();
    }

    void whenDrained(Runnable action) {
        whenDrained = action;
        reportIfDrained();
    }

    private void reportIfDrained() {
        Runnable action = whenDrained;
        if (action != null && inFlight.isEmpty()) {
            whenDrained = null;
            action.run();
        }
    }

    @Override
    public boolean holdsLease() {
        return group.holdsLease();
    }

    @Override
    public long uncommittedBytes() {
        return uncommittedBytes;
    }

    /** No space is kept back in the files: a replica keeps the disk's floor free instead. */
    @Override
    public long prewrittenBytes() {
        return 0;
    }

    /** Checkpoints do not free it, so none need be taken for that. */
    @Override
    public long retainedBytes() {
        return 0;
    }

    @Override
    public boolean canGrow() {
        return true;
    }

    @Override
    public boolean isStalled() {
        return false;
    }

    /** Other replicas may still need the entries, so {@link JournalTrimmer} decides when they go. */
    @Override
    public void release(JournalIndex checkpointed) {}

    @Override
    public void tick(boolean shrink) {
        group.tick(shrink);
    }

    @Override
    public void close(Runnable done) {
        abandonAll();
        done.run();
    }

    @Override
    public void abort() {
        abandonAll();
        group.replicaFailed();
    }

    /** What the journal needs of its Raft group. None of it blocks. */
    interface Group {
        void submit(Task task);

        /** JRaft has not taken a proposal of this term, so no later one may follow it. */
        void refused(int term);

        boolean holdsLease();

        void tick(boolean shrink);

        void replicaFailed();
    }

    /** JRaft runs it only to say that it has failed. */
    private final class Proposed implements Closure {
        final JournalProposal proposal;
        final ByteBuffer payload;
        final int term;

        Proposed(JournalProposal proposal, ByteBuffer payload, int term) {
            this.proposal = proposal;
            this.payload = payload;
            this.term = term;
        }

        @Override
        public void run(Status status) {
            loop.execute(() -> group.refused(term));
        }
    }
}
