package dev.weir.console.http;

import java.util.Optional;

/** Decides who may use the guarded routes. It is called from several threads. */
public interface HttpAuthenticator {
    boolean needsPasswords();

    /** Empty if the caller is not known. It may block. */
    Optional<ConsoleUser> admit(ClientCredentials caller);
}
