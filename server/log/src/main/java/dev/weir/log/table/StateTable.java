package dev.weir.log.table;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.time.LaneTime;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * A durable map that changes only through its lane's journal. Call it on {@link #loop()}; callbacks run there too,
 * never inside the call that asked for them. Neither side may change an array after handing it over.
 */
public interface StateTable {
    Loop loop();

    /** Tells the age of the times that are stored here. */
    LaneTime time();

    /** Whether what is here may be told to a client, since no other node can have changed it. */
    boolean mayAnswer();

    /** What {@link #write} keeps within, and what counts the state that its owner holds beside the table. */
    StateBudget budget();

    /** It is higher for each later leader of the lane. */
    int leaderEpoch();

    /** Whether every node reads this version's format. Until then, only what the release before reads may be proposed. */
    boolean peersAreUpgraded();

    /** Visits every committed entry, in no particular order. */
    void forEach(BiConsumer<byte[], byte[]> visitor);

    /**
     * Applies all the changes or none, in order, and reports once they are synced. Accepted writes are applied and
     * reported in the order of their calls; a refusal may be reported ahead of them.
     */
    void write(List<TableChange> changes, Consumer<ProposalOutcome> done);

    /**
     * Like {@link #write}, for changes that lead to data being deleted. These are accepted with a full budget, and on a full disk from
     * journal space that is kept back for them.
     */
    void writeToFreeSpace(List<TableChange> changes, Consumer<ProposalOutcome> done);
}
