package dev.weir.console.http;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;

/**
 * What stands in front of a console's routes.
 *
 * @param tls asked again for each connection
 * @param hosts the names that it answers to beside addresses and localhost; "*" is any
 */
public record AccessPolicy(Optional<Supplier<SSLEngine>> tls, HttpAuthenticator logins, List<String> hosts) {
    /** No TLS and no users, so every caller has the same permissions. */
    public static AccessPolicy open(List<String> hosts, ConsoleUser.Permissions permissions) {
        HttpAuthenticator everyone = new HttpAuthenticator() {
            @Override
            public boolean needsPasswords() {
                return false;
            }

            @Override
            public CompletableFuture<ConsoleUser> admit(ClientCredentials caller) {
                return CompletableFuture.completedFuture(ConsoleUser.anonymous(permissions));
            }
        };
        return new AccessPolicy(Optional.empty(), everyone, hosts);
    }
}
