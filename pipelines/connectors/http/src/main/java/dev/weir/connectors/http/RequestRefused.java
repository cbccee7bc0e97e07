package dev.weir.connectors.http;

/** Ends a request to {@code http_server} with this status. The message is for the sender. */
final class RequestRefused extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int status;

    RequestRefused(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }
}
