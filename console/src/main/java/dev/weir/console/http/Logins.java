package dev.weir.console.http;

import java.util.Optional;

/** Decides who may use the guarded routes. It is called from several threads. */
public interface Logins {
    boolean needsPasswords();

    /** Empty if the caller is not known. It may block. */
    Optional<Viewer> admit(Caller caller);
}
