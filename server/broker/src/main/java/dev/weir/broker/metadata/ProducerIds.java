package dev.weir.broker.metadata;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.table.StateTable;
import java.util.ArrayDeque;
import java.util.List;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.function.Consumer;

/** Hands out producer ids from blocks that are stored first, so that no id is given twice, whatever crashes. */
final class ProducerIds {
    private static final int BLOCK_SIZE = 1_000;

    private final StateTable table;
    /** A connection has at most one request waiting. */
    private final Queue<Consumer<OptionalLong>> waiting = new ArrayDeque<>();

    private long next;
    private long firstUnreserved;
    private boolean reserving;

    ProducerIds(StateTable table, long firstUnreserved) {
        this.table = table;
        this.next = firstUnreserved;
        this.firstUnreserved = firstUnreserved;
    }

    /** Every id given so far, before a restart too, is below this. */
    long next() {
        return next;
    }

    void allocate(Consumer<OptionalLong> done) {
        waiting.add(done);
        allocateToWaiting();
    }

    private void allocateToWaiting() {
        while (!waiting.isEmpty() && next < firstUnreserved) {
            waiting.remove().accept(OptionalLong.of(next++));
        }
        if (waiting.isEmpty() || reserving) {
            return;
        }
        reserving = true;
        long blockEnd = firstUnreserved + BLOCK_SIZE;
        table.write(List.of(MetadataRecords.putProducerIds(blockEnd)), outcome -> {
            reserving = false;
            if (outcome == ProposalOutcome.APPLIED) {
                firstUnreserved = blockEnd;
                allocateToWaiting();
            } else {
                while (!waiting.isEmpty()) {
                    waiting.remove().accept(OptionalLong.empty());
                }
            }
        });
    }
}
