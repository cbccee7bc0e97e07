package dev.weir.broker.fetch;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.ClientConnection;
import dev.weir.log.loop.Loop;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * The one incremental fetch session that a connection may hold. It ends with its connection, so a client that
 * reconnects is told to start a new one, as it would be by Kafka after an eviction.
 */
final class SessionSlot implements ClientConnection.Resource {
    static final int NO_SESSION = 0;
    private static final long CHECK_MILLIS = 2000;
    private static final int CHECKS_UNTIL_IDLE = 60;

    private final Loop loop;
    private FetchContext context;
    private @Nullable FetchSession session;
    private int id = NO_SESSION;
    private int nextEpoch;
    private boolean usesTopicIds;
    private int idleChecks;
    private boolean inUse;
    private boolean evicting;
    private Loop.@Nullable Alarm idleCheck;

    SessionSlot(Loop loop, FetchContext context) {
        this.loop = loop;
        this.context = context;
    }

    /** A session keeps the options that it began with, so it ends when they change. Its client then opens another. */
    void follow(FetchContext current) {
        if (!current.options().equals(context.options())) {
            close();
            context = current;
        }
    }

    FetchContext context() {
        return context;
    }

    int id() {
        return id;
    }

    /** Keeps the session for incremental fetches, unless the node has no slot left. */
    boolean adopt(FetchSession opened, boolean byTopicId) {
        close();
        if (context.stats().sessions.incrementAndGet() > context.options().sessionSlots()) {
            context.stats().sessions.decrementAndGet();
            return false;
        }
        session = opened;
        id = ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
        nextEpoch = 1;
        usesTopicIds = byTopicId;
        inUse = true;
        idleCheck = loop.schedule(CHECK_MILLIS, this::closeIfIdleOrCrowded);
        return true;
    }

    Errors check(int sessionId, int epoch, boolean byTopicId) {
        if (session == null || sessionId != id) {
            return Errors.FETCH_SESSION_ID_NOT_FOUND;
        }
        if (epoch != nextEpoch) {
            return Errors.INVALID_FETCH_SESSION_EPOCH;
        }
        return byTopicId == usesTopicIds ? Errors.NONE : Errors.FETCH_SESSION_TOPIC_ID_ERROR;
    }

    /** Begins an incremental request that has passed {@link #check}. */
    FetchSession resume() {
        nextEpoch = nextEpoch == Integer.MAX_VALUE ? 1 : nextEpoch + 1;
        inUse = true;
        return requireNonNull(session);
    }

    void requestEnded() {
        inUse = false;
        idleChecks = 0;
        if (evicting) {
            close();
        }
    }

    /** Stored state may have grown into the room that sessions had. */
    private void closeIfIdleOrCrowded() {
        evicting = !context.sessionsFitWith(0);
        if (inUse || (!evicting && ++idleChecks <= CHECKS_UNTIL_IDLE)) {
            idleCheck = loop.schedule(CHECK_MILLIS, this::closeIfIdleOrCrowded);
        } else {
            close();
        }
    }

    @Override
    public void close() {
        if (session != null) {
            session.close();
            session = null;
            evicting = false;
            id = NO_SESSION;
            context.stats().sessions.decrementAndGet();
            requireNonNull(idleCheck).cancel();
        }
    }
}
