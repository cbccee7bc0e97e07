package dev.weir.console.api;

import static java.util.Objects.requireNonNullElse;

import dev.weir.admin.AdminRefusal;
import dev.weir.console.source.NodeView;
import dev.weir.console.source.NodeView.AffectedTopic;
import dev.weir.http.HttpRefusal;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Puts the Kafka clients' failures into a status and words. */
final class ApiErrors {
    private static final int MOST_NAMED = 3;

    private ApiErrors() {}

    static HttpRefusal explain(Throwable failure, String brokers, boolean isNode, Supplier<Optional<String>> outage) {
        String message = requireNonNullElse(failure.getMessage(), failure.toString());
        if (failure instanceof TimeoutException) {
            String advice = isNode
                    ? ". If this node cannot reach that address, name a listener that it can in console_listener"
                    : "";
            return new HttpRefusal(
                    504,
                    "No answer in time from the cluster"
                            + outage.get().map(cause -> ", because " + cause).orElse(" at " + brokers + advice));
        }
        if (failure instanceof AuthenticationException) {
            String reason =
                    failure.getCause() == null ? message : failure.getCause().getMessage();
            String advice = isNode && failure instanceof SslAuthenticationException
                    ? ". See console_tls_ca_file and console_listener"
                    : "";
            return new HttpRefusal(502, "The console cannot connect to " + brokers + ": " + reason + advice);
        }
        if (failure instanceof AuthorizationException) {
            return new HttpRefusal(403, "The cluster's ACLs refuse this: " + message);
        }

        if (failure instanceof ApiException) {
            return new HttpRefusal(statusOf(failure), message);
        }
        return failure.getCause() == null
                ? new HttpRefusal(502, message)
                : explain(failure.getCause(), brokers, isNode, outage);
    }

    /** What the node knows to be wrong, which is a likelier cause of a timeout than its own address. */
    static Optional<String> outageIn(NodeView view, Predicate<String> seesTopic) {
        String down = view.nodesDown().stream().map(String::valueOf).collect(Collectors.joining(", "));
        String nodes = view.nodesDown().size() == 1 ? "node " + down + " is down" : "nodes " + down + " are down";
        if (view.lostMajority()) {
            return Optional.of("it has lost its majority: " + nodes);
        }
        List<AffectedTopic> offline = view.topics().stream()
                .filter(topic -> topic.offline() > 0)
                .sorted(AffectedTopic.WORST_FIRST)
                .toList();
        if (offline.isEmpty()) {
            return down.isEmpty() ? Optional.empty() : Optional.of(nodes);
        }
        String names = offline.stream()
                .map(AffectedTopic::topic)
                .filter(seesTopic)
                .limit(MOST_NAMED)
                .collect(Collectors.joining("', '"));
        return Optional.of("partitions are offline" + (names.isEmpty() ? "" : ", among them some of '" + names + "'")
                + (down.isEmpty() ? "" : ": " + nodes));
    }

    static int statusOf(AdminRefusal refusal) {
        return switch (refusal.kind()) {
            case MALFORMED, IMPOSSIBLE -> 400;
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
            case CONFLICT -> 409;
            case UNREADABLE -> 502;
            case UNAVAILABLE -> 503;
        };
    }

    private static int statusOf(Throwable failure) {
        if (failure instanceof UnknownTopicOrPartitionException || failure instanceof GroupIdNotFoundException) {
            return 404;
        }
        return failure instanceof RetriableException || failure instanceof UnknownServerException ? 503 : 400;
    }
}
