package dev.weir.pipeline.engine;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Partition;
import dev.weir.pipeline.api.SourceRecord;
import dev.weir.pipeline.metrics.Meters;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The engine's side of one input. Any thread may call it. */
public final class EngineIntake implements Intake {
    private final PipelineEngine engine;
    private final InputSpec source;
    private final Executor owner;
    private final Set<PartitionHandle<?>> open = ConcurrentHashMap.newKeySet();
    private final Set<CompletableFuture<?>> unanswered = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean connected = new AtomicBoolean();
    private final LongAdder connections;
    private final LongAdder failedConnections;
    private final LongAdder lostConnections;
    private @Nullable PartitionHandle<CompletableFuture<Void>> submissions;
    private volatile boolean stopping;
    private volatile boolean ended;

    EngineIntake(PipelineEngine engine, InputSpec source, Executor owner) {
        this.engine = engine;
        this.source = source;
        this.owner = owner;
        Meters meters = source.scope().meters();
        this.connections = meters.counter("input_connection_up");
        this.failedConnections = meters.counter("input_connection_failed");
        this.lostConnections = meters.counter("input_connection_lost");
    }

    @Override
    public void connected() {
        if (connected.compareAndSet(false, true)) {
            connections.increment();
        }
    }

    @Override
    public void disconnected(Throwable cause) {
        boolean wasConnected = connected.getAndSet(false);
        (wasConnected ? lostConnections : failedConnections).increment();
        String message = (wasConnected ? "Reading failed: " : "Cannot connect: ")
                + source.scope().describe(cause);
        source.scope().noteError(() -> message);
        source.scope().log().warn("{}", message);
    }

    @Override
    public synchronized CompletableFuture<Void> submit(List<Message> batch) throws InterruptedException {
        if (submissions == null && !stopping) {
            submissions = open(source.scope().path(), (answer, failure) -> {
                if (failure == null) {
                    answer.complete(null);
                } else {
                    answer.completeExceptionally(failure);
                }
            });
        }
        while (!stopping && !requireNonNull(submissions).hasRoom()) {
            wait();
        }
        if (stopping) {
            throw new InterruptedException("the pipeline is stopping");
        }
        CompletableFuture<Void> answer = new CompletableFuture<>();
        requireNonNull(submissions).send(List.of(new SourceRecord<>(answer, null, List.copyOf(batch))));
        return answer;
    }

    @Override
    public synchronized void blockedOnAcknowledgements() {
        if (submissions != null) {
            submissions.blockedOnAcknowledgements();
        }
    }

    @Override
    public <P> Partition<P> open(String name) {
        return open(name, null);
    }

    @Override
    public synchronized void awaitRoom(Duration timeout) throws InterruptedException {
        long endNanos = System.nanoTime() + timeout.toNanos();
        for (long left = timeout.toNanos();
                left > 0 && !stopping && open.stream().noneMatch(PartitionHandle::regainedRoom);
                left = endNanos - System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }

    @Override
    public boolean isStopping() {
        return stopping;
    }

    public boolean isConnected() {
        return connected.get();
    }

    /** Whether a silence is the source's own, and not that of a lost connection or of back pressure. */
    public boolean isIdle() {
        return isConnected() && open.stream().allMatch(handle -> handle.load.isIdle());
    }

    /** Once this returns, nothing more is submitted. */
    public synchronized void stop() {
        stopping = true;
        notifyAll();
    }

    /** For an input that has read everything. Completes when all of it is acknowledged. */
    public CompletableFuture<Void> finish() {
        return CompletableFuture.allOf(open.stream().map(Partition::finish).toArray(CompletableFuture<?>[]::new));
    }

    /** For an input that failed, and will open its partitions anew. What it submitted carries on. */
    public synchronized CompletableFuture<Void> revokeOpened(Duration deadline) {
        return CompletableFuture.allOf(open.stream()
                .filter(handle -> handle != submissions)
                .map(handle -> handle.revoke(deadline))
                .toArray(CompletableFuture<?>[]::new));
    }

    /** Call when the flow's thread has ended, so that no input waits for it for ever. */
    public void end() {
        ended = true;
        unanswered.forEach(EngineIntake::fail);
    }

    synchronized void announceRoom() {
        notifyAll();
    }

    @SuppressWarnings({"FutureReturnValueIgnored", "CollectionUndefinedEquality"}) // Futures are equal by identity.
    <T> CompletableFuture<T> unlessEnded(CompletableFuture<T> answer) {
        unanswered.add(answer);
        answer.whenComplete((value, failure) -> unanswered.remove(answer));
        if (ended) {
            fail(answer);
        }
        return answer;
    }

    private static void fail(CompletableFuture<?> answer) {
        answer.completeExceptionally(new IllegalStateException("the pipeline has ended"));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The action cannot fail.
    private <P> PartitionHandle<P> open(String name, SourcePartition.@Nullable Listener<P> listener) {
        PartitionHandle<P> handle = new PartitionHandle<>(this, engine, source, owner);
        owner.execute(() -> {
            var partition = new SourcePartition<>(engine, source, name, handle.load, listener, handle.closed);
            handle.bind(partition);
            engine.opened(partition);
        });
        open.add(handle);
        handle.closed.thenRun(() -> open.remove(handle));
        return handle;
    }
}
