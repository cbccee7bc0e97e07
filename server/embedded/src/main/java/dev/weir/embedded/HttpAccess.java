package dev.weir.embedded;

import dev.weir.broker.Broker;
import dev.weir.broker.tls.PemContext;
import dev.weir.broker.tls.PemFiles;
import dev.weir.console.http.AccessPolicy;
import dev.weir.nodesettings.CertificateUsers;
import dev.weir.nodesettings.Endpoint;
import dev.weir.nodesettings.SecuritySettings;
import dev.weir.settings.Settings;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The TLS, the logins and the host names of a node's HTTP port. */
record HttpAccess(AccessPolicy policy, @Nullable PemContext tls) implements AutoCloseable {
    static HttpAccess of(Settings settings, List<String> ownHosts, Supplier<@Nullable Broker> broker) {
        var logins = new NodeLogins(settings.get(SecuritySettings.ENABLE_SASL), new CertificateUsers(settings), broker);
        PemContext keys =
                SecuritySettings.usesTls(settings, SecuritySettings.HTTP_LISTENER) ? loadKeys(settings) : null;
        List<String> hosts = new ArrayList<>(ownHosts);
        hosts.addAll(settings.get(SecuritySettings.HTTP_ALLOWED_HOSTS));
        return new HttpAccess(
                new AccessPolicy(
                        keys == null
                                ? Optional.empty()
                                : Optional.of(() -> keys.current().newEngine(ByteBufAllocator.DEFAULT)),
                        logins,
                        hosts),
                keys);
    }

    private static PemContext loadKeys(Settings settings) {
        try {
            return PemContext.forHttpServer(PemFiles.of(settings), PemFiles.clientAuthOf(settings));
        } catch (IOException e) {
            throw new WeirStartException("cannot use TLS: " + e.getMessage(), e);
        }
    }

    String urlOf(String host, int port) {
        return (tls == null ? "http://" : "https://") + new Endpoint(host, port);
    }

    @Override
    public void close() {
        if (tls != null) {
            tls.close();
        }
    }
}
