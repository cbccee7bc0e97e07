package dev.weir.broker.access.guard;

import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.resource.ResourceType;

/** Refuses a whole request, with the error in every place that its response has for one. */
final class DeniedResponses extends Exception {
    private static final long serialVersionUID = 1;

    private final Errors error;

    DeniedResponses(Errors error, String message) {
        super(message, null, false, false);
        this.error = error;
    }

    static Errors errorFor(ResourceType type) {
        return switch (type) {
            case TOPIC -> Errors.TOPIC_AUTHORIZATION_FAILED;
            case GROUP -> Errors.GROUP_AUTHORIZATION_FAILED;
            case TRANSACTIONAL_ID -> Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED;
            default -> Errors.CLUSTER_AUTHORIZATION_FAILED;
        };
    }

    /** Kafka's request classes know each response's shape, but can be made only from bytes. */
    ApiMessage responseTo(ApiMessage request, short version) {
        return AbstractRequest.parseRequest(
                        ApiKeys.forId(request.apiKey()), version, MessageUtil.toByteBufferAccessor(request, version))
                .request
                .getErrorResponse(error.exception(getMessage()))
                .data();
    }
}
