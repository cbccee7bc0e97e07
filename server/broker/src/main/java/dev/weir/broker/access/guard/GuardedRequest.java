package dev.weir.broker.access.guard;

import dev.weir.broker.api.AmendedExchange;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Topic;
import dev.weir.log.TopicId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way past its guard.
 *
 * @param <R> the response
 */
final class GuardedRequest<R> {
    static final short TOPIC_DENIED = Errors.TOPIC_AUTHORIZATION_FAILED.code();
    static final short GROUP_DENIED = Errors.GROUP_AUTHORIZATION_FAILED.code();
    private static final int MAX_QUOTED_LENGTH = 256;

    final UserPermissions rights;
    final Authorizer authorizer;
    private final RequestExchange exchange;
    private @Nullable R answer;
    private @Nullable Consumer<R> amendment;
    private @Nullable String firstDenial;
    private @Nullable Predicate<String> permittedTopics;

    GuardedRequest(UserPermissions rights, Authorizer authorizer, RequestExchange exchange) {
        this.rights = rights;
        this.authorizer = authorizer;
        this.exchange = exchange;
    }

    short version() {
        return exchange.version();
    }

    /** For what the client has asked to do. Unlike {@link UserPermissions}, it tells the operator of a denial. */
    boolean authorize(AclOperation operation, ResourceType type, String name) {
        boolean allowed = rights.allows(operation, type, name);
        if (!allowed && firstDenial == null) {
            firstDenial = describeDenial(operation, type, name);
            authorizer.logDenial(exchange, firstDenial);
        }
        return allowed;
    }

    boolean authorizeTopic(AclOperation operation, String name) {
        return authorize(operation, ResourceType.TOPIC, name);
    }

    /** For APIs that give either a name or an id. An unknown id passes, and is refused by the handler. */
    boolean authorizeTopic(AclOperation operation, String name, Uuid id) {
        String known = nameOf(name, id);
        return known == null || authorizeTopic(operation, known);
    }

    /** Null for an id that no topic has. Callable from any thread. */
    @Nullable
    String nameOf(String name, Uuid id) {
        if (id.equals(Uuid.ZERO_UUID)) {
            return name;
        }
        Topic topic = authorizer.catalog().topic(TopicId.of(id));
        return topic == null ? null : topic.name();
    }

    /** For filtering a response, where a topic that has just been deleted is left out too. Callable from any thread. */
    boolean allowsOnTopic(AclOperation operation, String name, Uuid id) {
        String known = nameOf(name, id);
        return known != null && rights.allows(operation, ResourceType.TOPIC, known);
    }

    void require(AclOperation operation, ResourceType type, String name) throws DeniedResponses {
        if (!authorize(operation, type, name)) {
            throw new DeniedResponses(DeniedResponses.errorFor(type), describeDenial(operation, type, name));
        }
    }

    void requireOnCluster(AclOperation operation) throws DeniedResponses {
        require(operation, ResourceType.CLUSTER, UserPermissions.CLUSTER_NAME);
    }

    private String describeDenial(AclOperation operation, ResourceType type, String name) {
        String quoted =
                name.substring(0, Math.min(name.length(), MAX_QUOTED_LENGTH)).replaceAll("\\p{Cc}", "?");
        return "%s lacks %s on %s"
                .formatted(
                        exchange.connection().login().principal(),
                        operation,
                        type == ResourceType.CLUSTER
                                ? "the cluster"
                                : type.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " '" + quoted + "'");
    }

    /** Takes the entries that are not allowed out of the request, and has {@code refuse} add each to the response. */
    <T> List<T> removeUnauthorized(Collection<T> entries, Predicate<T> allowed, BiConsumer<R, T> refuse) {
        List<T> denied = new ArrayList<>(0);
        entries.removeIf(entry -> !allowed.test(entry) && denied.add(entry));
        if (!denied.isEmpty()) {
            amendResponse(response -> denied.forEach(entry -> refuse.accept(response, entry)));
        }
        return denied;
    }

    /** The change is made on whichever thread the handler replies, after those given earlier. */
    void amendResponse(Consumer<R> change) {
        amendment = amendment == null ? change : amendment.andThen(change);
    }

    /** Has the handler ask before it acts on a topic, since what is only hidden afterwards may have had effects. */
    void limitTopics(Predicate<String> permitted) {
        permittedTopics = permitted;
    }

    /** The request goes no further. Amendments still apply. */
    void respond(R response) {
        answer = response;
    }

    <Q extends ApiMessage> void proceed(Q request, ApiHandler<Q> handler, Class<R> responseType) {
        Consumer<R> change = amendment;
        RequestExchange onward = change == null
                ? exchange
                : new AmendedExchange(exchange, response -> change.accept(responseType.cast(response)), firstDenial);
        if (permittedTopics != null) {
            onward = new AmendedExchange(onward, response -> {}, null, permittedTopics);
        }
        if (answer == null) {
            handler.handle(request, onward);
        } else {
            onward.reply((ApiMessage) answer);
        }
    }

    /** Handlers may put immutable lists into a response. */
    static <T> List<T> appended(List<T> list, T more) {
        List<T> longer = list instanceof ArrayList ? list : new ArrayList<>(list);
        longer.add(more);
        return longer;
    }

    static <T> List<T> filtered(List<T> list, Predicate<T> kept) {
        return list.stream().filter(kept).collect(Collectors.toCollection(ArrayList::new));
    }

    static <T, U> List<U> mapped(Collection<T> entries, Function<T, U> answer) {
        return entries.stream().map(answer).toList();
    }
}
