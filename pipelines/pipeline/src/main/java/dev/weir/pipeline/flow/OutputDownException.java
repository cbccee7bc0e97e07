package dev.weir.pipeline.flow;

/** Why a message is refused without a try: the output cannot connect, and a fallback can take the message. */
public final class OutputDownException extends Exception {
    private static final long serialVersionUID = 1;

    public OutputDownException(Exception cause) {
        super("the output is down", cause, false, false);
    }
}
