package dev.weir.embedded;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.Broker;
import dev.weir.broker.BrokerConfig;
import dev.weir.broker.StartupException;
import dev.weir.broker.produce.RegisteredIds;
import dev.weir.cluster.ClusterNode;
import dev.weir.nodesettings.ClusterSettings;
import dev.weir.nodesettings.Endpoint;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.nodesettings.PortExposure;
import dev.weir.pipeline.api.Internal;
import dev.weir.settings.LiveSettings;
import dev.weir.settings.SettingAssignment;
import dev.weir.settings.SettingSource;
import dev.weir.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running node. Several may run in one JVM.
 *
 * <pre>{@code
 * try (var weir = Weir.start()) {
 *     properties.put("bootstrap.servers", weir.bootstrapServers());
 * }
 * }</pre>
 */
public final class Weir implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Weir.class);

    private final Broker broker;
    private final NodeDirectory directory;
    private final @Nullable PipelineDirectory pipelines;
    private final @Nullable NodeHttp http;
    private final NodeRegistry registry;
    private final @Nullable RegistryPort registryPort;
    private boolean closed;

    private Weir(
            Broker broker,
            NodeDirectory directory,
            @Nullable Path pipelinesDir,
            @Nullable NodeHttp http,
            NodeRegistry registry,
            @Nullable RegistryPort registryPort,
            NodeTier tier,
            Settings settings) {
        this.http = http;
        this.registry = registry;
        this.registryPort = registryPort;
        this.broker = broker;
        this.directory = directory;
        announce(settings);

        pipelines =
                pipelinesDir == null ? null : new PipelineDirectory(pipelinesDir, bootstrapServers(), ownRegistry());
        var unused = broker.ready().thenRun(() -> {
            if (http != null) {
                http.started(broker, tier, pipelines);
            }
            registry.started(broker);
            LOG.info("Ready for Kafka clients at {} (listening on {})", broker.advertised(), broker.listening());
        });
    }

    /** Starts a node on a free loopback port, with no HTTP, and with a temporary directory that {@link #close} removes. */
    public static Weir start() {
        return builder().start();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** The value for a Kafka client's {@code bootstrap.servers}. */
    public String bootstrapServers() {
        return broker.advertised().toString();
    }

    /**
     * Where the console, {@code /metrics} and {@code /api/lag} are served, such as {@code http://127.0.0.1:9644}.
     *
     * @throws IllegalStateException unless {@link Builder#http} was called
     */
    public String httpUrl() {
        if (http == null) {
            throw new IllegalStateException("This node serves no HTTP; start it with Weir.builder().http(address)");
        }
        return http.url();
    }

    private Optional<String> ownRegistry() {
        return registryPort != null
                ? Optional.of(registryPort.url())
                : Optional.ofNullable(http).flatMap(NodeHttp::registryUrl);
    }

    /**
     * Completes with the reason if the node cannot go on in its cluster, as when its peers refuse it or it has been
     * removed. It should then be closed.
     */
    public CompletionStage<String> refusal() {
        return broker.refusal();
    }

    CompletableFuture<?> ready() {
        return broker.ready();
    }

    /** Where the node keeps its data. */
    public Path dataDir() {
        return directory.path();
    }

    /** Drains the pipelines, and returns once the ports and the data directory are free. Closing again does nothing. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            registry.stop();
            try (directory;
                    http;
                    registryPort;
                    broker;
                    pipelines) {
                if (http != null) {
                    http.stopping();
                }
            }
            LOG.info("Stopped");
        }
    }

    private void announce(Settings settings) {
        LOG.info("Data directory: {}", directory.path());
        LOG.info(
                settings.get(ClusterSettings.PEERS).isPresent()
                        ? "Durability: records are acknowledged after fsync on a majority of their replicas"
                        : settings.get(NodeSettings.WRITE_CACHING_DEFAULT)
                                ? "Durability: records are acknowledged before fsync, so a power loss may lose the latest"
                                : "Durability: records are acknowledged after fsync");
        if (http != null) {
            LOG.info("Console, metrics and health checks at {}", http.url());
        }
        if (registryPort != null) {
            LOG.info("Schema registry at {}", registryPort.url());
        }
    }

    /** Whatever is left unset is as for {@link Weir#start()}. */
    public static final class Builder {
        private static final SettingSource SOURCE = new SettingSource("Weir.Builder.set");

        private final List<SettingAssignment> assignments = new ArrayList<>();
        private @Nullable Path dataDir;
        private Endpoint listen = new Endpoint("127.0.0.1", 0);
        private @Nullable Endpoint advertise;
        private @Nullable Endpoint httpAddress;
        private @Nullable Endpoint registryAddress;
        private @Nullable Path pipelinesDir;
        private Consumer<Settings> settingsWatcher = unused -> {};

        private Builder() {}

        /** Keeps the data here, and leaves it on close. The directory is created if it is missing. */
        public Builder dataDir(Path directory) {
            dataDir = requireNonNull(directory);
            return this;
        }

        /** The {@code HOST:PORT} to listen on. Port 0 picks a free one. */
        public Builder listen(String address) {
            listen = Endpoint.parse(address);
            return this;
        }

        /** The {@code HOST:PORT} that clients are told to use, if they cannot use the listening address. */
        public Builder advertise(String address) {
            advertise = Endpoint.parse(address);
            return this;
        }

        /** Serves the console, metrics, lag and health checks over HTTP at this {@code HOST:PORT}. Port 0 picks a free one. */
        public Builder http(String address) {
            httpAddress = Endpoint.parse(address);
            return this;
        }

        /** Serves the schema registry also at the root of this {@code HOST:PORT}. The jar for embedding has no registry. */
        @Internal
        public Builder registry(String address) {
            registryAddress = Endpoint.parse(address);
            return this;
        }

        /**
         * Runs every pipeline config below this directory, and reloads those that change. Kafka components that name
         * no broker use this node.
         */
        public Builder pipelines(Path directory) {
            pipelinesDir = requireNonNull(directory);
            return this;
        }

        /** A node setting, spelled as for {@code weir serve --set}. */
        public Builder set(String name, String value) {
            assignments.add(new SettingAssignment(requireNonNull(name), requireNonNull(value), SOURCE));
            return this;
        }

        /** For the program that owns the log. The watcher hears of the settings at the start and after each change. */
        @Internal
        public Builder watchSettings(Consumer<Settings> watcher) {
            settingsWatcher = requireNonNull(watcher);
            return this;
        }

        /**
         * Returns once the node serves clients. One that has {@code peers} returns at once, since the others may be yet to
         * start, and its clients wait until the cluster has formed. A start that fails leaves nothing open.
         *
         * @throws IllegalArgumentException if a setting is unknown or has a bad value, or if a port beyond loopback has no
         *     authentication and {@code allow_anonymous} is not set
         * @throws WeirStartException if a port or a directory cannot be used
         */
        public Weir start() {
            return start(Builder::launch);
        }

        /** With a way to start the broker, which a test can make fail. */
        Weir start(Function<BrokerConfig, Broker> launcher) {
            Settings settings = NodeSettings.parse(assignments);
            PortExposure.refusal(settings, listen, httpAddress)
                    .or(() -> PortExposure.refusal(settings, listen, registryAddress))
                    .ifPresent(reason -> {
                        throw new IllegalArgumentException(reason);
                    });
            if (pipelinesDir != null) {
                PipelineDirectory.requireReadable(pipelinesDir);
            }
            LiveSettings live = new LiveSettings(settings);
            live.watch(settingsWatcher);
            NodeHttp http = null;
            RegistryPort registryPort = null;
            NodeDirectory directory = null;
            Broker broker = null;
            try {
                String ownHost = requireNonNullElse(advertise, listen).host();
                NodeRegistry registry = new NodeRegistry();
                if (httpAddress != null) {
                    http = new NodeHttp(httpAddress, listen, ownHost, live, registry);
                }
                if (registryAddress != null) {
                    registryPort = RegistryPort.listen(registryAddress, listen, ownHost, settings, registry);
                }
                directory = dataDir == null ? NodeDirectory.temporary() : NodeDirectory.lasting(dataDir);
                NodeTier tier = new NodeTier(live);
                broker = launcher.apply(new BrokerConfig(
                        directory.path(),
                        listen,
                        advertise,
                        live,
                        tier::open,
                        NodeRegistry.isInstalled() ? registry : RegisteredIds.NONE));
                return new Weir(broker, directory, pipelinesDir, http, registry, registryPort, tier, live.current());
            } catch (RuntimeException | Error failure) {
                closeAfter(failure, broker, registryPort, http, directory);
                throw failure;
            }
        }

        private static Broker launch(BrokerConfig config) {
            try {
                return config.settings().get(ClusterSettings.PEERS).isPresent()
                        ? Broker.start(config, parts -> new ClusterNode(parts))
                        : Broker.start(config);
            } catch (StartupException e) {
                throw new WeirStartException(String.valueOf(e.getMessage()), e);
            }
        }

        private static void closeAfter(Throwable failure, @Nullable AutoCloseable... parts) {
            for (AutoCloseable part : parts) {
                try {
                    if (part != null) {
                        part.close();
                    }
                } catch (Exception another) {
                    failure.addSuppressed(another);
                }
            }
        }
    }
}
