package dev.weir.cluster;

import dev.weir.broker.tls.PemFiles;
import dev.weir.cluster.peer.NettyTransport;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.cluster.peer.PeerTls;
import dev.weir.nodesettings.ClusterSettings;
import dev.weir.nodesettings.Endpoint;
import dev.weir.nodesettings.SecuritySettings;
import dev.weir.settings.Setting;
import dev.weir.settings.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens the port for peers. Whoever reaches it can read and write every lane, so it is not left open by accident. */
final class PeerPort {
    private static final Logger LOG = LoggerFactory.getLogger(PeerPort.class);

    private PeerPort() {}

    static @Nullable PeerTls tlsOf(Settings settings) throws IOException {
        if (settings.get(ClusterSettings.PEER_TLS_CERT_FILE).isEmpty()) {
            return null;
        }
        Function<Setting<Optional<String>>, Path> file =
                setting -> Path.of(settings.get(setting).orElseThrow());
        try {
            return PeerTls.load(new PemFiles(
                    file.apply(ClusterSettings.PEER_TLS_CERT_FILE),
                    file.apply(ClusterSettings.PEER_TLS_KEY_FILE),
                    file.apply(ClusterSettings.PEER_TLS_CA_FILE)));
        } catch (IOException failure) {
            throw new IOException("cannot use TLS between peers: " + failure.getMessage(), failure);
        }
    }

    static void open(NettyTransport transport, PeerNetwork network, Endpoint amongPeers, Settings settings)
            throws IOException {
        Endpoint endpoint =
                settings.get(ClusterSettings.PEER_LISTEN).map(Endpoint::parse).orElse(amongPeers);
        var address = new InetSocketAddress(endpoint.host(), endpoint.port());
        if (address.isUnresolved()) {
            throw cannotListen(endpoint, "the host is unknown");
        }
        if (!address.getAddress().isLoopbackAddress()
                && settings.get(ClusterSettings.PEER_TLS_CERT_FILE).isEmpty()) {
            String danger = "port for peers on " + endpoint
                    + " has no authentication: anyone who can reach it can read, write and delete data."
                    + " Set peer_tls_cert_file, peer_tls_key_file and peer_tls_ca_file; see docs/operating/security.md";
            // The start has checked this already, but a name may resolve only now.
            if (settings.get(SecuritySettings.ENABLE_SASL) || !settings.get(SecuritySettings.ALLOW_ANONYMOUS)) {
                throw new IOException("the " + danger);
            }
            LOG.warn("The {}", danger);
        }
        try {
            transport.listen(address, network::accept);
        } catch (IOException failure) {
            throw cannotListen(endpoint, String.valueOf(failure.getMessage()));
        }
        LOG.info("Node {} is listening for peers on {}", network.self(), endpoint);
    }

    private static IOException cannotListen(Endpoint endpoint, String reason) {
        return new IOException(
                "cannot listen for peers on %s: %s. If that is not an address of this machine, give one with --peer-listen"
                        .formatted(endpoint, reason));
    }
}
