package dev.weir.console.http;

import io.netty.handler.ssl.SslContext;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What stands in front of a console's routes.
 *
 * @param tls asked again for each connection
 * @param hosts the names that it answers to beside addresses and localhost; "*" is any
 */
public record Protection(Optional<Supplier<SslContext>> tls, Logins logins, List<String> hosts) {
    /** No TLS and no users, so every caller has the same permissions. */
    public static Protection open(List<String> hosts, Viewer.Permissions permissions) {
        Logins everyone = new Logins() {
            @Override
            public boolean needsPasswords() {
                return false;
            }

            @Override
            public Optional<Viewer> admit(Caller caller) {
                return Optional.of(Viewer.anonymous(permissions));
            }
        };
        return new Protection(Optional.empty(), everyone, hosts);
    }
}
