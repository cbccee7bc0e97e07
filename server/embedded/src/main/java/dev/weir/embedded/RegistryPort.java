package dev.weir.embedded;

import dev.weir.console.http.ConsoleServer;
import dev.weir.console.source.AccessLevel;
import dev.weir.http.HttpPort;
import dev.weir.nodesettings.Endpoint;
import dev.weir.nodesettings.PortExposure;
import dev.weir.nodesettings.SecuritySettings;
import dev.weir.settings.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The schema registry at the root of a port of its own, behind the same TLS and logins as the HTTP port. */
record RegistryPort(ConsoleServer server, HttpAccess access, String url) implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RegistryPort.class);

    /** Every producer and consumer may keep one. */
    private static final int MAX_CONNECTIONS = 4096;

    static RegistryPort listen(
            Endpoint address, Endpoint kafka, String ownHost, Settings settings, NodeRegistry registry) {
        if (!NodeRegistry.isInstalled()) {
            throw new IllegalArgumentException("A schema registry needs weir-registry on the class path");
        }
        HttpAccess access = HttpAccess.of(settings, List.of(ownHost, address.host()), registry::broker);
        try {
            ServerSocketChannel socket = HttpPort.bind(address.host(), address.port());
            var bound = (InetSocketAddress) socket.getLocalAddress();
            PortExposure.warning(settings, SecuritySettings.HTTP_LISTENER, bound)
                    .ifPresent(warning -> LOG.warn("{}", warning));
            boolean takesChanges = ConsoleAccess.isAsGuarded(settings, address, kafka)
                    || ConsoleAccess.of(settings, address, kafka) == AccessLevel.WRITE;
            return new RegistryPort(
                    new ConsoleServer(
                            socket,
                            Map.of(),
                            Map.of("", registry.onPort(takesChanges)),
                            access.policy(),
                            MAX_CONNECTIONS),
                    access,
                    access.urlOf(bound.getAddress().isAnyLocalAddress() ? ownHost : address.host(), bound.getPort()));
        } catch (IOException e) {
            access.close();
            // Wrapped, so that the command does not take it for a busy HTTP port, which it would give up.
            throw new WeirStartException(
                    "cannot listen for the schema registry on " + address + ": " + e.getMessage(), new IOException(e));
        }
    }

    @Override
    public void close() {
        server.close();
        access.close();
    }
}
