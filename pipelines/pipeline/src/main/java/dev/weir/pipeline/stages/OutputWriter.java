package dev.weir.pipeline.stages;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.PartialWriteException;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.metrics.LatencySummary;
import dev.weir.pipeline.metrics.Meters;
import java.net.ConnectException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An output with its connection state and metrics. Worker threads call it. */
public final class OutputWriter {
    private final Output output;
    private final ComponentScope scope;
    private final LongAdder sent;
    private final LongAdder batchesSent;
    private final LongAdder errors;
    private final LongAdder connections;
    private final LongAdder failedConnections;
    private final LongAdder lostConnections;
    private final LatencySummary latency;
    private final ReentrantLock connecting = new ReentrantLock();
    private final AtomicInteger writes = new AtomicInteger();
    private volatile boolean connected;
    private volatile boolean lastWriteFailed;
    private volatile @Nullable Exception lastConnectFailure;

    public OutputWriter(Output output, ComponentScope scope) {
        this.output = output;
        this.scope = scope;
        Meters meters = scope.meters();
        this.sent = meters.counter("output_sent");
        this.batchesSent = meters.counter("output_batch_sent");
        this.errors = meters.counter("output_error");
        this.connections = meters.counter("output_connection_up");
        this.failedConnections = meters.counter("output_connection_failed");
        this.lostConnections = meters.counter("output_connection_lost");
        this.latency = meters.latency("output_latency_ns");
    }

    public boolean isConnected() {
        return connected;
    }

    public String path() {
        return scope.path();
    }

    public Optional<String> address() {
        return output.address();
    }

    public long sent() {
        return sent.sum();
    }

    public boolean lastWriteFailed() {
        return lastWriteFailed;
    }

    public int writesInFlight() {
        return writes.get();
    }

    /** Why the latest attempt to connect failed, if it did. */
    @Nullable
    Exception downBecause() {
        return lastConnectFailure;
    }

    ComponentScope scope() {
        return scope;
    }

    /** Returns the failure, if there is one. */
    @Nullable
    Exception connect() {
        try {
            if (!connected) {
                connectInTurn();
            }
            return null;
        } catch (Exception e) {
            return e;
        }
    }

    /** Returns the failure, if there is one. */
    @Nullable
    Exception write(List<Message> batch) {
        Exception failure = connect();
        if (failure == null) {
            failure = writeConnected(batch);
        }
        lastWriteFailed = failure != null;
        if (failure != null) {
            errors.increment();
        }
        return failure;
    }

    /** The part of a write's failure which says that the destination is out of reach, if any does. */
    static @Nullable Exception outageIn(Exception failure) {
        Stream<Exception> parts = failure instanceof PartialWriteException partial
                ? partial.failures().values().stream()
                : Stream.of(failure);
        return parts.filter(ConnectException.class::isInstance).findAny().orElse(null);
    }

    private void disconnect() {
        connected = false;
        lostConnections.increment();
    }

    private void connectInTurn() throws Exception {
        long failuresBefore = failedConnections.sum();
        connecting.lockInterruptibly();
        try {
            if (connected) {
                return;
            }
            // Sharing the outcome of the attempt just waited for keeps many writers from each waiting out a timeout.
            Exception shared = lastConnectFailure;
            if (failedConnections.sum() > failuresBefore && shared != null) {
                throw shared;
            }
            try {
                output.connect();
            } catch (Exception e) {
                lastConnectFailure = e;
                failedConnections.increment();
                throw e;
            }
            lastConnectFailure = null;
            connected = true;
            connections.increment();
        } finally {
            connecting.unlock();
        }
    }

    private @Nullable Exception writeConnected(List<Message> batch) {
        long startNanos = System.nanoTime();
        writes.incrementAndGet();
        try {
            output.write(batch);
            sent.add(batch.size());
            batchesSent.increment();
            latency.record(System.nanoTime() - startNanos);
            return null;
        } catch (PartialWriteException e) {
            sent.add(IntStream.range(0, batch.size())
                    .filter(index -> e.wasAttempted(index) && !e.failures().containsKey(index))
                    .count());
            if (outageIn(e) != null) {
                disconnect();
            }
            return e;
        } catch (ConnectException e) {
            disconnect();
            return e;
        } catch (Exception e) {
            return e;
        } finally {
            writes.decrementAndGet();
        }
    }
}
