package dev.weir.cluster.raft;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.conf.ConfigurationEntry;
import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import com.alipay.sofa.jraft.option.LogStorageOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import dev.weir.cluster.workarounds.RecentEntries;
import dev.weir.log.RaftVoters;
import dev.weir.log.journal.JournalEntry;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.journal.JournalLog;
import dev.weir.log.lane.EntryInspector;
import dev.weir.log.lane.JournalPosition;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.table.TableCopy;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A lane's journal files as JRaft's log. A change of members is stored as the command that names them. */
final class RaftLog implements LogStorage {

    final JournalLog files;
    private final Consumer<Throwable> onFailure;
    private final NavigableMap<Long, RaftVoters> membersFrom = new ConcurrentSkipListMap<>();
    private final RecentEntries recent = new RecentEntries();
    private volatile RaftVoters members;

    RaftLog(JournalLog.Start start, RaftVoters checkpointed, Consumer<Throwable> onFailure) throws IOException {
        this.onFailure = onFailure;
        members = checkpointed;
        membersFrom.put(start.checkpointed().value(), checkpointed);
        files = new JournalLog(start, this::noteMembers);
    }

    /** The latest, committed or not, which is what Raft goes by. */
    RaftVoters members() {
        return members;
    }

    /**
     * The same, but a change is not over until its last entry has committed. Up to then a crash could bring back the need
     * for the former voters, so they must keep their files.
     */
    RaftVoters membersGiven(long committedIndex) {
        Map.Entry<Long, RaftVoters> last = requireNonNull(membersFrom.lastEntry());
        Map.Entry<Long, RaftVoters> before = membersFrom.lowerEntry(last.getKey());
        return last.getKey() > committedIndex
                        && before != null
                        && !before.getValue().former().isEmpty()
                ? before.getValue()
                : last.getValue();
    }

    /** Call it before JRaft cuts the log to the snapshot. */
    void installed(JournalPosition snapshot) {
        membersFrom.put(snapshot.index().value(), snapshot.members());
        refreshMembers();
    }

    /** Appends without the members' consent. Call it before JRaft starts, with a term above any in the log. */
    void force(List<ByteBuffer> commands, int term) throws IOException {
        for (ByteBuffer command : commands) {
            var entry = new JournalEntry(new JournalIndex(files.lastIndex() + 1), term, command);
            files.append(List.of(entry));
            noteMembers(entry);
        }
    }

    /** 0 if no entry that is still here has a time. Only changes of members have none, so it reads few. */
    long lastWrittenMillis() throws IOException {
        long millis = 0;
        for (long index = files.lastIndex(); millis == 0 && index >= files.firstIndex(); index--) {
            JournalEntry entry = files.read(index);
            millis = entry == null ? 0 : EntryInspector.millisOf(entry.payload());
        }
        return millis;
    }

    /** Applies to the table what the entries after this one write to it. */
    void replayOnto(TableCopy table, long appliedIndex) throws IOException {
        for (long index = appliedIndex + 1; index <= files.lastIndex(); index++) {
            JournalEntry entry = files.read(index);
            if (entry == null) {
                throw new IOException("the journal was trimmed while it was being read");
            }
            EntryInspector.tableChangesIn(entry.payload()).forEach(table::apply);
        }
    }

    private void noteMembers(JournalEntry entry) {
        RaftVoters named = EntryInspector.membersIn(entry.payload());
        if (named != null) {
            membersFrom.put(entry.index().value(), named);
            refreshMembers();
        }
    }

    private void refreshMembers() {
        members = requireNonNull(membersFrom.lastEntry()).getValue();
    }

    @Override
    public boolean init(LogStorageOptions options) {
        membersFrom
                .tailMap(files.firstIndex(), true)
                .forEach((index, named) -> options.getConfigurationManager()
                        .add(new ConfigurationEntry(
                                new LogId(index, files.termAt(index)),
                                new Configuration(RaftPeerIds.of(named.voters())),
                                new Configuration(RaftPeerIds.of(named.former())))));
        return true;
    }

    @Override
    public long getFirstLogIndex() {
        return files.firstIndex();
    }

    @Override
    public long getLastLogIndex() {
        return files.lastIndex();
    }

    @Override
    public @Nullable LogEntry getEntry(long index) {
        LogEntry entry = recent.get(index);
        if (entry != null) {
            return entry;
        }
        try {
            JournalEntry stored = files.read(index);
            return stored == null ? null : toRaft(stored);
        } catch (IOException failure) {
            onFailure.accept(failure);
            return null;
        }
    }

    private static LogEntry toRaft(JournalEntry stored) {
        RaftVoters named = EntryInspector.membersIn(stored.payload());
        LogEntry entry = new LogEntry(named == null ? EntryType.ENTRY_TYPE_DATA : EntryType.ENTRY_TYPE_CONFIGURATION);
        entry.setId(new LogId(stored.index().value(), stored.term()));
        if (named == null) {
            entry.setData(stored.payload());
        } else {
            entry.setPeers(RaftPeerIds.of(named.voters()));
            entry.setOldPeers(named.former().isEmpty() ? null : RaftPeerIds.of(named.former()));
        }
        return entry;
    }

    private static JournalEntry fromRaft(LogEntry entry) {
        ByteBuffer payload = entry.getType() == EntryType.ENTRY_TYPE_CONFIGURATION
                ? EntryInspector.membersCommand(new RaftVoters(
                        RaftPeerIds.membersOf(entry.getPeers()), RaftPeerIds.membersOf(entry.getOldPeers())))
                : entry.getData();
        return new JournalEntry(
                new JournalIndex(entry.getId().getIndex()),
                Math.toIntExact(entry.getId().getTerm()),
                payload);
    }

    @Override
    @Deprecated
    @SuppressWarnings("InlineMeSuggester")
    public long getTerm(long index) {
        return files.termAt(index);
    }

    @Override
    public boolean appendEntry(LogEntry entry) {
        return appendEntries(List.of(entry)) == 1;
    }

    @Override
    public int appendEntries(List<LogEntry> entries) {
        List<JournalEntry> stored = entries.stream().map(RaftLog::fromRaft).toList();
        // Whoever sees that an entry is stored must also see the members that it names.
        stored.forEach(this::noteMembers);
        if (!succeeds(() -> files.append(stored))) {
            return 0;
        }
        recent.addAll(entries);
        return entries.size();
    }

    @Override
    public boolean truncatePrefix(long firstIndexKept) {
        membersFrom
                .headMap(requireNonNull(membersFrom.floorKey(firstIndexKept - 1)))
                .clear();
        return succeeds(() -> files.cutBelow(firstIndexKept));
    }

    @Override
    public boolean truncateSuffix(long lastIndexKept) {
        forgetAfter(lastIndexKept);
        return succeeds(() -> files.cutFrom(lastIndexKept + 1));
    }

    @Override
    public boolean reset(long nextLogIndex) {
        forgetAfter(nextLogIndex - 1);
        return succeeds(() -> files.restartAt(nextLogIndex));
    }

    private void forgetAfter(long index) {
        membersFrom.tailMap(index, false).clear();
        refreshMembers();
        recent.clear();
    }

    private boolean succeeds(BackgroundExecutor.Job write) {
        try {
            write.run();
            return true;
        } catch (IOException failure) {
            onFailure.accept(failure);
            return false;
        }
    }

    /** The files are closed by whoever opened them. */
    @Override
    public void shutdown() {}
}
