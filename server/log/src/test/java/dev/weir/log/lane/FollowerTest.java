package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.journal.Journal;
import dev.weir.log.journal.JournalEntry;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.journal.JournalProposal;
import dev.weir.log.loop.Loop;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.SimStorage;
import dev.weir.log.transaction.TransactionNumber;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A replica that only applies what another node has proposed. */
class FollowerTest {
    private final List<Boolean> shrinks = new ArrayList<>();

    @Test
    void itKeepsItsJournalFilesWhileRecordsComeAndGivesThemBackWhenIdle() throws IOException {
        LaneRig rig = LaneRig.withPartitions(1, LaneRig.SMALL_SEGMENTS);
        assertThat(rig.<Boolean>await(rig.lane.replica()::checkpoint)).isTrue();
        rig.losePower();
        Loop loop = rig.simulation.newLoop();
        StoredLane stored = StoredLane.ofCluster(
                new LaneId(1),
                new LaneFiles(SimStorage.ROOT.resolve("lane1")),
                SimStorage.create(rig.simulation, rig.disk),
                loop);
        List<LaneReplica> opened = new ArrayList<>();
        rig.simulation.on(loop, () -> opened.add(new LaneReplica(stored, new OthersJournal())));
        LaneReplica follower = opened.get(0);

        for (int second = 0; second < 100; second++) {
            rig.simulation.on(loop, () -> follower.apply(appendAfter(follower.journalPosition())));
            rig.simulation.advance(1000);
        }
        assertThat(shrinks).hasSize(100).containsOnly(false);

        rig.simulation.advance(62_000);
        assertThat(shrinks).endsWith(true);
    }

    private static JournalEntry appendAfter(JournalPosition last) {
        LaneCommand append = new LaneCommand.Append(
                new PartitionId(LaneRig.TOPIC, 0), false, TransactionNumber.NONE, Batches.of("x"));
        ByteBuffer payload = ByteBuffer.allocate(LaneCommand.PREFIX_BYTES + append.bodyBytes());
        append.writeBody(payload.put(append.type()).putLong(0));
        return new JournalEntry(new JournalIndex(last.index().value() + 1), last.term(), payload.flip());
    }

    private final class OthersJournal implements Journal {
        @Override
        public void tick(boolean shrink) {
            shrinks.add(shrink);
        }

        @Override
        public void append(JournalProposal proposal) {
            throw new AssertionError("a follower proposed");
        }

        @Override
        public long uncommittedBytes() {
            return 0;
        }

        @Override
        public void abort() {}
    }
}
