package dev.weir.broker.admin;

import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** Ends the checking of one item in a request. The other items go on. */
final class ItemRefusal extends Exception {
    private static final long serialVersionUID = 1L;
    /** Far below the longest string that the protocol can carry, even if the message quotes the request. */
    private static final int MAX_MESSAGE_CHARS = 2_000;

    private final Errors error;

    ItemRefusal(Errors error, String message) {
        super(
                message.length() > MAX_MESSAGE_CHARS ? message.substring(0, MAX_MESSAGE_CHARS) + "..." : message,
                null,
                false,
                false);
        this.error = error;
    }

    ItemRefusal(ApiError error) {
        this(error.error(), error.messageWithFallback());
    }

    static void unlessSuccess(ApiError error) throws ItemRefusal {
        if (error.isFailure()) {
            throw new ItemRefusal(error);
        }
    }

    ApiError error() {
        return new ApiError(error, getMessage());
    }
}
