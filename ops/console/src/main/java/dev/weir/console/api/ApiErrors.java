package dev.weir.console.api;

import static java.util.Objects.requireNonNullElse;

import dev.weir.admin.AdminRefusal;
import dev.weir.http.HttpRefusal;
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
    private ApiErrors() {}

    static HttpRefusal explain(Throwable failure, String brokers, boolean isNode) {
        String message = requireNonNullElse(failure.getMessage(), failure.toString());
        if (failure instanceof TimeoutException) {
            String advice = isNode
                    ? ". If this node cannot reach that address, name a listener that it can in console_listener"
                    : "";
            return new HttpRefusal(504, "No answer in time from the cluster at " + brokers + advice);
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
                : explain(failure.getCause(), brokers, isNode);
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
