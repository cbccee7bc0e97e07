package dev.weir.broker.config;

import dev.weir.settings.Settings;
import java.net.InetSocketAddress;
import java.util.Optional;

/** What an operator must be told about a listener that other machines can reach. */
public final class Exposure {
    private Exposure() {}

    public static Optional<String> warning(Settings settings, String listener, InetSocketAddress bound) {
        if (bound.getAddress().isLoopbackAddress()) {
            return Optional.empty();
        }
        boolean isHttp = listener.equals(SecuritySettings.HTTP_LISTENER);
        String subject = "The " + (isHttp ? "HTTP" : "Kafka") + " listener on "
                + (bound.getAddress().isAnyLocalAddress() ? "every address" : bound.getHostString()) + ", port "
                + bound.getPort() + ",";
        if (!SecuritySettings.authenticates(settings, listener)) {
            String harm = isHttp
                    ? "see topics and groups, and do whatever console_access allows"
                    : "read, write and delete data";
            return Optional.of(subject + " has no authentication: anyone who can reach it can " + harm
                    + ". Set enable_sasl; see docs/security.md");
        }
        return SecuritySettings.usesTls(settings, listener)
                ? Optional.empty()
                : Optional.of(
                        subject
                                + " has no TLS: data and passwords can be read on the network. Set tls_cert_file; see docs/security.md");
    }
}
