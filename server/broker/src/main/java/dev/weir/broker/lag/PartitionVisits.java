package dev.weir.broker.lag;

import dev.weir.lag.LagUnavailableException;
import dev.weir.log.lane.Lane;
import dev.weir.log.partition.PartitionLog;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Looks at partitions on their lane's loop, in visits too short for its clients to notice. */
final class PartitionVisits {
    private static final int PATIENCE_SECONDS = 10;

    /** A limit on time, because a partition costs more with each segment and each unwritten batch. */
    private static final long VISIT_NANOS = 150_000;

    private PartitionVisits() {}

    /**
     * {@code look} runs on the loop, for each partition that still exists. What one visit has seen goes to {@code use} on
     * the caller's thread, before the next begins.
     */
    static <T> void forEachPartition(
            Lane lane,
            List<HostedPartition> partitions,
            BiFunction<HostedPartition, PartitionLog, T> look,
            Consumer<List<T>> use) {
        for (Iterator<HostedPartition> left = partitions.iterator(); left.hasNext(); ) {
            use.accept(await(CompletableFuture.supplyAsync(() -> visit(lane, left, look), lane.loop())));
        }
    }

    private static <T> List<T> visit(
            Lane lane, Iterator<HostedPartition> left, BiFunction<HostedPartition, PartitionLog, T> look) {
        long beganNanos = lane.loop().nowNanos();
        List<T> seen = new ArrayList<>();
        do {
            HostedPartition hosted = left.next();
            PartitionLog partition = lane.partition(hosted.id());
            if (partition != null) {
                seen.add(look.apply(hosted, partition));
            }
        } while (left.hasNext() && lane.loop().nowNanos() - beganNanos < VISIT_NANOS);
        return seen;
    }

    static <T> T await(CompletableFuture<T> answerOfALoop) {
        try {
            return answerOfALoop.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw new LagUnavailableException(
                    "A shard of the broker did not answer within " + PATIENCE_SECONDS + " s", e);
        } catch (ExecutionException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
