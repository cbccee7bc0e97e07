package dev.weir.embedded;

import dev.weir.broker.Broker;
import dev.weir.broker.access.AccessControl;
import dev.weir.broker.access.guard.Rights;
import dev.weir.broker.api.Login;
import dev.weir.console.http.Caller;
import dev.weir.console.http.Logins;
import dev.weir.console.http.Viewer;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Admits HTTP callers as the node's own users, with their ACLs.
 *
 * @param broker gives null until the broker has started
 */
record NodeLogins(boolean needsPasswords, Supplier<@Nullable Broker> broker) implements Logins {
    /** Users and ACLs are known only once the broker has started, and until then there are no figures to see. */
    @Override
    public Optional<Viewer> admit(Caller caller) {
        Broker running = broker.get();
        if (running == null) {
            return Optional.of(new Viewer(
                    Optional.empty(),
                    Optional.empty(),
                    report -> report.visibleTo(group -> false, topic -> false),
                    (operation, type, name) -> false));
        }
        AccessControl control = running.access();
        if (!needsPasswords) {
            return Optional.of(viewerOf(control, caller, caller.certificateSubject(), Optional.empty()));
        }
        return caller.password()
                .filter(login -> control.isPasswordOf(login.user(), login.password()))
                .map(login -> viewerOf(control, caller, Optional.of(login.user()), Optional.of(login)));
    }

    private static Viewer viewerOf(
            AccessControl control, Caller caller, Optional<String> user, Optional<Caller.Password> login) {
        Rights rights = control.rightsOf(user.orElse(Login.ANONYMOUS), caller.address());
        return new Viewer(user, login, rights::visiblePartOf, rights::allows);
    }
}
