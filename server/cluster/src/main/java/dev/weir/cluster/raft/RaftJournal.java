package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.entity.Task;
import dev.weir.cluster.workarounds.ProposalWindow;
import dev.weir.log.journal.Journal;
import dev.weir.log.journal.JournalEntry;
import dev.weir.log.journal.JournalProposal;
import dev.weir.log.loop.Loop;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a leader's proposals through Raft, and applies what commits. Belongs to the lane's loop. */
final class RaftJournal implements Journal {

    private final Loop loop;
    private final Group group;
    private final ProposalWindow<Proposed> window;
    private long uncommittedBytes;
    private int term;
    private @Nullable Runnable whenDrained;

    RaftJournal(Loop loop, Group group) {
        this.loop = loop;
        this.group = group;
        window = new ProposalWindow<>(next -> group.submit(new Task(next.payload, next, next.term)));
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
        window.add(new Proposed(proposal, payload, term));
    }

    /** Whether it is one of this journal's proposals, and the next to be settled. */
    @SuppressWarnings("ReferenceEquality") // A proposal is one object.
    boolean awaits(@Nullable Closure proposal) {
        return proposal != null && window.oldest() == proposal;
    }

    /** For the entry of the proposal that is awaited. */
    void committed(JournalEntry entry) {
        Proposed proposed = window.removeOldest();
        uncommittedBytes -= proposed.payload.limit();
        proposed.proposal.committed(entry);

        reportIfDrained();
    }

    /** Their entries may still commit, and are then applied like another leader's. */
    void abandonAll() {
        List<Proposed> abandoned = window.removeAll();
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
        if (action != null && window.oldest() == null) {
            whenDrained = null;
            action.run();
        }
    }

    @Override
    public long uncommittedBytes() {
        return uncommittedBytes;
    }

    @Override
    public void tick(boolean shrink) {
        group.tick(shrink);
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
