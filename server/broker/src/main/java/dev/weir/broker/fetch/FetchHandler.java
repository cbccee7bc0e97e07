package dev.weir.broker.fetch;

import dev.weir.broker.api.AmendedExchange;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.IsolationLevels;
import dev.weir.broker.api.RequestExchange;
import java.util.function.Supplier;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Fetch 4-18, with incremental sessions from version 7. */
public final class FetchHandler implements ApiHandler<FetchRequestData> {
    private static final ApiSpec<FetchRequestData> SPEC = ApiSpec.of(ApiKeys.FETCH, FetchRequestData.class, 4, 18);
    private static final int FIRST_VERSION_WITH_TOPIC_IDS = 13;
    private static final int OPENS_SESSION = 0;
    private static final int WANTS_NO_SESSION = -1;

    private static final int LONGEST_PAUSE_MILLIS = 500;

    private final Supplier<FetchContext> contexts;

    /** The supplier gives the context with the options that are in force. */
    public FetchHandler(Supplier<FetchContext> contexts) {
        this.contexts = contexts;
    }

    @Override
    public ApiSpec<FetchRequestData> spec() {
        return SPEC;
    }

    @Override
    public void handle(FetchRequestData request, RequestExchange exchange) {
        FetchContext context = contexts.get();
        SessionSlot slot =
                exchange.connection().attachment(SessionSlot.class, () -> new SessionSlot(exchange.loop(), context));
        slot.follow(context);
        boolean byTopicId = exchange.version() >= FIRST_VERSION_WITH_TOPIC_IDS;
        if (request.sessionEpoch() == OPENS_SESSION || request.sessionEpoch() == WANTS_NO_SESSION) {
            fetchInFull(request, exchange, slot, byTopicId);
            return;
        }
        Errors error = slot.check(request.sessionId(), request.sessionEpoch(), byTopicId);
        if (error != Errors.NONE) {
            exchange.reply(new FetchResponseData().setErrorCode(error.code()));
            return;
        }
        FetchSession session = slot.resume();
        session.update(request);
        if (!session.tryReserveMemory()) {
            slot.close();
            exchange.reply(new FetchResponseData().setErrorCode(Errors.FETCH_SESSION_ID_NOT_FOUND.code()));
            return;
        }
        if (session.isEmpty()) {
            slot.close();
        }
        start(session, request, exchange, slot.id(), slot::requestEnded);
    }

    private void fetchInFull(FetchRequestData request, RequestExchange exchange, SessionSlot slot, boolean byTopicId) {
        if (request.sessionId() == slot.id()) {
            slot.close();
        }
        FetchSession session = new FetchSession(exchange.loop(), slot.context());
        session.update(request);
        if (!session.tryReserveMemory()) {
            answerAtOnce(session, request, exchange);
        } else if (request.sessionEpoch() == OPENS_SESSION && !session.isEmpty() && slot.adopt(session, byTopicId)) {
            start(session, request, exchange, slot.id(), slot::requestEnded);
        } else {
            start(session, request, exchange, SessionSlot.NO_SESSION, session::close);
        }
    }

    /** After an empty answer the connection waits in the fetch's place, which takes no heap and keeps the client from spinning. */
    private void answerAtOnce(FetchSession session, FetchRequestData request, RequestExchange exchange) {
        int pauseMillis = Math.min(request.maxWaitMs(), LONGEST_PAUSE_MILLIS);
        RequestExchange pausing = new AmendedExchange(
                exchange,
                response -> {
                    if (pauseMillis > 0 && !hasRecords((FetchResponseData) response)) {
                        exchange.connection().pause(pauseMillis);
                    }
                },
                null);
        session.countAsImmediate();
        start(session, request.setMaxWaitMs(0), pausing, SessionSlot.NO_SESSION, session::close);
    }

    private static boolean hasRecords(FetchResponseData response) {
        return response.responses().stream()
                .flatMap(topic -> topic.partitions().stream())
                .anyMatch(partition -> partition.records().sizeInBytes() > 0);
    }

    private void start(
            FetchSession session, FetchRequestData request, RequestExchange exchange, int id, Runnable whenEnded) {
        new FetchCoordinator(
                        session,
                        request,
                        new FetchReply(exchange, id, IsolationLevels.of(request.isolationLevel())),
                        session.context(),
                        whenEnded)
                .start();
    }
}
