package dev.weir.embedded;

import dev.weir.broker.Broker;
import dev.weir.broker.access.AccessControl;
import dev.weir.broker.access.guard.UserPermissions;
import dev.weir.broker.api.ClientLogin;
import dev.weir.console.http.ClientCredentials;
import dev.weir.console.http.ConsoleUser;
import dev.weir.console.http.HttpAuthenticator;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Admits HTTP callers as the node's own users, with their ACLs.
 *
 * @param broker gives null until the broker has started
 */
record NodeLogins(boolean needsPasswords, Supplier<@Nullable Broker> broker) implements HttpAuthenticator {
    /** Users and ACLs are known only once the broker has started, and until then there are no figures to see. */
    @Override
    public Optional<ConsoleUser> admit(ClientCredentials caller) {
        Broker running = broker.get();
        if (running == null) {
            return Optional.of(new ConsoleUser(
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

    private static ConsoleUser viewerOf(
            AccessControl control,
            ClientCredentials caller,
            Optional<String> user,
            Optional<ClientCredentials.Password> login) {
        UserPermissions rights = control.rightsOf(user.orElse(ClientLogin.ANONYMOUS), caller.address());
        return new ConsoleUser(user, login, rights::visiblePartOf, rights::allows);
    }
}
