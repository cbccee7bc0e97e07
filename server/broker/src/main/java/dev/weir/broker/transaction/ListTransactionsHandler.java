package dev.weir.broker.transaction;

import com.google.re2j.Pattern;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.ClientPatterns;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.transaction.state.TransactionMetadata;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiPredicate;
import org.apache.kafka.common.message.ListTransactionsRequestData;
import org.apache.kafka.common.message.ListTransactionsResponseData;
import org.apache.kafka.common.message.ListTransactionsResponseData.TransactionState;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/**
 * ListTransactions 0-2. A pattern is in RE2's syntax, and must match a whole id. With a coordinator lane offline the
 * list is partial, and says so.
 */
record ListTransactionsHandler(TransactionRouter coordinators) implements ApiHandler<ListTransactionsRequestData> {

    @Override
    public ApiSpec<ListTransactionsRequestData> spec() {
        return ApiSpec.of(ApiKeys.LIST_TRANSACTIONS, ListTransactionsRequestData.class, 0, 2);
    }

    @Override
    public void handle(ListTransactionsRequestData request, RequestExchange exchange) {
        BiPredicate<String, TransactionMetadata> wanted;
        try {
            wanted = filterOf(request, exchange.loop().nowMillis());
        } catch (IllegalArgumentException malformed) {
            exchange.reply(new ListTransactionsResponseData().setErrorCode(Errors.INVALID_REGULAR_EXPRESSION.code()));
            return;
        }
        Errors error = coordinators.allAvailable() ? Errors.NONE : Errors.COORDINATOR_NOT_AVAILABLE;
        Map<String, TransactionState> found = new ConcurrentSkipListMap<>();
        ResponseGather gather = new ResponseGather(() -> exchange.reply(new ListTransactionsResponseData()
                .setErrorCode(error.code())
                .setUnknownStateFilters(request.stateFilters().stream()
                        .filter(name -> !StateNames.isKnown(name))
                        .distinct()
                        .toList())
                .setTransactionStates(List.copyOf(found.values()))));
        for (TransactionCoordinator coordinator : coordinators.coordinators().all()) {
            gather.addPart();
            coordinator.loop().execute(() -> {
                coordinator.forEach((id, state) -> {
                    if (wanted.test(id, state)) {
                        found.put(id, row(id, state));
                    }
                });
                gather.partDone();
            });
        }
        gather.seal();
    }

    private static BiPredicate<String, TransactionMetadata> filterOf(
            ListTransactionsRequestData request, long nowMillis) {
        Set<String> states = Set.copyOf(request.stateFilters());
        Set<Long> producerIds = Set.copyOf(request.producerIdFilters());
        String text = request.transactionalIdPattern();
        Pattern pattern = text == null || text.isEmpty() ? null : ClientPatterns.compile(text);
        return (id, state) -> (states.isEmpty() || states.contains(StateNames.of(state)))
                && (producerIds.isEmpty()
                        || producerIds.contains(state.producer().id()))
                && (request.durationFilter() < 0 || nowMillis - state.startMillis() > request.durationFilter())
                && (pattern == null || pattern.matches(id));
    }

    private static TransactionState row(String id, TransactionMetadata state) {
        return new TransactionState()
                .setTransactionalId(id)
                .setProducerId(state.producer().id())
                .setTransactionState(StateNames.of(state));
    }
}
