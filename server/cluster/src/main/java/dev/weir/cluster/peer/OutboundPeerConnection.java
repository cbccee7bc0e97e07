package dev.weir.cluster.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.log.loop.Loop;
import dev.weir.nodesettings.Endpoint;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One outgoing connection, which is made again whenever it ends. Its state belongs to its loop. */
final class OutboundPeerConnection {
    private static final long TICK_MILLIS = 250;

    private final int node;
    private final PeerNetwork.Context context;
    private final PeerTransport.Dialer dialer;
    private final Loop loop;
    private final AtomicLong numbers = new AtomicLong();
    private final Map<Long, Pending> pending = new HashMap<>();
    private volatile Endpoint address;
    private volatile boolean linked;
    private volatile long linkedNanos;
    private volatile boolean closed;
    private @Nullable Attempt attempt;
    private PeerTransport.@Nullable Connection connection;
    private long heardNanos;
    private long pingedNanos;

    OutboundPeerConnection(int node, Endpoint address, TrafficClass trafficClass, PeerNetwork.Context context) {
        this.node = node;
        this.address = address;
        this.context = context;
        dialer = context.transport().newDialer(trafficClass);
        loop = dialer.loop();
        loop.execute(this::tick);
    }

    boolean isLinked() {
        return linked;
    }

    boolean isLinkedSince(long nanos) {
        return linked && nanos - linkedNanos >= 0;
    }

    void moveTo(Endpoint newAddress) {
        if (!newAddress.equals(address)) {
            address = newAddress;
            loop.execute(() -> drop("its address has changed"));
        }
    }

    void call(PeerCall call, PeerPayload body, long timeoutMillis, PeerCallback answer) {
        long number = numbers.incrementAndGet();
        ByteBuf frame = PeerFrames.encode(context.transport(), call.code, number, body);
        long deadline = loop.nowNanos() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
        boolean queued = executeUnlessClosed(() -> {
            if (linked) {
                pending.put(number, new Pending(deadline, answer));
                requireNonNull(connection).send(frame);
            } else {
                frame.release();
                answer.failed(notConnected());
            }
        });
        if (!queued) {
            frame.release();
            context.blocking().execute(() -> answer.failed(notConnected()));
        }
    }

    private PeerException notConnected() {
        return PeerException.notDone("node " + node + " is not connected");
    }

    /** The loop may stop once this has been closed, and would then drop the task. */
    private synchronized boolean executeUnlessClosed(Runnable task) {
        if (!closed) {
            loop.execute(task);
        }
        return !closed;
    }

    synchronized void close() {
        closed = true;
        loop.execute(this::hangUp);
    }

    private void send(PeerCall call, PeerPayload body) {
        requireNonNull(connection).send(PeerFrames.encode(context.transport(), call.code, 0, body));
    }

    private void tick() {
        if (closed) {
            return;
        }
        loop.schedule(TICK_MILLIS, this::tick);
        long now = loop.nowNanos();
        if (attempt == null) {
            attempt = new Attempt();
            dialer.dial(address, attempt);
        } else if (connection != null && now - heardNanos > context.patienceNanos()) {
            drop("it has stopped answering");
        } else if (linked && now - Math.max(heardNanos, pingedNanos) > context.patienceNanos() / 4) {
            pingedNanos = now;
            send(PeerCall.PING, PeerPayload.EMPTY);
        }
        failWhere(call -> now - call.deadlineNanos() > 0, "node " + node + " did not answer in time");
    }

    private void drop(String reason) {
        if (attempt != null && !closed) {
            hangUp();
            context.admission().unreachable(node, reason);
        }
    }

    private void hangUp() {
        PeerTransport.Connection old = connection;
        attempt = null;
        connection = null;
        linked = false;
        if (old != null) {
            old.close();
        }
        failWhere(call -> true, "the connection to node " + node + " has ended");
    }

    private void failWhere(Predicate<Pending> due, String reason) {
        if (!pending.isEmpty()) {
            List<Pending> failed = pending.values().stream().filter(due).toList();
            pending.values().removeIf(due);
            failed.forEach(call -> call.answer().failed(PeerException.unanswered(reason)));
        }
    }

    private record Pending(long deadlineNanos, PeerCallback answer) {}

    /** One connection, from its dialling to its end. It has no say once it has been given up. */
    private final class Attempt implements PeerTransport.Receiver {
        @Override
        public void connected(PeerTransport.Connection made) {
            if (equals(attempt)) {
                connection = made;
                heardNanos = loop.nowNanos();
                pingedNanos = heardNanos;
                send(PeerCall.HELLO, context.admission().helloTo(node).encode());
            } else {
                made.close();
            }
        }

        @Override
        public boolean isTrusted() {
            return linked;
        }

        @Override
        public void received(byte kind, long number, ByteBuffer body) {
            if (!equals(attempt)) {
                return;
            }
            heardNanos = loop.nowNanos();
            if (!linked) {
                HandshakeResult verdict = HandshakeResult.decode(body);
                linkedNanos = heardNanos;
                linked = verdict.kind() == HandshakeResult.Kind.LINK;
                if (!linked) {
                    hangUp();
                }
                context.admission().handshakeAnswered(node, verdict);
                return;
            }
            Pending call = pending.remove(number);
            if (call != null && kind == PeerFrames.REPLY) {
                call.answer()
                        .answered(
                                ByteBuffer.allocate(body.remaining()).put(body).flip());
            } else if (call != null) {
                call.answer().failed(PeerException.notDone(UTF_8.decode(body).toString()));
            }
        }

        @Override
        public void ended(@Nullable String failure) {
            if (equals(attempt)) {
                drop(requireNonNullElse(
                        failure,
                        linked
                                ? "it closed the connection"
                                : address + " hangs up without a word, as it would if only one side used TLS"));
            }
        }
    }
}
