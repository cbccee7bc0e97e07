package dev.weir.pipeline.engine;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Checkpoint;
import dev.weir.pipeline.api.Partition;
import dev.weir.pipeline.api.SourceRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** A partition as its input sees it. Each call becomes an event for the flow's thread. */
final class PartitionHandle<P> implements Partition<P> {
    final CompletableFuture<Checkpoint<P>> closed = new CompletableFuture<>();
    final PartitionLoad load;
    private final EngineIntake intake;
    private final Executor owner;
    private final LongAdder received;
    private @Nullable SourcePartition<P> partition;
    /** Whether the input was last told that there is no room. */
    private volatile boolean paused;

    PartitionHandle(EngineIntake intake, PipelineEngine engine, InputSpec source, Executor owner) {
        this.intake = intake;
        this.owner = owner;
        this.load = new PartitionLoad(engine.scheduler.budget(), source.window().readAhead(), engine::isPaused);
        this.received = source.scope().meters().counter("input_received");
    }

    /** Call on the flow's thread, before any other event of this handle. */
    void bind(SourcePartition<P> opened) {
        partition = opened;
    }

    @Override
    public void send(List<SourceRecord<P>> records) {
        List<SourceRecord<P>> copy = new ArrayList<>(records);
        long bytes = 0;
        long messages = 0;
        for (SourceRecord<P> record : copy) {
            bytes += PartitionLoad.weigh(record);
            messages += record.messages().size();
        }
        load.change(copy.size(), bytes);
        received.add(messages);
        post(target -> target.receive(copy));
    }

    @Override
    public boolean hasRoom() {
        boolean hasRoom = load.hasRoom();
        if (!hasRoom && !paused) {
            // Other partitions may have taken the room, and then nothing else tells this one that it is blocked.
            post(SourcePartition::recheckBlocked);
        }
        paused = !hasRoom;
        return hasRoom;
    }

    @Override
    public void blocked(String reason) {
        post(target -> target.blocked(reason));
    }

    @Override
    public void joinTransaction(CompletableFuture<Boolean> committed) {
        post(target -> target.joinTransaction(committed));
    }

    @Override
    public CompletableFuture<Checkpoint<P>> checkpoint() {
        CompletableFuture<Checkpoint<P>> answer = new CompletableFuture<>();
        post(target -> answer.complete(target.checkpoint()));
        return intake.unlessEnded(answer);
    }

    @Override
    public CompletableFuture<Checkpoint<P>> finish() {
        paused = false;
        post(SourcePartition::finish);
        return lastCheckpoint();
    }

    @Override
    public CompletableFuture<Checkpoint<P>> revoke(Duration deadline) {
        paused = false;
        post(target -> target.revoke(deadline));
        return lastCheckpoint();
    }

    void blockedOnAcknowledgements() {
        post(SourcePartition::blockedOnAcknowledgements);
    }

    boolean regainedRoom() {
        return paused && load.hasRoom();
    }

    /** Asked afresh, because shutdown may have closed the partition before the input's last records arrived. */
    private CompletableFuture<Checkpoint<P>> lastCheckpoint() {
        return intake.unlessEnded(closed.thenCompose(unused -> checkpoint()));
    }

    private void post(java.util.function.Consumer<SourcePartition<P>> action) {
        owner.execute(() -> action.accept(requireNonNull(partition)));
    }
}
