package dev.weir.nodesettings;

import dev.weir.settings.Settings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What follows when other machines can reach one of a node's ports: a refusal to start, or a warning. */
public final class PortExposure {
    private static final String PEER_TLS = "peer_tls_cert_file, peer_tls_key_file and peer_tls_ca_file";

    private PortExposure() {}

    /** Why the node must not start: one line with each port that is open to anyone, and both cures. */
    public static Optional<String> refusal(Settings settings, Endpoint kafka, @Nullable Endpoint http) {
        Optional<Endpoint> peerPort = openPeerPort(settings);
        if (peerPort.isPresent() && settings.get(SecuritySettings.ENABLE_SASL)) {
            return Optional.of("enable_sasl is set, but other machines could use the peer port " + peerPort.get()
                    + " with no authentication. Set " + PEER_TLS + "; see docs/operating/security.md");
        }
        if (settings.get(SecuritySettings.ALLOW_ANONYMOUS)) {
            return Optional.empty();
        }
        List<String> ports = openClientPorts(settings, kafka, http);
        List<String> cures = new ArrayList<>();
        if (!ports.isEmpty()) {
            cures.add("enable_sasl=true");
        }
        peerPort.ifPresent(address -> {
            ports.add("the peer port " + address);
            cures.add(PEER_TLS);
        });
        return ports.isEmpty()
                ? Optional.empty()
                : Optional.of("Other machines could use " + String.join(" and ", ports)
                        + " with no authentication. Set " + String.join(", and ", cures)
                        + ", or set allow_anonymous=true to trust whoever connects; see docs/operating/security.md");
    }

    private static List<String> openClientPorts(Settings settings, Endpoint kafka, @Nullable Endpoint http) {
        Map<String, Endpoint> listeners = new LinkedHashMap<>();
        listeners.put(SecuritySettings.DEFAULT_LISTENER, kafka);
        listeners.putAll(SecuritySettings.addresses(settings, SecuritySettings.LISTENERS));
        if (http != null) {
            listeners.put(SecuritySettings.HTTP_LISTENER, http);
        }
        List<String> open = new ArrayList<>();
        listeners.forEach((name, address) -> {
            if (!SecuritySettings.authenticates(settings, name) && isBeyondLoopback(address)) {
                open.add("the " + protocolOf(name) + " port " + address);
            }
        });
        return open;
    }

    private static Optional<Endpoint> openPeerPort(Settings settings) {
        if (settings.get(ClusterSettings.PEER_TLS_CERT_FILE).isPresent()) {
            return Optional.empty();
        }
        Map<Integer, Endpoint> peers = ClusterSettings.peers(settings);
        return settings.get(ClusterSettings.PEER_LISTEN)
                .map(Endpoint::parse)
                .or(() -> settings.get(ClusterSettings.NODE_ID).map(peers::get))
                .filter(PortExposure::isBeyondLoopback);
    }

    /** An unknown host cannot be bound, and is named as such then. */
    private static boolean isBeyondLoopback(Endpoint endpoint) {
        InetAddress address = new InetSocketAddress(endpoint.host(), 0).getAddress();
        return address != null && !address.isLoopbackAddress();
    }

    private static String protocolOf(String listener) {
        return listener.equals(SecuritySettings.HTTP_LISTENER) ? "HTTP" : "Kafka";
    }

    public static Optional<String> warning(Settings settings, String listener, InetSocketAddress bound) {
        if (bound.getAddress().isLoopbackAddress()) {
            return Optional.empty();
        }
        String subject = "The " + protocolOf(listener) + " listener on "
                + (bound.getAddress().isAnyLocalAddress() ? "every address" : bound.getHostString()) + ", port "
                + bound.getPort() + ",";
        if (!SecuritySettings.authenticates(settings, listener)) {
            String harm = listener.equals(SecuritySettings.HTTP_LISTENER)
                    ? "see topics and groups, and do whatever console_access allows"
                    : "read, write and delete data";
            return Optional.of(subject + " has no authentication: anyone who can reach it can " + harm
                    + ". Set enable_sasl; see docs/operating/security.md");
        }
        return SecuritySettings.usesTls(settings, listener)
                ? Optional.empty()
                : Optional.of(
                        subject
                                + " has no TLS: data and passwords can be read on the network. Set tls_cert_file; see docs/operating/security.md");
    }
}
