package dev.weir.cluster.raft;

import static java.util.Objects.requireNonNullElse;

import com.alipay.sofa.jraft.entity.LogId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.log.journal.JournalEntry;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.lane.EntryInspector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a modelled replica has on its disk. Every change is durable at once, and the log is never cut at its start. */
public final class ModelFiles {
    public final RaftVoter member;
    int term;

    @Nullable
    RaftVoter votedFor;

    /** How much is applied at the next start, before any leader is heard from. */
    int checkpointIndex;

    /** An entry's place is its index, so the first only stands for the empty log. */
    private final List<Entry> log = new ArrayList<>(List.of(new Entry(0, 0, ByteBuffer.allocate(0), RaftVoters.NONE)));

    ModelFiles(RaftVoter member) {
        this.member = member;
    }

    static ModelFiles founded(int node) {
        ModelFiles files = new ModelFiles(RaftVoter.founder(node));
        files.append(1, EntryInspector.membersCommand(RaftVoters.only(files.member)));
        files.term = 1;
        files.checkpointIndex = 1;
        return files;
    }

    public Entry entry(int index) {
        return log.get(index);
    }

    public Entry last() {
        return log.get(log.size() - 1);
    }

    @SuppressWarnings("ReferenceEquality") // Replicas share an entry, and no two proposals make the same one.
    public boolean holds(Entry entry) {
        return entry.index < log.size() && log.get(entry.index) == entry;
    }

    List<Entry> entriesAfter(int index, int most) {
        return List.copyOf(log.subList(index + 1, Math.min(log.size(), index + 1 + most)));
    }

    Entry append(int inTerm, ByteBuffer payload) {
        log.add(new Entry(
                log.size(), inTerm, payload, requireNonNullElse(EntryInspector.membersIn(payload), last().members)));
        return last();
    }

    void overwriteFrom(Entry entry) {
        log.subList(entry.index, log.size()).clear();
        log.add(entry);
    }

    /** The members are those that the log names up to here. */
    public record Entry(int index, int term, ByteBuffer payload, RaftVoters members) {
        public boolean isAfter(Entry other) {
            return id().compareTo(other.id()) > 0;
        }

        LogId id() {
            return new LogId(index, term);
        }

        JournalEntry toJournal() {
            return new JournalEntry(new JournalIndex(index), term, payload.duplicate());
        }
    }
}
