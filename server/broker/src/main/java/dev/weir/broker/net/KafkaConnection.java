package dev.weir.broker.net;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.ClientConnection;
import dev.weir.broker.api.ClientLogin;
import dev.weir.broker.api.HandlerTable;
import dev.weir.broker.api.KafkaListener;
import dev.weir.broker.api.ResponseBudget;
import dev.weir.broker.stats.RequestStats;
import dev.weir.broker.stats.TrafficStats;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.FileRegion;
import io.netty.util.ReferenceCounted;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.kafka.common.protocol.ApiKeys;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's requests and responses. Responses leave in the order of their requests. While the connection holds
 * too much, or its client does not read, it stops reading; otherwise it reads on, to notice the client going away.
 */
final class KafkaConnection extends ChannelInboundHandlerAdapter implements ClientConnection {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaConnection.class);
    private static final int MAX_HELD_REQUESTS = 1024;
    private static final long MAX_HELD_BYTES = 16L * 1024 * 1024;
    private static final int MAX_REQUESTS_BEFORE_LOGIN = 8;
    private static final long FETCH_RETRY_MILLIS = 20;

    private final Channel channel;
    private final KafkaListener listener;
    private final ClientLogin login;
    private final Supplier<ConnectionRules> rules;
    private final IdleWatch idleness;
    private final StallWatch urgentStalls;
    private final Loop loop;
    private final HandlerTable handlers;
    private final RequestBudget budget;
    private final RequestStats stats;
    private final TrafficStats traffic;
    private final FrameAssembler frames;
    private final String clientHost;
    private final Queue<ByteBuf> waiting = new ArrayDeque<>();
    private final Deque<InFlightRequest> started = new ArrayDeque<>();
    private final Map<Class<?>, Object> attachments = new HashMap<>(4);
    private final Runnable advanceLater;
    private final ResponseBudget responses;
    private final StateBudget state;
    private final ResponseQueue outbox;
    private final StallWatch stalls;
    private final AtomicLong requestsReceived = new AtomicLong();
    private long requestsStarted;
    private long heldBytes;
    private long chargedBytes;
    private boolean startedArePipelined;
    private boolean advancing;
    private boolean refused;
    private Loop.@Nullable Alarm pause;
    private boolean closed;

    KafkaConnection(
            Channel channel,
            Loop loop,
            KafkaListener listener,
            ClientLogin login,
            RequestBudget budget,
            ConnectionContext connectionContext) {
        NetworkMemory memory = connectionContext.memory();
        this.listener = listener;
        this.login = login;
        this.rules = connectionContext.rules();
        this.stats = connectionContext.stats();
        this.traffic = connectionContext.traffic();
        this.channel = channel;
        this.loop = loop;
        this.handlers = connectionContext.handlers();
        advanceLater = () -> loop.execute(this::processRequests);
        this.budget = budget;
        frames = new FrameAssembler(channel.alloc(), budget, () -> rules().maxRequestBytes(), login);
        responses = memory.responses();
        state = memory.state();
        outbox = new ResponseQueue(channel, loop, responses, advanceLater);
        stalls = new StallWatch(
                loop,
                StallWatch.PERIOD_MILLIS,
                this::isSendingARequest,
                this::progressBytes,
                () -> closeWithReason("it has all but stopped in the middle of a request"));
        urgentStalls = new StallWatch(
                loop, StallWatch.URGENT_PERIOD_MILLIS, this::holdsSharedMemory, this::progressBytes, this::onStall);
        idleness = new IdleWatch(loop, rules, login, () -> !started.isEmpty() || pause != null, this::closeWithReason);
        clientHost = channel.remoteAddress() instanceof InetSocketAddress client
                ? "/" + client.getAddress().getHostAddress()
                : "";
    }

    /** For a connection with no TLS between its socket and its requests. */
    void readInPlace() {
        channel.config().setRecvByteBufAllocator(frames.receiveBuffers());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        frames.onReceived((ByteBuf) bytes);
        processRequests();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (channel.isWritable()) {
            advanceLater.run();
        }
    }

    void onRequestComplete(InFlightRequest call) {
        long nowNanos = loop.nowNanos();
        idleness.recordActivity(nowNanos);
        stats.record(call.api, nowNanos - call.startedNanos);
        chargedBytes -= call.chargedBytes;
        budget.release(call.chargedBytes);
        releaseFrameOf(call);
        processRequests();
    }

    /** Does whatever has become possible. A handler that answers at once comes back here, hence the guard. */
    private void processRequests() {
        if (advancing) {
            return;
        }
        advancing = true;
        try {
            do {
                sendFinished();
                receive();
            } while (startNext());
        } catch (MalformedRequestException malformed) {
            closeWithReason(malformed.getMessage());
        } finally {
            advancing = false;
        }
        if (refused || closed) {
            frames.close();
        } else {
            muteOrUnmute();
        }
    }

    private void receive() throws MalformedRequestException {
        for (ByteBuf frame; !refused && !awaitsLoginStep() && (frame = frames.next(closed)) != null; ) {
            waiting.add(frame);
            heldBytes += frame.capacity();
            if (requestsReceived.incrementAndGet() > MAX_REQUESTS_BEFORE_LOGIN && !login.isComplete()) {
                throw new MalformedRequestException(
                        "it sent over " + MAX_REQUESTS_BEFORE_LOGIN + " requests before logging in");
            }
        }
    }

    /** How the next bytes are read depends on how this step ends. */
    private boolean awaitsLoginStep() {
        return !login.isComplete() && !(waiting.isEmpty() && started.isEmpty());
    }

    private boolean startNext() throws MalformedRequestException {
        ByteBuf frame = waiting.peek();
        if (frame == null) {
            return false;
        }
        short key = RequestDecoder.apiKeyOf(frame);
        // A producer with acks=0 may close as soon as it has written, and its records still count.
        if (refused || (closed && key != ApiKeys.PRODUCE.id)) {
            release(waiting.remove());
            return true;
        }
        boolean mayOverlap =
                started.isEmpty() || (startedArePipelined && started.element().api.id == key && !isOvercharged());
        if (!mayOverlap || (!closed && (pause != null || outbox.isBackedUp()))) {
            return false;
        }
        if ((key == ApiKeys.FETCH.id || key == ApiKeys.SHARE_FETCH.id)
                && (responses.isOverdrawn() || state.exceedsShare(StateKind.IMMEDIATE_FETCHES))) {
            pause(FETCH_RETRY_MILLIS);
            return false;
        }
        RequestDecoder.Decoded request = RequestDecoder.decode(frame, handlers, this);
        InFlightRequest call = request.call();
        traffic.countRequest(call.api, Integer.BYTES + frame.writerIndex());
        call.frame = waiting.remove();
        started.add(call);
        startedArePipelined = request.pipelined();
        requestsStarted++;
        if (!request.pipelined()) {
            // A parked request should hold no buffer. Those that overlap keep theirs, which bounds how many do.
            releaseFrameOf(call);
        }
        try {
            request.handle().run();
        } catch (RuntimeException bug) {
            LOG.error("{} failed on a request from {}", call.api.name, channel.remoteAddress(), bug);
            call.disconnect("its request could not be handled");
        }
        return true;
    }

    /** Requests that have arrived cost little until they start, so they wait for those that have grown. */
    private boolean isOvercharged() {
        return chargedBytes >= MAX_HELD_BYTES || (chargedBytes > 0 && budget.isExhausted());
    }

    private void sendFinished() {
        while (!started.isEmpty() && started.element().response != null) {
            InFlightRequest call = started.remove();
            for (ReferenceCounted part : requireNonNull(call.response)) {
                traffic.countResponse(
                        call.api, part instanceof FileRegion file ? file.count() : ((ByteBuf) part).readableBytes());
                send(part);
            }
            if (call.disconnectReason != null) {
                closeWithReason(call.disconnectReason);
            } else if (login.failure() != null) {
                closeWithReason(login.failure());
            }
        }
    }

    private void send(ReferenceCounted part) {
        if (closed || refused) {
            part.release();
        } else {
            outbox.send(part);
        }
    }

    private void muteOrUnmute() {
        if (frames.awaitsBudget()) {
            budget.whenAvailable(advanceLater);
        } else if (frames.awaitsGrowth()) {
            budget.whenMayGrow(advanceLater);
        }
        int heldRequests = waiting.size() + started.size();
        boolean full = heldRequests >= MAX_HELD_REQUESTS
                || awaitsLoginStep()
                || heldBytes >= MAX_HELD_BYTES
                || (heldBytes > 0 && budget.isExhausted());
        boolean reads = !full && !frames.awaitsBudget() && !frames.awaitsGrowth();
        if (reads != channel.config().isAutoRead()) {
            // Time in which the client was not being read does not count against it.
            stalls.stop();
            urgentStalls.stop();
            channel.config().setAutoRead(reads);
        }
        stalls.start();
        urgentStalls.start();
    }

    /** A whole request is progress enough, however small. */
    private long progressBytes() {
        return frames.bytesReceived() + outbox.bytesSent() + requestsReceived.get() * StallWatch.MIN_PROGRESS_BYTES;
    }

    private boolean holdsSharedMemory() {
        return !closed && (outbox.isBackedUp() || isSendingARequest());
    }

    private boolean isSendingARequest() {
        return frames.holdsPartOfARequest() && channel.config().isAutoRead();
    }

    /** A consumer may stop reading for long while it works, so that is an offence only when memory has run out. */
    private void onStall() {
        if (isSendingARequest() && budget.isExhausted()) {
            closeWithReason("it has stopped in the middle of a request, and other clients need the memory");
        } else if (outbox.isBackedUp()
                && (responses.availableBytes() == 0 || (heldBytes > 0 && budget.isExhausted()))) {
            closeWithReason("it does not read its responses, and other clients need the memory");
        } else {
            urgentStalls.start();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Closing cannot fail in a way that leaves anything to do.
    void closeWithReason(@Nullable String reason) {
        if (!refused && !closed) {
            LOG.info("Closing the connection from {}: {}", channel.remoteAddress(), reason);
            channel.flush().close();
        }
        refused = true;
        advanceLater.run();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // As in refuse.
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof IOException) {
            LOG.debug("The connection from {} broke", channel.remoteAddress(), cause);
        } else {
            LOG.error("Closing the connection from {}", channel.remoteAddress(), cause);
        }
        channel.close();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        closed = true;
        budget.cancelWait(advanceLater);
        stalls.stop();
        urgentStalls.stop();
        idleness.stop();
        if (pause != null) {
            pause.cancel();
        }
        List.copyOf(started).forEach(InFlightRequest::notifyDisconnect);
        for (Object attachment : attachments.values()) {
            if (attachment instanceof ClientConnection.Resource resource) {
                resource.close();
            }
        }
        processRequests();
    }

    private void releaseFrameOf(InFlightRequest call) {
        ByteBuf frame = call.frame;
        call.frame = null;
        if (frame != null) {
            release(frame);
        }
    }

    private void release(ByteBuf frame) {
        heldBytes -= frame.capacity();
        frames.release(frame);
    }

    @Override
    public <T> T attachment(Class<T> type, Supplier<T> create) {
        return type.cast(attachments.computeIfAbsent(type, unused -> create.get()));
    }

    @Override
    public long requestsReceived() {
        return requestsReceived.get();
    }

    @Override
    public long requestsStarted() {
        return requestsStarted;
    }

    @Override
    public void chargeRequest(int bytes) {
        started.getLast().chargedBytes += bytes;
        chargedBytes += bytes;
        budget.acquire(bytes);
    }

    @Override
    public KafkaListener listener() {
        return listener;
    }

    @Override
    public ClientLogin login() {
        return login;
    }

    @Override
    public void pause(long millis) {
        if (pause != null) {
            pause.cancel();
        }
        if (!closed) {
            pause = loop.schedule(millis, () -> {
                pause = null;
                processRequests();
            });
        }
    }

    ConnectionRules rules() {
        return rules.get();
    }

    void rulesChanged() {
        if (!closed) {
            idleness.recheck();
        }
    }

    TrafficStats traffic() {
        return traffic;
    }

    Loop loop() {
        return loop;
    }

    ByteBufAllocator allocator() {
        return channel.alloc();
    }

    String clientHost() {
        return clientHost;
    }
}
