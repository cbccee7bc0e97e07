package dev.weir.broker.access.guard;

import static dev.weir.log.Invariants.invariant;
import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.protocol.ApiMessage;

/** The guard of every API. A restricted client that reaches a handler with none is disconnected. */
public final class ApiGuards {
    private record Entry<Q, R>(Class<R> responseType, ApiGuard<Q, R> guard) {}

    private final Map<Class<?>, Entry<?, ?>> byRequestType = new HashMap<>();

    private ApiGuards() {}

    public static List<ApiHandler<?>> protect(List<ApiHandler<?>> handlers, Authorizer authorizer) {
        return handlers.stream()
                .<ApiHandler<?>>map(handler -> new Guarded<>(handler, authorizer))
                .toList();
    }

    <Q, R> void add(Class<Q> requestType, Class<R> responseType, ApiGuard<Q, R> guard) {
        invariant(byRequestType.put(requestType, new Entry<>(responseType, guard)) == null, "two guards check one API");
    }

    /** For an API that is allowed or refused as a whole. */
    <Q> void add(Class<Q> requestType, ApiGuard<Q, ApiMessage> guard) {
        add(requestType, ApiMessage.class, guard);
    }

    /** Made when the first restricted client appears, since it loads the classes of every API. */
    private static final class Table {
        static final ApiGuards GUARDS = new ApiGuards();

        static {
            RecordGuards.addTo(GUARDS);
            MetadataGuards.addTo(GUARDS);
            TopicGuards.addTo(GUARDS);
            ConfigGuards.addTo(GUARDS);
            GroupGuards.addTo(GUARDS);
            ShareGuards.addTo(GUARDS);
            StreamsGuards.addTo(GUARDS);
            OffsetGuards.addTo(GUARDS);
            TransactionGuards.addTo(GUARDS);
            ClusterGuards.addTo(GUARDS);
        }
    }

    private record Guarded<Q extends ApiMessage>(ApiHandler<Q> handler, Authorizer authorizer)
            implements ApiHandler<Q> {
        @Override
        public ApiSpec<Q> spec() {
            return handler.spec();
        }

        @Override
        @SuppressWarnings("unchecked") // The table is keyed by the type of the request.
        public void handle(Q request, RequestExchange exchange) {
            UserPermissions rights = authorizer.rightsOf(exchange);
            if (authorizer.wasDeleted(exchange.connection().login())) {
                exchange.disconnect("its user has been deleted");
            } else if (rights.isUnrestricted()) {
                handler.handle(request, exchange);
            } else {
                Entry<?, ?> entry =
                        requireNonNull(Table.GUARDS.byRequestType.get(request.getClass()), "an API has no guard");
                authorize(request, (Entry<Q, ?>) entry, rights, exchange);
            }
        }

        private <R> void authorize(Q request, Entry<Q, R> entry, UserPermissions rights, RequestExchange exchange) {
            GuardedRequest<R> guarded = new GuardedRequest<>(rights, authorizer, exchange);
            try {
                entry.guard().check(request, guarded);
                guarded.proceed(request, handler, entry.responseType());
            } catch (DeniedResponses denial) {
                refuse(request, denial, exchange);
            }
        }

        private static void refuse(ApiMessage request, DeniedResponses denial, RequestExchange exchange) {
            ApiMessage response;
            try {
                response = denial.responseTo(request, exchange.version());
            } catch (RuntimeException malformed) {
                exchange.disconnect(denial.getMessage() + ", and its request is malformed");
                return;
            }
            exchange.reply(response);
        }
    }
}
