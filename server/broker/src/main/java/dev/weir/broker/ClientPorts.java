package dev.weir.broker;

import dev.weir.broker.api.HandlerTable;
import dev.weir.broker.api.KafkaListener;
import dev.weir.broker.net.ConnectionContext;
import dev.weir.broker.net.ConnectionRules;
import dev.weir.broker.net.KafkaListeners;
import dev.weir.broker.net.NetworkMemory;
import dev.weir.broker.shard.ShardGroup;
import dev.weir.broker.stats.RequestStats;
import dev.weir.broker.stats.TrafficStats;
import dev.weir.broker.tls.PemContext;
import dev.weir.broker.tls.PemFiles;
import dev.weir.nodesettings.CertificateUsers;
import dev.weir.nodesettings.Endpoint;
import dev.weir.nodesettings.PortExposure;
import dev.weir.nodesettings.SecuritySettings;
import dev.weir.settings.LiveSettings;
import dev.weir.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The node's Kafka listeners as its settings describe them. */
final class ClientPorts implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClientPorts.class);

    private record Bound(Endpoint listening, Endpoint advertised) {}

    private final LiveSettings live;
    private final Settings settings;
    private final NetworkMemory memory;
    private final RequestStats requests;
    private final KafkaListeners listeners;
    private final List<Bound> bound = new ArrayList<>();
    private final Map<String, Endpoint> others = new HashMap<>();
    private @Nullable PemContext tls;

    ClientPorts(LiveSettings live, ShardGroup shards, NetworkMemory memory, RequestStats requests) {
        this.live = live;
        settings = live.initial();
        this.memory = memory;
        this.requests = requests;
        listeners = new KafkaListeners(shards, memory);
    }

    /** Clients wait from now on, until {@link #serve}. */
    void bind(BrokerConfig config) {
        if (settings.get(SecuritySettings.TLS_CERT_FILE).isPresent()) {
            try {
                tls = PemContext.forServer(PemFiles.of(settings), PemFiles.clientAuthOf(settings));
            } catch (IOException failure) {
                throw new StartupException("cannot use TLS: " + failure.getMessage(), failure);
            }
        }
        bind(SecuritySettings.DEFAULT_LISTENER, config.listen(), config.advertise());
        Map<String, Endpoint> advertised = SecuritySettings.addresses(settings, SecuritySettings.ADVERTISED_LISTENERS);
        SecuritySettings.addresses(settings, SecuritySettings.LISTENERS).forEach((name, address) -> {
            Bound more = bind(name, address, advertised.get(name));
            others.put(name, more.advertised());
            LOG.info("Listener '{}' is at {} (listening on {})", name, more.advertised(), more.listening());
        });
    }

    private Bound bind(String name, Endpoint asked, @Nullable Endpoint advertise) {
        InetSocketAddress address;
        KafkaListeners.Socket socket;
        try {
            socket = listeners.bind(new InetSocketAddress(InetAddress.getByName(asked.host()), asked.port()));
            address = socket.address();
        } catch (IOException failure) {
            String reason = failure instanceof UnknownHostException ? "the host is unknown" : failure.getMessage();
            throw new StartupException("cannot listen on " + asked + ": " + reason, failure);
        }
        Bound result =
                new Bound(new Endpoint(asked.host(), address.getPort()), advertisedAddress(asked, advertise, address));
        socket.describe(
                new KafkaListener(name, result.advertised()),
                SecuritySettings.usesTls(settings, name) ? tls : null,
                new CertificateUsers(settings));
        PortExposure.warning(settings, name, address).ifPresent(warning -> LOG.warn("{}", warning));
        bound.add(result);
        return result;
    }

    private static Endpoint advertisedAddress(Endpoint asked, @Nullable Endpoint given, InetSocketAddress bound) {
        if (given != null) {
            return given.port() == 0 ? new Endpoint(given.host(), bound.getPort()) : given;
        }
        if (!bound.getAddress().isAnyLocalAddress()) {
            return new Endpoint(asked.host(), bound.getPort());
        }
        try {
            return new Endpoint(InetAddress.getLocalHost().getHostName(), bound.getPort());
        } catch (UnknownHostException failure) {
            throw new StartupException(
                    "this machine's name does not resolve, so say with --advertise how clients reach it", failure);
        }
    }

    /** Of the default listener. */
    Endpoint listening() {
        return bound.get(0).listening();
    }

    /** Of the default listener. */
    Endpoint advertised() {
        return bound.get(0).advertised();
    }

    /** What the listeners beside the default one advertise, by name. */
    Map<String, Endpoint> otherListeners() {
        return Map.copyOf(others);
    }

    int connectionCount() {
        return listeners.connectionCount();
    }

    void rejectConnections() {
        listeners.rejectConnections();
    }

    void serve(HandlerTable handlers, TrafficStats traffic) {
        ResourceSizing sizing = ResourceSizing.of(settings);
        int maxConnections = sizing.maxConnections();
        Supplier<ConnectionRules> rules =
                live.derive(now -> ConnectionRules.of(now, maxConnections, sizing.maxRequestBytes(now)));
        live.watch(unused -> listeners.rulesChanged());
        listeners.serve(new ConnectionContext(handlers, rules, memory, requests, traffic));
    }

    @Override
    public void close() {
        listeners.close();
        if (tls != null) {
            tls.close();
        }
    }
}
