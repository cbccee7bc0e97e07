package dev.weir.pipeline.engine;

import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.StageScheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** The open partitions of a pipeline: their shutdown, and the report when one of them stops moving. */
public final class PipelineEngine {
    private static final long WATCH_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long LONGEST_QUIET_NANOS = TimeUnit.MINUTES.toNanos(5);

    final StageScheduler scheduler;
    private final ComponentScope scope;
    private final long patienceNanos;
    private final Set<SourcePartition<?>> partitions = new LinkedHashSet<>();
    private final List<Runnable> roomListeners = new ArrayList<>();
    private final StageScheduler.Task announceRoom;
    private final CompletableFuture<Long> stopped = new CompletableFuture<>();
    private final CompletableFuture<Void> stuck = new CompletableFuture<>();
    private final LongAdder withheld = new LongAdder();
    private final LongAdder admitted = new LongAdder();
    private volatile boolean paused;
    private boolean stopping;
    private long givenUpWhileStopping;
    private boolean watching;
    private long watchNanos = WATCH_NANOS;

    /** Waiting out the longest period of any batch policy is no stall. */
    public PipelineEngine(StageScheduler scheduler, ComponentScope scope, Duration longestPeriod) {
        this.scheduler = scheduler;
        this.scope = scope;
        this.patienceNanos = WATCH_NANOS + longestPeriod.toNanos();
        this.announceRoom = scheduler.lateTask(() -> roomListeners.forEach(Runnable::run));
    }

    /** {@code owner} runs actions on the flow's thread, in order */
    public EngineIntake intake(InputSpec source, Executor owner) {
        EngineIntake intake = new EngineIntake(this, source, owner);
        roomListeners.add(intake::announceRoom);
        return intake;
    }

    public void stop(Duration deadline) {
        stopping = true;
        List.copyOf(partitions).forEach(partition -> partition.revoke(deadline));
        completeIfStopped();
    }

    /** While it is paused, no input has room. Any thread may call it, and must then have {@link #recheckPartitions} called. */
    public void setPaused(boolean value) {
        paused = value;
    }

    /** Any thread may ask. */
    public boolean isPaused() {
        return paused;
    }

    public void recheckPartitions() {
        partitions.forEach(SourcePartition::recheckBlocked);
        roomMayHaveFreed();
    }

    /** Whether a partition has had nothing acknowledged for longer than batching explains. */
    public boolean isStalled() {
        return !stalled().isEmpty();
    }

    private List<SourcePartition<?>> stalled() {
        long nowNanos = scheduler.timers().nowNanos();
        return partitions.stream()
                .filter(partition -> partition.isWaiting() && nowNanos - partition.progressAtNanos() >= patienceNanos)
                .toList();
    }

    /** Any thread may wait for this. Its value is how many records were given up at the deadline. */
    public CompletableFuture<Long> stopped() {
        return stopped;
    }

    /** Completes when a failed message has been given up, and nothing later of its input can be written. */
    public CompletableFuture<Void> stuck() {
        return stuck;
    }

    /** How many records a failed message has kept from being written in this run. Any thread may ask. */
    public long withheld() {
        return withheld.sum();
    }

    /** How many messages have gone on from the inputs. What is read ahead may be dropped and read again. Any thread may ask. */
    public long admitted() {
        return admitted.sum();
    }

    void countAdmitted(int messages) {
        admitted.add(messages);
    }

    public long unacknowledged() {
        return partitions.stream().mapToLong(SourcePartition::unacknowledged).sum();
    }

    public List<String> waitingFor() {
        Stream<String> inputBatches = partitions.stream()
                .flatMap(partition -> partition.waitingFor().stream())
                .limit(3);
        return Stream.concat(scheduler.waitingFor().stream(), inputBatches).toList();
    }

    void opened(SourcePartition<?> partition) {
        partitions.add(partition);
        if (stopping) {
            partition.revoke(Duration.ZERO);
        }
    }

    void closed(SourcePartition<?> partition, long givenUp) {
        partitions.remove(partition);
        if (stopping) {
            givenUpWhileStopping += givenUp;
        }
        announceIfInputsEnded(false);
        completeIfStopped();
    }

    /** {@code forGood} is false if the partition is only revoked, and its next owner reads the records again */
    void withheld(int records, boolean forGood, boolean holdsBackAll) {
        if (forGood || stopping) {
            withheld.add(records);
        }
        if (forGood && holdsBackAll) {
            stuck.complete(null);
        }
    }

    /** {@code regardless} is for a partition that can wait for the others no longer. */
    void announceIfInputsEnded(boolean regardless) {
        if (regardless || partitions.stream().allMatch(SourcePartition::hasSentAll)) {
            scheduler.inputsEnded();
        }
    }

    void roomMayHaveFreed() {
        announceRoom.request();
    }

    /** Call when records arrive. The watch lapses while there are none, so an idle pipeline has no timer. */
    void watch() {
        if (!watching) {
            watching = true;
            scheduler.timers().after(watchNanos, this::reportStalls);
        }
    }

    private void reportStalls() {
        watching = false;
        long nowNanos = scheduler.timers().nowNanos();
        List<SourcePartition<?>> stalled = stalled();
        if (stalled.isEmpty()) {
            watchNanos = WATCH_NANOS;
        } else {
            watchNanos = Math.min(2 * watchNanos, LONGEST_QUIET_NANOS);
            scope.meters().counter("pipeline_stall_reported").increment();
            scope.log()
                    .warn(
                            "Nothing from {}{} has been acknowledged for {} s. Waiting for: {}",
                            stalled.get(0).name,
                            stalled.size() == 1 ? "" : " and " + (stalled.size() - 1) + " more partitions",
                            TimeUnit.NANOSECONDS.toSeconds(
                                    nowNanos - stalled.get(0).progressAtNanos()),
                            String.join("; ", waitingFor()));
        }
        if (partitions.stream().anyMatch(SourcePartition::isWaiting)) {
            watch();
        }
    }

    private void completeIfStopped() {
        if (stopping && partitions.isEmpty()) {
            stopped.complete(givenUpWhileStopping);
        }
    }
}
