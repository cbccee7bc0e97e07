package dev.weir.console.http;

import java.util.concurrent.CompletableFuture;

/** Decides who may use the guarded routes. It is called from several threads. */
public interface HttpAuthenticator {
    boolean needsPasswords();

    /** It may compute for some milliseconds, but does not wait. A caller who is not known gets an {@link HttpRefusal}. */
    CompletableFuture<ConsoleUser> admit(ClientCredentials caller);
}
