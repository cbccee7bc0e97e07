package dev.weir.cluster.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.tls.TlsFailures;
import dev.weir.nodesettings.Endpoint;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One outgoing connection, which is made again whenever it ends. Its state belongs to its loop. */
final class OutboundPeerConnection {
    private static final long TICK_MILLIS = 250;

    private final int node;
    private final EventLoop loop;
    private final PeerClientContext peerClientContext;
    private final AtomicLong numbers = new AtomicLong();
    private final Map<Long, Pending> pending = new HashMap<>();
    private final ScheduledFuture<?> ticks;
    private volatile Endpoint address;
    private volatile boolean linked;
    private @Nullable Channel channel;
    private boolean resolving;
    private boolean closed;
    private long heardNanos;
    private long pingedNanos;

    OutboundPeerConnection(int node, Endpoint address, EventLoop loop, PeerClientContext peerClientContext) {
        this.node = node;
        this.address = address;
        this.loop = loop;
        this.peerClientContext = peerClientContext;
        ticks = loop.scheduleWithFixedDelay(this::tick, 1, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    boolean isLinked() {
        return linked;
    }

    void moveTo(Endpoint newAddress) {
        if (!newAddress.equals(address)) {
            address = newAddress;
            later(() -> drop("its address has changed"));
        }
    }

    void call(PeerCall call, PeerPayload body, long timeoutMillis, PeerCallback answer) {
        long number = numbers.incrementAndGet();
        ByteBuf frame = PeerFrames.encode(peerClientContext.allocator(), call.code, number, body);
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
        boolean queued = later(() -> {
            if (linked) {
                pending.put(number, new Pending(deadline, answer));
                send(frame);
            } else {
                frame.release();
                answer.failed(PeerException.notDone("node " + node + " is not connected"));
            }
        });
        if (!queued) {
            frame.release();
            ForkJoinPool.commonPool().execute(() -> answer.failed(PeerException.notDone("this node is stopping")));
        }
    }

    private boolean later(Runnable task) {
        try {
            loop.execute(task);
            return true;
        } catch (RejectedExecutionException stopped) {
            return false;
        }
    }

    private void send(ByteBuf frame) {
        Channel to = requireNonNull(channel);
        var unused = to.writeAndFlush(frame, to.voidPromise());
    }

    private void tick() {
        long now = System.nanoTime();
        if (channel == null) {
            dial();
        } else if (now - heardNanos > peerClientContext.patienceNanos()) {
            drop("it has stopped answering");
        } else if (linked && now - Math.max(heardNanos, pingedNanos) > peerClientContext.patienceNanos() / 4) {
            pingedNanos = now;
            send(PeerFrames.encode(peerClientContext.allocator(), PeerCall.PING.code, 0, PeerPayload.EMPTY));
        }
        failWhere(call -> now - call.deadlineNanos() > 0, "node " + node + " did not answer in time");
    }

    /** The name is resolved every time, since a node may come back elsewhere. */
    private void dial() {
        if (resolving || closed) {
            return;
        }
        resolving = true;
        Endpoint target = address;
        peerClientContext.resolver().execute(() -> {
            InetSocketAddress resolved = new InetSocketAddress(target.host(), target.port());
            later(() -> {
                resolving = false;
                if (resolved.isUnresolved()) {
                    peerClientContext.admission().unreachable(node, "the name " + target.host() + " does not resolve");
                } else if (!closed) {
                    connect(resolved);
                }
            });
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The listener hears of a failure.
    private void connect(InetSocketAddress resolved) {
        heardNanos = System.nanoTime();
        ChannelFuture connecting = peerClientContext
                .bootstrap()
                .clone(loop)
                .handler(peerClientContext.outgoingTo(address, new Reader()))
                .connect(resolved);
        Channel opened = connecting.channel();
        channel = opened;
        connecting.addListener(done -> {
            if (!done.isSuccess()) {
                dropIfCurrent(opened, "nothing answers at " + address);
            } else if (opened.equals(channel)) {
                PeerPayload hello = peerClientContext.admission().helloTo(node).encode();
                send(PeerFrames.encode(peerClientContext.allocator(), PeerCall.HELLO.code, 0, hello));
            }
        });
    }

    private void dropIfCurrent(Channel ended, String reason) {
        if (ended.equals(channel)) {
            drop(reason);
        }
    }

    private void drop(String reason) {
        if (hangUp() && !closed) {
            peerClientContext.admission().unreachable(node, reason);
        }
    }

    private boolean hangUp() {
        Channel old = channel;
        channel = null;
        linked = false;
        if (old != null) {
            var unused = old.close();
        }
        failWhere(call -> true, "the connection to node " + node + " has ended");
        return old != null;
    }

    private void failWhere(Predicate<Pending> due, String reason) {
        if (!pending.isEmpty()) {
            List<Pending> failed = pending.values().stream().filter(due).toList();
            pending.values().removeIf(due);
            failed.forEach(call -> call.answer().failed(PeerException.unanswered(reason)));
        }
    }

    private static String reasonOf(Throwable thrown) {
        Throwable cause = thrown instanceof SSLException ? thrown : requireNonNullElse(thrown.getCause(), thrown);
        return cause instanceof SSLException failure
                ? TlsFailures.describe(failure)
                : String.valueOf(cause.getMessage());
    }

    void close() {
        later(() -> {
            closed = true;
            ticks.cancel(false);
            hangUp();
        });
    }

    private record Pending(long deadlineNanos, PeerCallback answer) {}

    private final class Reader extends PeerFrames.Reader {
        @Override
        boolean isTrusted() {
            return linked;
        }

        @Override
        void received(ChannelHandlerContext context, byte kind, long number, ByteBuffer body) {
            if (!context.channel().equals(channel)) {
                return;
            }
            heardNanos = System.nanoTime();
            if (!linked) {
                HandshakeResult verdict = HandshakeResult.decode(body);
                linked = verdict.kind() == HandshakeResult.Kind.LINK;
                if (!linked) {
                    hangUp();
                }
                peerClientContext.admission().judged(node, verdict);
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
        public void channelInactive(ChannelHandlerContext context) throws Exception {
            super.channelInactive(context);
            dropIfCurrent(
                    context.channel(),
                    linked
                            ? "it closed the connection"
                            : address + " hangs up without a word, as it would if only one side used TLS");
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            dropIfCurrent(context.channel(), reasonOf(cause));
        }
    }
}
