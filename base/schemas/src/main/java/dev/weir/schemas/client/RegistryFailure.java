package dev.weir.schemas.client;

import dev.weir.schemas.SchemaLimits;

/** A call that a registry refused, or did not answer. The message is for the user. */
public final class RegistryFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final int errorCode;

    RegistryFailure(int status, int errorCode, String message) {
        super(SchemaLimits.shortened(message), null, false, false);
        this.status = status;
        this.errorCode = errorCode;
    }

    /** HTTP's, or 0 if there was no answer. */
    public int status() {
        return status;
    }

    /** Confluent's, such as 40403, or 0 if the answer had none. */
    public int errorCode() {
        return errorCode;
    }

    /** The registry itself says that it has no such subject, version or id. A 404 for a wrong URL is not that. */
    public boolean isNotFound() {
        return status == 404 && errorCode > 40_400;
    }

    /** True unless the registry has judged the request itself: it may be down, or the URL or the login may be wrong. */
    public boolean isRetriable() {
        return !isNotFound() && status != 409 && status != 422;
    }
}
