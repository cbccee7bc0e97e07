package dev.weir.embedded;

import dev.weir.broker.Broker;
import dev.weir.broker.config.Endpoint;
import dev.weir.broker.config.NodeSettings;
import dev.weir.console.Console;
import dev.weir.console.Subject;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagUnavailableException;
import dev.weir.settings.Settings;
import io.prometheus.metrics.model.registry.MultiCollector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A node's console, and what it sees. It listens before the broker starts, so that health checks are answered during recovery. */
final class NodeHttp implements Subject, AutoCloseable {
    private static final String STARTING = "The node is starting";

    private final boolean partitionSeries;
    private final Console console;
    private final String host;
    private volatile @Nullable Broker broker;
    private volatile @Nullable PipelineDirectory pipelines;
    private volatile boolean stopping;

    NodeHttp(Endpoint address, Settings settings) {
        partitionSeries = settings.get(NodeSettings.METRICS_PER_PARTITION);
        host = address.host();
        try {
            console = Console.listen(host, address.port(), this);
        } catch (IOException e) {
            throw new WeirStartException("cannot listen for HTTP on " + address + ": " + e.getMessage(), e);
        }
    }

    String url() {
        return "http://" + new Endpoint(host, console.port());
    }

    @Override
    public void close() {
        console.close();
    }

    void started(Broker running, @Nullable PipelineDirectory itsPipelines) {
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
    public LagReport lag() {
        Broker running = broker;
        if (running == null) {
            throw new LagUnavailableException(STARTING);
        }
        return running.lag().report();
    }

    @Override
    public List<MultiCollector> collectors() {
        Broker running = broker;
        PipelineDirectory directory = pipelines;
        List<MultiCollector> collectors = new ArrayList<>();
        if (running != null) {
            collectors.addAll(new BrokerMetrics(running.stats()).collectors());
        }
        if (directory != null) {
            collectors.add(new PipelineMetrics(directory.names(), directory.pipelines(), partitionSeries));
        }
        return collectors;
    }

    @Override
    public boolean hasPartitionSeries() {
        return partitionSeries;
    }
}
