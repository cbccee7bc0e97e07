package dev.weir.embedded;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.broker.Broker;
import dev.weir.broker.access.AccessControl;
import dev.weir.broker.access.guard.UserPermissions;
import dev.weir.broker.access.oidc.TokenVerdict;
import dev.weir.broker.api.ClientLogin;
import dev.weir.console.http.ClientCredentials;
import dev.weir.console.http.ConsoleUser;
import dev.weir.console.http.HttpAuthenticator;
import dev.weir.http.HttpRefusal;
import dev.weir.nodesettings.CertificateUsers;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/**
 * Admits HTTP callers as the node's own users, with their ACLs.
 *
 * @param broker gives null until the broker has started
 */
record NodeLogins(boolean needsPasswords, CertificateUsers certificates, Supplier<@Nullable Broker> broker)
        implements HttpAuthenticator {
    /** Users and ACLs are known only once the broker has started, and until then there are no figures to see. */
    @Override
    public CompletableFuture<ConsoleUser> admit(ClientCredentials caller) {
        Broker running = broker.get();
        if (running == null) {
            return completedFuture(new ConsoleUser(
                    Optional.empty(),
                    Optional.empty(),
                    report -> report.visibleTo(group -> false, topic -> false),
                    (operation, type, name) -> false));
        }
        AccessControl control = running.access();
        if (!needsPasswords) {
            return completedFuture(
                    viewerOf(control, caller, caller.certificateSubject().map(this::userOf), Optional.empty()));
        }
        ClientCredentials.Login login = caller.login().orElse(null);
        if (login instanceof ClientCredentials.Token token) {
            return control.verifyToken(token.value(), System.currentTimeMillis())
                    .thenApply(verdict -> viewerOf(control, caller, Optional.of(userOf(verdict)), caller.login()));
        }
        if (login instanceof ClientCredentials.Password given && control.isPasswordOf(given.user(), given.password())) {
            return completedFuture(viewerOf(control, caller, Optional.of(given.user()), caller.login()));
        }
        throw new HttpRefusal(401, "Log in with the name and password of a user");
    }

    private String userOf(String subject) {
        return certificates
                .userOf(subject)
                .orElseThrow(
                        () -> new HttpRefusal(403, "Authentication failed: " + CertificateUsers.refusalOf(subject)));
    }

    private static String userOf(TokenVerdict verdict) {
        if (verdict instanceof TokenVerdict.Accepted accepted) {
            return accepted.user();
        }
        throw verdict instanceof TokenVerdict.Refused refused
                ? new HttpRefusal(401, "Authentication failed: " + refused.reason())
                : new HttpRefusal(503, "Try again: " + TokenVerdict.Undecided.REASON);
    }

    private static ConsoleUser viewerOf(
            AccessControl control,
            ClientCredentials caller,
            Optional<String> user,
            Optional<ClientCredentials.Login> login) {
        UserPermissions rights = control.rightsOf(user.orElse(ClientLogin.ANONYMOUS), caller.address());
        return new ConsoleUser(user, login, rights::visiblePartOf, new ConsoleUser.Permissions() {
            @Override
            public boolean allow(AclOperation operation, ResourceType type, String name) {
                return rights.allows(operation, type, name);
            }

            @Override
            public boolean allowOnSomeTopic(AclOperation operation) {
                return rights.allowsOnSome(operation, ResourceType.TOPIC);
            }
        });
    }
}
