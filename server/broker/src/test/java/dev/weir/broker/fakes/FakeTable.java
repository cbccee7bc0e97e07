package dev.weir.broker.fakes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.table.StateTable;
import dev.weir.log.table.TableChange;
import dev.weir.log.time.ClockHistory;
import dev.weir.log.time.LaneTime;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.common.utils.Bytes;

/** A state table in memory, whose writes can be held back or refused. It outlives the loops of a simulation. */
public final class FakeTable implements StateTable {
    private record Write(List<TableChange> changes, Consumer<ProposalOutcome> done) {}

    private final Map<Bytes, byte[]> entries = new HashMap<>();
    private final Queue<Write> unsynced = new ArrayDeque<>();
    private final StateBudget budget = StateBudget.unlimited();
    private Loop loop;
    private ProposalOutcome outcome = ProposalOutcome.APPLIED;
    private boolean held;
    private int writes;
    private int leaderEpoch;
    private boolean peersAreUpgraded = true;

    public FakeTable(Loop loop) {
        this.loop = loop;
    }

    /** Some of the writes in flight survive, unreported, as when the process dies. */
    public void crash(Random random, Loop newLoop) {
        unsynced.stream().limit(random.nextInt(unsynced.size() + 1)).forEach(write -> apply(write.changes()));
        unsynced.clear();
        held = false;
        loop = newLoop;
        leaderEpoch++;
    }

    /** With DISK_FULL and MEMORY_FULL, writes that free space are still applied. */
    public void answerWith(ProposalOutcome next) {
        outcome = next;
    }

    public void hold() {
        held = true;
    }

    public void release() {
        held = false;
        unsynced.forEach(unused -> loop.execute(this::syncOne));
    }

    public int writes() {
        return writes;
    }

    public int size() {
        return entries.size();
    }

    public void apply(List<TableChange> changes) {
        for (TableChange change : changes) {
            entries.compute(Bytes.wrap(change.key()), (key, old) -> change.value());
        }
    }

    @Override
    public int leaderEpoch() {
        return leaderEpoch;
    }

    @Override
    public boolean peersAreUpgraded() {
        return peersAreUpgraded;
    }

    public void setPeersAreUpgraded(boolean upgraded) {
        peersAreUpgraded = upgraded;
    }

    @Override
    public StateBudget budget() {
        return budget;
    }

    @Override
    public LaneTime time() {
        return new LaneTime(ClockHistory.STEADY, loop().nowMillis(), loop().nowMillis());
    }

    @Override
    public boolean mayAnswer() {
        return true;
    }

    @Override
    public Loop loop() {
        return loop;
    }

    @Override
    public void forEach(BiConsumer<byte[], byte[]> visitor) {
        entries.forEach((key, value) -> visitor.accept(key.get(), value));
    }

    @Override
    public void write(List<TableChange> changes, Consumer<ProposalOutcome> done) {
        submit(new Write(changes, done), outcome);
    }

    @Override
    public void writeToFreeSpace(List<TableChange> changes, Consumer<ProposalOutcome> done) {
        boolean full = outcome == ProposalOutcome.DISK_FULL || outcome == ProposalOutcome.MEMORY_FULL;
        submit(new Write(changes, done), full ? ProposalOutcome.APPLIED : outcome);
    }

    private void submit(Write write, ProposalOutcome fate) {
        assertThat(loop.isCurrent()).as("a table is written on its own loop").isTrue();
        writes++;
        if (fate == ProposalOutcome.APPLIED) {
            unsynced.add(write);
            loop.execute(this::syncOne);
        } else {
            loop.execute(() -> write.done().accept(fate));
        }
    }

    private void syncOne() {
        if (!held && !unsynced.isEmpty()) {
            Write write = unsynced.remove();
            apply(write.changes());
            write.done().accept(ProposalOutcome.APPLIED);
        }
    }
}
