package dev.weir.cli.lag;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import dev.weir.console.Console;
import dev.weir.console.ConsoleSource;
import dev.weir.console.http.AccessPolicy;
import dev.weir.console.http.ClientCredentials;
import dev.weir.console.source.AccessLevel;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagUnavailableException;
import dev.weir.nodesettings.Endpoint;
import io.prometheus.metrics.model.registry.MultiCollector;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Serves a cluster's lag over HTTP. It outlasts the cluster's outages, and says when one begins and ends. */
final class LagExporter implements ConsoleSource {
    private static final Duration RETRY = Duration.ofSeconds(2);
    private static final String STARTING = "The first collection has not finished";

    private final LagSession session;
    private final Terminal terminal;
    private final boolean partitionSeries;
    private final AccessLevel access;
    private final AtomicReference<@Nullable String> fault = new AtomicReference<>(STARTING);

    LagExporter(LagSession session, Terminal terminal, boolean partitionSeries, AccessLevel access) {
        this.access = access;
        this.session = session;
        this.terminal = terminal;
        this.partitionSeries = partitionSeries;
    }

    void serve(Endpoint address, List<String> allowedHosts) {
        List<String> hosts = new ArrayList<>(allowedHosts);
        hosts.add(address.host());
        try (Console console =
                Console.listen(address.host(), address.port(), this, AccessPolicy.open(hosts, session::covers))) {
            terminal.note("Serving the console, /metrics and /api/lag at http://"
                    + new Endpoint(address.host(), console.port()));
            if (!isLoopback(address)) {
                terminal.note("weir: This port has no authentication: anyone who can reach it can "
                        + switch (access) {
                            case VIEW -> "see the names and figures of topics and groups";
                            case READ -> "read records";
                            case WRITE -> "read, write and delete records";
                        });
            }
            // Readiness must return without a scrape, since a scraper may be waiting for it.
            do {
                if (fault.get() != null) {
                    collectQuietly();
                }
            } while (session.pause(RETRY));
        } catch (IOException e) {
            throw CommandFailure.of("Cannot listen for HTTP on " + address + ": " + e.getMessage());
        }
    }

    static boolean isLoopback(Endpoint address) {
        InetAddress resolved = new InetSocketAddress(address.host(), 0).getAddress();
        return resolved != null && resolved.isLoopbackAddress();
    }

    private void collectQuietly() {
        try {
            lag();
        } catch (LagUnavailableException alreadyNoted) {
            // The next round tries again.
        }
    }

    @Override
    public LagReport lag() {
        try {
            LagReport report = session.report();
            String ended = fault.getAndSet(null);
            if (ended != null && !ended.equals(STARTING)) {
                terminal.note("The cluster answers again");
            }
            return report;
        } catch (LagUnavailableException e) {
            String message = String.valueOf(e.getMessage());
            if (!message.equals(fault.getAndSet(message)) && !session.isStopped()) {
                terminal.note("weir: " + message);
            }
            throw e;
        }
    }

    @Override
    public Optional<String> whyNotReady() {
        return Optional.ofNullable(fault.get());
    }

    @Override
    public List<MultiCollector> collectors() {
        return List.of();
    }

    @Override
    public boolean hasPartitionSeries() {
        return partitionSeries;
    }

    @Override
    public Map<String, Object> clientConfig(Optional<ClientCredentials.Login> login) {
        return session.clientConfig();
    }

    @Override
    public AccessLevel access() {
        return access;
    }

    @Override
    public boolean isNode() {
        return false;
    }
}
