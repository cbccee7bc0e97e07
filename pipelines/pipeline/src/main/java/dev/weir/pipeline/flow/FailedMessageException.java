package dev.weir.pipeline.flow;

import dev.weir.pipeline.api.Message;

/** Why a message is refused for what it is, so that writing it again cannot help. */
public final class FailedMessageException extends Exception {
    private static final long serialVersionUID = 1;

    public FailedMessageException(String reason) {
        super(reason, null, false, false);
    }

    /** For a message that is flagged. */
    public static FailedMessageException of(Message message) {
        return new FailedMessageException(
                message.errorSource().getOrDefault("path", "the input") + " failed: " + message.error());
    }
}
