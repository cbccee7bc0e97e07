package dev.weir.pipeline;

import dev.weir.pipeline.api.Checkpoint;
import dev.weir.pipeline.api.Partition;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Reads a list as a Kafka input would: in chunks, and only while the partition has room. */
final class FakePartition {
    final Partition<Integer> handle;
    final List<Sample> log;
    int sent;
    private boolean ends;
    private CompletableFuture<Checkpoint<Integer>> closed;

    FakePartition(Partition<Integer> handle, List<Sample> log) {
        this.handle = handle;
        this.log = log;
    }

    void feed(Random random) {
        while (closed == null && sent < log.size() && handle.hasRoom()) {
            int end = Math.min(log.size(), sent + 1 + random.nextInt(40));
            handle.send(log.subList(sent, end).stream().map(Sample::toRecord).toList());
            sent = end;
        }
        if (closed == null && ends && sent == log.size()) {
            closed = handle.finish();
        }
    }

    void endAfterLastRecord() {
        ends = true;
    }

    CompletableFuture<Checkpoint<Integer>> revoke(Duration deadline) {
        closed = handle.revoke(deadline);
        return closed;
    }

    boolean isClosed() {
        return closed != null && closed.isDone();
    }

    Checkpoint<Integer> last() {
        return closed.join();
    }

    List<Sample> acknowledgedIn(Checkpoint<Integer> checkpoint, int sentBefore) {
        Set<Integer> pending = Set.copyOf(checkpoint.pending());
        return log.subList(0, sentBefore).stream()
                .filter(sample -> !pending.contains(sample.offset()))
                .toList();
    }
}
