package dev.weir.cluster.raft;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.Iterator;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.core.StateMachineAdapter;
import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.error.RaftException;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import dev.weir.log.journal.JournalEntry;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.journal.JournalLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** JRaft's state machine. It passes all on to the lane, with the entries that JRaft keeps to itself filled in. */
final class LaneStateMachine extends StateMachineAdapter {
    private static final int BATCH_BYTES = 1024 * 1024;
    private static final long RECHECK_MILLIS = 100;

    private final JournalLog log;
    private final ApplyQueue applyQueue;
    private final Target target;
    private volatile long sentIndex;

    LaneStateMachine(JournalLog log, ApplyQueue applyQueue, Target target) {
        this.log = log;
        this.applyQueue = applyQueue;
        this.target = target;
        sentIndex = log.firstIndex() - 1;
    }

    /** The last entry that has been passed on. Callable from any thread. */
    long sentIndex() {
        return sentIndex;
    }

    @Override
    public void onApply(Iterator entries) {
        while (entries.hasNext()) {
            List<Committed> batch = new ArrayList<>();
            long bytes = 0;
            for (; entries.hasNext() && bytes < BATCH_BYTES; entries.next()) {
                var entry = new JournalEntry(
                        new JournalIndex(entries.getIndex()), (int) entries.getTerm(), entries.getData());
                batch.add(new Committed(entry, entries.done()));
                bytes += entry.payload().remaining();
            }
            JournalEntry last = batch.get(batch.size() - 1).entry();
            if (awaitStored(last.index().value(), last.term())) {
                sendSkippedThrough(batch.get(0).entry().index().value() - 1);
                batch.replaceAll(next -> new Committed(log.placed(next.entry()), next.proposal()));
                send(batch, bytes);
            }
        }
    }

    /** The others may have committed an entry that the leader's own disk does not have yet. */
    private boolean awaitStored(long index, int term) {
        try {
            while (!applyQueue.isClosed()) {
                if (log.awaitStored(index, term, RECHECK_MILLIS)) {
                    return true;
                }
            }
        } catch (InterruptedException interrupted) {
            target.failed(interrupted);
        }
        return false;
    }

    private void sendSkippedThrough(long index) {
        try {
            while (sentIndex < index) {
                send(List.of(new Committed(requireNonNull(log.read(sentIndex + 1)), null)), 0);
            }
        } catch (IOException failure) {
            target.failed(failure);
        }
    }

    private void send(List<Committed> batch, long bytes) {
        sentIndex = batch.get(batch.size() - 1).entry().index().value();
        applyQueue.send(bytes, () -> target.apply(batch));
    }

    @Override
    public void onLeaderStart(long term) {
        applyQueue.send(() -> target.elected(Math.toIntExact(term)));
    }

    @Override
    public void onLeaderStop(Status status) {
        applyQueue.send(() -> target.deposed());
    }

    /** JRaft cuts the log to its snapshots, so each must be covered by a checkpoint. It has no files of its own. */
    @Override
    public void onSnapshotSave(SnapshotWriter writer, Closure done) {
        SnapshotMeta meta = writer.getCurrentMeta();
        long index = meta.getLastIncludedIndex();
        CompletableFuture<Boolean> saved = new CompletableFuture<>();
        if (index <= sentIndex || awaitStored(index, (int) meta.getLastIncludedTerm())) {
            sendSkippedThrough(index);
            applyQueue.send(() -> target.checkpoint(saved::complete));
        }
        var unused = target.orOnStop(saved, false)
                .thenAccept(ok -> done.run(ok ? Status.OK() : new Status(RaftError.ECANCELED, "the lane has stopped")));
    }

    @Override
    public boolean onSnapshotLoad(SnapshotReader reader) {
        // The only other snapshot is the checkpoint from which the replica was opened.
        if (reader instanceof IncomingSnapshot.StagedSnapshot staged) {
            if (!target.install(staged)) {
                return false;
            }
            sentIndex = staged.load().getLastIncludedIndex();
        }
        return true;
    }

    @Override
    public void onError(RaftException error) {
        target.failed(new IOException(error.getStatus().getErrorMsg(), error));
    }

    /** The proposal is there on the node that made it, while that leads. */
    record Committed(JournalEntry entry, @Nullable Closure proposal) {}

    /** The first four are called on the lane's loop. */
    interface Target {
        /** Returns false, having done nothing, if the entries must wait for the files. */
        boolean apply(List<Committed> batch);

        void elected(int term);

        void deposed();

        void checkpoint(Consumer<Boolean> done);

        /** Blocks. */
        boolean install(IncomingSnapshot.StagedSnapshot snapshot);

        void failed(Throwable cause);

        /** The future, which completes with the value if the lane stops first. */
        <T> CompletableFuture<T> orOnStop(CompletableFuture<T> future, T value);
    }
}
