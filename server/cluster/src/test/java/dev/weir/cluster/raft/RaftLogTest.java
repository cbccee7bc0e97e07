package dev.weir.cluster.raft;

import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.log.disk.LocalDisk;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.journal.JournalLimits;
import dev.weir.log.journal.JournalLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RaftLogTest {
    @Test
    void aChangeOfMembersLastsUntilItsLastEntryHasCommitted(@TempDir Path directory) throws IOException {
        RaftVoters before = new RaftVoters(List.of(RaftVoter.founder(1), RaftVoter.founder(2)), List.of());
        RaftVoters after = RaftVoters.only(RaftVoter.founder(2));
        RaftVoters both = new RaftVoters(after.voters(), before.voters());
        var start = new JournalLog.Start(
                new LocalDisk(),
                directory,
                JournalIndex.NONE,
                new JournalLimits(4096, 16_384, 32_768),
                new Random(1),
                Runnable::run);
        RaftLog log = new RaftLog(start, before, Assertions::fail);
        try {
            log.appendEntries(List.of(entry(1, both), entry(2, after)));

            assertThat(log.members()).isEqualTo(after);
            assertThat(log.membersGiven(1)).isEqualTo(both);
            assertThat(log.membersGiven(2)).isEqualTo(after);
        } finally {
            log.files.close();
        }
    }

    private static LogEntry entry(long index, RaftVoters members) {
        LogEntry entry = new LogEntry(EntryType.ENTRY_TYPE_CONFIGURATION);
        entry.setId(new LogId(index, 1));
        entry.setPeers(RaftPeerIds.of(members.voters()));
        entry.setOldPeers(RaftPeerIds.of(members.former()));
        return entry;
    }
}
