package dev.weir.embedded;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.Broker;
import dev.weir.console.Console;
import dev.weir.console.ConsoleSource;
import dev.weir.console.http.ClientCredentials;
import dev.weir.console.http.ConsoleUser;
import dev.weir.console.http.MountedApi;
import dev.weir.console.metrics.JvmFigures;
import dev.weir.console.metrics.MetricFamilies;
import dev.weir.console.source.AccessLevel;
import dev.weir.console.source.NodeView;
import dev.weir.console.source.PipelineState;
import dev.weir.console.source.RecordSchemas;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagUnavailableException;
import dev.weir.log.memory.StateKind;
import dev.weir.nodesettings.Endpoint;
import dev.weir.nodesettings.LimitSettings;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.nodesettings.PortExposure;
import dev.weir.nodesettings.SecuritySettings;
import dev.weir.settings.LiveSettings;
import dev.weir.settings.Settings;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's console, and what it sees. It listens before the broker starts, so that health checks are answered during recovery. */
final class NodeHttp implements ConsoleSource, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NodeHttp.class);
    private static final String STARTING = "The node is starting";

    private final LiveSettings live;
    private final Console console;
    private final Settings settings;
    private final AccessLevel access;
    private final String host;

    private final HttpAccess guards;
    private final NodeRegistry registry;
    private final String registryUrl;
    private volatile @Nullable Broker broker;
    private volatile @Nullable PipelineDirectory pipelines;
    private volatile @Nullable NodeTier tier;
    private volatile boolean stopping;

    NodeHttp(Endpoint address, Endpoint kafka, String ownHost, LiveSettings live, NodeRegistry registry) {
        this.live = live;
        this.registry = registry;
        settings = live.initial();
        access = ConsoleAccess.of(settings, address, kafka);
        host = address.host();
        guards = HttpAccess.of(settings, List.of(ownHost, host), () -> broker);
        try {
            console = Console.listen(host, address.port(), this, guards.policy());
        } catch (IOException e) {
            guards.close();
            throw new WeirStartException("cannot listen for HTTP on " + address + ": " + e.getMessage(), e);
        }
        var bound = new InetSocketAddress(host, console.port());
        PortExposure.warning(settings, SecuritySettings.HTTP_LISTENER, bound)
                .ifPresent(warning -> LOG.warn("{}", warning));
        registryUrl = guards.urlOf(bound.getAddress().isAnyLocalAddress() ? ownHost : host, console.port())
                + NodeRegistry.PATH;
    }

    String url() {
        return guards.urlOf(host, console.port());
    }

    Optional<String> registryUrl() {
        return Optional.of(registryUrl).filter(unused -> NodeRegistry.isInstalled());
    }

    @Override
    public Map<String, MountedApi> mountedApis() {
        return NodeRegistry.isInstalled()
                ? Map.of(NodeRegistry.PATH, registry.onPort(access == AccessLevel.WRITE))
                : Map.of();
    }

    @Override
    public boolean hasRegistry() {
        return NodeRegistry.isInstalled();
    }

    @Override
    public RecordSchemas schemasFor(ConsoleUser caller, Consumer<String> problems) {
        return hasRegistry() ? registry.schemasFor(running(), caller, problems) : RecordSchemas.NONE;
    }

    @Override
    public void close() {
        console.close();
        guards.close();
    }

    void started(Broker running, NodeTier itsTier, @Nullable PipelineDirectory itsPipelines) {
        tier = itsTier;
        pipelines = itsPipelines;
        broker = running;
    }

    void stopping() {
        stopping = true;
    }

    @Override
    public Optional<String> whyNotReady() {
        return Optional.ofNullable(stopping ? "The node is stopping" : broker == null ? STARTING : null);
    }

    @Override
    public Optional<String> whyNotCaughtUp() {
        return Optional.ofNullable(broker).flatMap(Broker::whyNotCaughtUp);
    }

    @Override
    public LagReport lag() {
        return running().lag().report();
    }

    @Override
    public OptionalLong lagMark() {
        return running()
                .lag()
                .mark()
                .get()
                .thenApply(OptionalLong::of)
                .exceptionally(unanswered -> OptionalLong.empty())
                .join();
    }

    private Broker running() {
        Broker running = broker;
        if (running == null) {
            throw new LagUnavailableException(STARTING);
        }
        return running;
    }

    @Override
    public Map<String, Object> clientConfig(Optional<ClientCredentials.Login> login) {
        return new ConsoleClients(settings, running()).configFor(login);
    }

    @Override
    public AccessLevel access() {
        return access;
    }

    @Override
    public long historyBytes() {
        return StateKind.PLOTS.shareOf(LimitSettings.clientStateBytes(live.current()));
    }

    @Override
    public boolean isNode() {
        return true;
    }

    @Override
    public List<PipelineState> pipelines() {
        PipelineDirectory directory = pipelines;
        return directory == null ? List.of() : ConsolePipelines.of(directory);
    }

    @Override
    public boolean setPaused(String pipeline, boolean paused) {
        PipelineDirectory directory = pipelines;
        return directory != null && directory.setPaused(pipeline, paused);
    }

    @Override
    public Optional<NodeView> nodeView() {
        return Optional.ofNullable(broker).map(ConsoleCluster::of);
    }

    @Override
    public LagReport shareOf(LagReport whole) {
        return requireNonNull(broker).lag().ownShare().apply(whole);
    }

    @Override
    public List<MultiCollector> collectors() {
        Broker running = broker;
        PipelineDirectory directory = pipelines;
        List<MultiCollector> collectors = new ArrayList<>(List.of(this::readiness, JvmFigures::collect));
        if (running != null) {
            collectors.addAll(new BrokerMetrics(running.stats(), running.budget()).collectors());
            collectors.add(new ClusterMetrics(running));
            collectors.add(new ApiMetrics(running.traffic()));
            requireNonNull(tier).collectorOf(running).ifPresent(collectors::add);
        }
        if (directory != null) {
            collectors.add(new PipelineMetrics(directory.names(), directory.pipelines(), hasPartitionSeries()));
        }
        return collectors;
    }

    @Override
    public List<MultiCollector> slices() {
        Broker running = broker;
        return running == null
                ? List.of()
                : new TopicMetrics(running.figures(), running.traffic()).slicesOf(running.catalog());
    }

    private MetricSnapshots readiness() {
        MetricFamilies families = new MetricFamilies();
        families.gauge(
                "weir_node_ready",
                "1 while /ready answers 200.",
                Labels.EMPTY,
                whyNotReady().or(this::whyNotCaughtUp).isEmpty() ? 1 : 0);
        return families.snapshots();
    }

    @Override
    public boolean hasPartitionSeries() {
        return live.get(NodeSettings.METRICS_PER_PARTITION);
    }
}
