package dev.weir.broker.group;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.table.StateTable;
import dev.weir.log.table.TableChange;
import dev.weir.log.time.LaneTime;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A coordinator's table, whose alarms stop ringing once its node has stopped leading the lane. */
final class TermTable implements StateTable, Loop {
    private final StateTable table;
    private final Loop loop;
    private boolean ended;

    TermTable(StateTable table) {
        this.table = table;
        loop = table.loop();
    }

    void end() {
        ended = true;
    }

    @Override
    public Alarm schedule(long delayMillis, Runnable task) {
        return loop.schedule(delayMillis, () -> {
            if (!ended) {
                task.run();
            }
        });
    }

    @Override
    public Loop loop() {
        return this;
    }

    @Override
    public StateBudget budget() {
        return table.budget();
    }

    @Override
    public LaneTime time() {
        return table.time();
    }

    @Override
    public boolean mayAnswer() {
        return table.mayAnswer();
    }

    @Override
    public void forEach(BiConsumer<byte[], byte[]> visitor) {
        table.forEach(visitor);
    }

    @Override
    public void write(List<TableChange> changes, Consumer<ProposalOutcome> done) {
        table.write(changes, done);
    }

    @Override
    public void writeToFreeSpace(List<TableChange> changes, Consumer<ProposalOutcome> done) {
        table.writeToFreeSpace(changes, done);
    }

    @Override
    public void execute(Runnable task) {
        loop.execute(task);
    }

    @Override
    public boolean isCurrent() {
        return loop.isCurrent();
    }

    @Override
    public long nowNanos() {
        return loop.nowNanos();
    }

    @Override
    public long nowMillis() {
        return loop.nowMillis();
    }
}
