package dev.weir.channel;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.DefaultHostResolver;
import org.apache.kafka.clients.ManualMetadataUpdater;
import org.apache.kafka.clients.NetworkClient;
import org.apache.kafka.clients.NetworkClientUtils;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ApiVersionsRequest;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.common.utils.internals.LogContext;

/**
 * Sends requests that Kafka's own clients have no call for, with their TLS and SASL. One thread at a time may use it, and any
 * may {@link #abort} it.
 */
public final class NodeConnections implements AutoCloseable {
    /** After this long without a connection, the next node is tried as well. */
    private static final long STAGGER_MILLIS = 300;

    private static final long POLL_MILLIS = 50;

    /** A node is taken to hang once it has been silent for so long after another has answered. */
    private static final long SILENCE_MILLIS = 500;

    private static final long LONGEST_SURVEY_MILLIS = 3000;

    private final Metrics metrics = new Metrics();
    private final AbstractConfig config;
    private final NetworkClient network;

    /** Takes the settings of an admin client, and connects to nothing yet. */
    public NodeConnections(Map<String, Object> settings) {
        config = new AbstractConfig(AdminClientConfig.configDef(), settings, false);
        network = ClientUtils.createNetworkClient(
                config,
                config.getList(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG),
                config.getString(AdminClientConfig.CLIENT_ID_CONFIG),
                metrics,
                "weir",
                new LogContext(),
                new ApiVersions(),
                Time.SYSTEM,
                1,
                requestMillis(),
                null,
                new ManualMetadataUpdater(),
                new DefaultHostResolver(),
                null,
                null);
    }

    public int requestMillis() {
        return config.getInt(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG);
    }

    /** The addresses to contact first, under ids that no broker has. */
    List<Node> bootstrapNodes() {
        return Cluster.bootstrap(ClientUtils.parseAndValidateAddresses(
                        config.getList(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG),
                        config.getString(AdminClientConfig.CLIENT_DNS_LOOKUP_CONFIG)))
                .nodes();
    }

    /** Of those to contact first. One that refuses connections stays, since it costs no time. All stay if none answers. */
    public List<String> addressesThatDoNotHang() {
        List<String> addresses = config.getList(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG);
        Set<Node> silent = new HashSet<>(bootstrapNodes());
        long endMillis = Time.SYSTEM.hiResClockMs() + Math.min(LONGEST_SURVEY_MILLIS, requestMillis());
        boolean anyAnswered = false;
        while (!silent.isEmpty() && Time.SYSTEM.hiResClockMs() < endMillis) {
            silent.removeIf(network::connectionFailed);
            if (silent.removeIf(node -> network.ready(node, Time.SYSTEM.milliseconds()))) {
                anyAnswered = true;
                endMillis = Time.SYSTEM.hiResClockMs() + SILENCE_MILLIS;
            }
            network.poll(silent.isEmpty() ? 0 : POLL_MILLIS, Time.SYSTEM.milliseconds());
        }
        Set<String> hung =
                silent.stream().map(node -> node.host() + " " + node.port()).collect(Collectors.toSet());
        return anyAnswered
                ? addresses.stream()
                        .filter(address -> !hung.contains(Utils.getHost(address) + " " + Utils.getPort(address)))
                        .toList()
                : addresses;
    }

    /** The first of the nodes that has taken the login and answers a greeting now. Throws {@link TimeoutException} if none has in time. */
    Node firstReady(List<Node> nodes, long timeoutMillis) {
        long beganNanos = System.nanoTime();
        Set<Node> greeted = new HashSet<>();
        for (long waited = 0;
                waited < timeoutMillis && network.active();
                waited = (System.nanoTime() - beganNanos) / 1_000_000) {
            for (Node node : nodes.subList(0, (int) Math.min(nodes.size(), 1 + waited / STAGGER_MILLIS))) {
                // The first poll notices a connection that was closed while it lay idle.
                network.poll(0, Time.SYSTEM.milliseconds());
                NetworkClientUtils.maybeThrowAuthFailure(network, node);
                long nowMillis = Time.SYSTEM.milliseconds();
                if (greeted.add(node) && network.isReady(node, nowMillis)) {
                    // An open connection does not show that its node still runs. It is ready again once this is
                    // answered.
                    network.send(
                            network.newClientRequest(
                                    node.idString(), new ApiVersionsRequest.Builder(), nowMillis, true),
                            nowMillis);
                } else if (network.ready(node, nowMillis)) {
                    return node;
                }
            }
            network.poll(POLL_MILLIS, Time.SYSTEM.milliseconds());
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptException("Interrupted while connecting");
            }
        }
        throw new TimeoutException("No node answers");
    }

    /** Throws {@link IOException} if the node cannot be reached, or does not answer in time. */
    public AbstractResponse send(Node node, AbstractRequest.Builder<?> request, int timeoutMillis) throws IOException {
        if (!network.active() || !NetworkClientUtils.awaitReady(network, node, Time.SYSTEM, timeoutMillis)) {
            throw new IOException("No connection to node " + node.id());
        }
        var call = network.newClientRequest(
                node.idString(), request, Time.SYSTEM.milliseconds(), true, timeoutMillis, null);
        return NetworkClientUtils.sendAndReceive(network, call, Time.SYSTEM).responseBody();
    }

    /** Makes what is under way fail. */
    void abort() {
        network.initiateClose();
    }

    @Override
    public void close() {
        try (metrics) {
            network.close();
        }
    }
}
