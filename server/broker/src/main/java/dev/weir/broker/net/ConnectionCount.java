package dev.weir.broker.net;

import dev.weir.nodesettings.LimitSettings;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps connections within their limits. Safe to use from any thread. */
final class ConnectionCount {
    private static final Logger LOG = LoggerFactory.getLogger(ConnectionCount.class);
    private static final long NANOS_BETWEEN_WARNINGS = TimeUnit.SECONDS.toNanos(10);

    private final Map<InetAddress, Integer> byAddress = new HashMap<>();
    private int total;
    private long refused;
    private long warnedAtNanos;

    synchronized boolean admit(InetAddress client, ConnectionRules rules, long nowNanos) {
        boolean isFull = total >= rules.maxConnections();
        if (!isFull && byAddress.getOrDefault(client, 0) < rules.maxPerAddress()) {
            total++;
            byAddress.merge(client, 1, Integer::sum);
            return true;
        }
        if (refused++ == 0 || nowNanos - warnedAtNanos >= NANOS_BETWEEN_WARNINGS) {
            warnedAtNanos = nowNanos;
            LOG.warn(
                    "Refusing a connection from {}: {} ({}) is reached. {} have been refused so far",
                    client.getHostAddress(),
                    isFull ? LimitSettings.KAFKA_CONNECTIONS_MAX : LimitSettings.KAFKA_CONNECTIONS_MAX_PER_IP,
                    isFull ? rules.maxConnections() : rules.maxPerAddress(),
                    refused);
        }
        return false;
    }

    synchronized void onClosed(InetAddress client) {
        total--;
        byAddress.computeIfPresent(client, (unused, count) -> count == 1 ? null : count - 1);
    }
}
