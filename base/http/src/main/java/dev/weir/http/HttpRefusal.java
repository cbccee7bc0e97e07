package dev.weir.http;

/** A request that cannot be met. The message is for the user. */
public final class HttpRefusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    public HttpRefusal(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    public static HttpRefusal badRequest(String message) {
        return new HttpRefusal(400, message);
    }

    public int status() {
        return status;
    }
}
