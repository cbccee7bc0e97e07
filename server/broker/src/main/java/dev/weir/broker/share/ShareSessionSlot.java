package dev.weir.broker.share;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.ClientConnection;
import dev.weir.broker.api.RequestExchange;
import dev.weir.log.PartitionId;
import dev.weir.log.memory.StateBudget;
import java.util.Map;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/** The one share session that a connection may hold. As in Kafka it ends with the connection, and its records are released. */
final class ShareSessionSlot implements ClientConnection.Resource {
    private static final int LONGEST_PAUSE_MILLIS = 500;

    private @Nullable ShareSession session;

    /** Puts the outcome of a request into the protocol's form. */
    interface Reply {
        ApiMessage of(ApiError error, int lockMillis, Map<PartitionId, PartitionAnswer> answers);
    }

    static void serve(ShareRequest request, RequestExchange exchange, ShareContext context, Reply reply) {
        ShareSessionSlot slot = exchange.connection().attachment(ShareSessionSlot.class, ShareSessionSlot::new);
        ApiError refusal = request.validate();
        refusal = refusal.isFailure() ? refusal : slot.admit(request, exchange, context);
        if (refusal.isFailure()) {
            exchange.reply(reply.of(refusal, 0, Map.of()));
            return;
        }
        ShareSession session = requireNonNull(slot.session);
        session.run(request, exchange.permittedTopics(), answers -> {
            if (request.sessionEpoch() == ShareRequest.CLOSES_SESSION) {
                slot.close();
            }
            exchange.reply(reply.of(ApiError.NONE, session.lockMillis(), answers));
        });
    }

    private ApiError admit(ShareRequest request, RequestExchange exchange, ShareContext context) {
        if (request.sessionEpoch() == ShareRequest.OPENS_SESSION) {
            close();
            session = new ShareSession(
                    exchange.loop(), requireNonNull(request.groupId()), requireNonNull(request.memberId()), context);
        } else if (session == null || !session.isFor(request)) {
            return new ApiError(Errors.SHARE_SESSION_NOT_FOUND);
        } else if (!session.expects(request.sessionEpoch())) {
            return new ApiError(Errors.INVALID_SHARE_SESSION_EPOCH);
        }
        if (session.hasRoomFor(request)) {
            return ApiError.NONE;
        }
        close();
        // Or the client would ask again at once.
        exchange.connection().pause(Math.max(1, Math.min(request.maxWaitMillis(), LONGEST_PAUSE_MILLIS)));
        return new ApiError(
                Errors.SHARE_SESSION_LIMIT_REACHED,
                "The memory for clients' state has no room for the session. " + StateBudget.CURE + ".");
    }

    @Override
    public void close() {
        ShareSession closing = session;
        session = null;
        if (closing != null) {
            closing.close();
        }
    }
}
