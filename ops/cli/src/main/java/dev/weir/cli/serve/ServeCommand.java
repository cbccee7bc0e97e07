package dev.weir.cli.serve;

import static java.util.Objects.requireNonNullElse;

import dev.weir.cli.logging.NodeLog;
import dev.weir.cli.terminal.AddressOptions;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import dev.weir.embedded.Weir;
import dev.weir.embedded.WeirStartException;
import dev.weir.nodesettings.ClusterSettings;
import dev.weir.nodesettings.Endpoint;
import dev.weir.nodesettings.PortExposure;
import dev.weir.settings.Setting;
import dev.weir.settings.SettingAssignment;
import dev.weir.settings.SettingSource;
import dev.weir.settings.Settings;
import java.net.BindException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = {
            "Run a node until Ctrl-C or SIGTERM.",
            "Settings come from the --config file, then WEIR_* variables, then --set; the later wins, and 'weir cluster config' wins over all. They are listed in docs/reference/settings.md."
        },
        abbreviateSynopsis = true,
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  weir serve",
            "  weir serve --pipelines examples/quickstart",
            "  weir serve --listen 0.0.0.0:9092 --advertise broker.example.com:9092 --set enable_sasl=true",
            "  weir serve --node-id 1 --peers 1@10.0.0.1:9093,2@10.0.0.2:9093,3@10.0.0.3:9093 --listen 10.0.0.1:9092 --config secured.yaml",
            "  weir serve --config weir.yaml --set default_topic_partitions=6"
        })
public final class ServeCommand implements Runnable {
    private static final Set<String> WILDCARD_HOSTS = Set.of("0.0.0.0", "::");
    private static final String DEFAULT_HTTP = "127.0.0.1:9644";
    private static final String NO_HTTP = "off";

    @Option(names = "--data-dir", paramLabel = "DIR", description = "Where the data is kept (default: ./weir-data).")
    Path dataDir = Path.of("weir-data");

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Address for Kafka clients (default: ${DEFAULT-VALUE}).")
    String listen = "127.0.0.1:9092";

    @Option(
            names = "--advertise",
            paramLabel = "HOST:PORT",
            description = "Address that clients are told to use, if it differs.")
    @Nullable
    String advertise;

    @Option(
            names = "--http",
            paramLabel = "HOST:PORT",
            description =
                    "Address for metrics, lag and health checks, or " + NO_HTTP + " (default: " + DEFAULT_HTTP + ").")
    @Nullable
    String http;

    @Option(
            names = "--registry",
            paramLabel = "HOST:PORT",
            description = "A port of its own for the schema registry, which is also at /registry on the HTTP port.")
    @Nullable
    String registry;

    @Option(
            names = "--pipelines",
            paramLabel = "DIR",
            description = "Run every pipeline config in this directory, and reload those that change.")
    @Nullable
    Path pipelinesDir;

    @Option(names = "--node-id", paramLabel = "N", description = "This node's number in its cluster.")
    @Nullable
    String nodeId;

    @Option(
            names = "--peers",
            paramLabel = "ID@HOST:PORT,...",
            description = "The nodes of the cluster, this one included, and where they reach each other.")
    @Nullable
    String peers;

    @Option(
            names = "--peer-listen",
            paramLabel = "HOST:PORT",
            description = "Address to bind for peers, if it differs.")
    @Nullable
    String peerListen;

    @Option(names = "--config", paramLabel = "FILE", description = "A YAML file of settings.")
    @Nullable
    Path configFile;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting; may be repeated.")
    List<String> flags = new ArrayList<>();

    private final Terminal terminal;
    private final NodeLog log = new NodeLog();

    public ServeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        // The JDK would remember a peer's old address for 30 s. It reads this once, at the first look-up of a name.
        System.getProperties().putIfAbsent("sun.net.inetaddr.ttl", "2");
        // And for 10 s that a name was unknown, as a container's is while it restarts.
        Security.setProperty("networkaddress.cache.negative.ttl", "2");
        Settings settings = SettingSources.read(configFile, terminal.environment(), flags, clusterOptions());
        Weir.Builder builder = builder(settings, requireNonNullElse(http, DEFAULT_HTTP));
        log.start(settings);

        var stopped = new CompletableFuture<Optional<String>>();
        terminal.stopRequest().onStop(() -> stopped.complete(Optional.empty()));
        try {
            Weir weir = start(builder, settings);
            try (weir) {
                var unused = weir.refusal().thenAccept(reason -> stopped.complete(Optional.of(reason)));
                Optional<String> refusal = stopped.join();
                if (refusal.isPresent()) {
                    throw CommandFailure.of("This node cannot go on: " + refusal.get());
                }
            }
        } catch (WeirStartException e) {
            throw CommandFailure.of(String.valueOf(e.getMessage()));
        }
    }

    private SettingAssignment[] clusterOptions() {
        return Stream.of(
                        option("--node-id", ClusterSettings.NODE_ID, nodeId),
                        option("--peers", ClusterSettings.PEERS, peers),
                        option("--peer-listen", ClusterSettings.PEER_LISTEN, peerListen))
                .flatMap(Optional::stream)
                .toArray(SettingAssignment[]::new);
    }

    private static Optional<SettingAssignment> option(String name, Setting<?> setting, @Nullable String value) {
        return Optional.ofNullable(value)
                .map(given -> new SettingAssignment(setting.name(), given, new SettingSource(name)));
    }

    /** A second node on one machine should not fail over a port that nobody asked for. */
    private Weir start(Weir.Builder builder, Settings settings) {
        try {
            return builder.start();
        } catch (WeirStartException e) {
            if (http != null || !(e.getCause() instanceof BindException)) {
                throw e;
            }
            Weir weir = builder(settings, NO_HTTP).start();
            LoggerFactory.getLogger(ServeCommand.class)
                    .warn(
                            "This node has no metrics or health checks: {}. Give it an address with --http",
                            e.getMessage());
            return weir;
        }
    }

    private Weir.Builder builder(Settings settings, String httpAddress) {
        // What an unset shell variable leaves; it would mean the current directory.
        if (dataDir.toString().isEmpty()) {
            throw CommandFailure.usage("--data-dir is empty");
        }
        Endpoint kafka = AddressOptions.parse("--listen", listen);
        Endpoint console = httpAddress.equals(NO_HTTP) ? null : AddressOptions.parse("--http", httpAddress);
        Endpoint schemas = registry == null ? null : AddressOptions.parse("--registry", registry);
        PortExposure.refusal(settings, kafka, console)
                .or(() -> PortExposure.refusal(settings, kafka, schemas))
                .ifPresent(reason -> {
                    throw CommandFailure.usage(reason);
                });
        Weir.Builder builder = Weir.builder().dataDir(dataDir).listen(kafka.toString());
        if (advertise != null) {
            Endpoint endpoint = AddressOptions.parse("--advertise", advertise);
            if (endpoint.port() == 0 || WILDCARD_HOSTS.contains(endpoint.host())) {
                throw CommandFailure.usage("--advertise needs an address that clients can dial, not " + endpoint);
            }
            builder.advertise(advertise);
        }
        if (schemas != null) {
            builder.registry(schemas.toString());
        }
        if (console != null) {
            builder.http(console.toString());
        }
        if (pipelinesDir != null) {
            if (pipelinesDir.toString().isEmpty() || !Files.isDirectory(pipelinesDir)) {
                throw CommandFailure.usage("--pipelines needs a directory, and '" + pipelinesDir + "' is none");
            }
            builder.pipelines(pipelinesDir);
        }
        settings.overrides().forEach(builder::set);
        return builder.watchSettings(log::follow);
    }
}
