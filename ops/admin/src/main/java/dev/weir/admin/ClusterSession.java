package dev.weir.admin;

import dev.weir.channel.ChannelClient;
import dev.weir.channel.NodeConnections;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** A cluster, as one login reaches it. It opens each client when that is first needed. Safe to use from any thread. */
public final class ClusterSession implements AutoCloseable {
    /** For what a page can do without. */
    static final int BRIEF_MILLIS = 3000;

    private final Map<String, Object> config;
    private final CallerRights rights;
    private final OpenClients clients;

    /** Takes the settings that every Kafka client needs. */
    public ClusterSession(Map<String, Object> config) {
        this(Map.copyOf(config), CallerRights.UNLIMITED, new OpenClients());
    }

    private ClusterSession(Map<String, Object> config, CallerRights rights, OpenClients clients) {
        this.config = config;
        this.rights = rights;
        this.clients = clients;
    }

    /**
     * The same settings, without those of the brokers to contact first that hang. Kafka's clients pick one at random, and
     * may spend all their time on it. A program that runs for long needs the whole list.
     */
    public static Map<String, Object> withoutHungBrokers(Map<String, Object> config) {
        Map<String, Object> narrowed = new HashMap<>(config);
        if (String.valueOf(config.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG))
                .contains(",")) {
            try (var connections = new NodeConnections(config)) {
                narrowed.put(
                        CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG,
                        String.join(",", connections.addressesThatDoNotHang()));
            }
        }
        return narrowed;
    }

    /** It shares this session's connections. */
    public ClusterSession limitedTo(CallerRights narrower) {
        return new ClusterSession(config, narrower, clients);
    }

    public Map<String, Object> config() {
        return config;
    }

    public CallerRights rights() {
        return rights;
    }

    /** The longest wait for an answer. */
    public Duration timeout() {
        return Duration.ofMillis((int) config.getOrDefault(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, 10_000));
    }

    /** For this module alone. */
    public Admin admin() {
        return clients.admin(config);
    }

    /** For this module alone. */
    public ChannelClient channel() {
        return clients.channel(config);
    }

    /** Waits for a call that its client bounds in time, and throws its real failure. */
    public static <T> T await(Future<T> call) {
        try {
            return call.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException failure ? failure : new KafkaException(e.getCause());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** Whether the call has succeeded or failed by then. */
    public static boolean endsWithin(Future<?> call, long millis) {
        try {
            call.get(millis, TimeUnit.MILLISECONDS);
            return true;
        } catch (ExecutionException | TimeoutException e) {
            return call.isDone();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** For calls that succeed or fail one by one. Returns the failures. */
    public static <K, V> Map<K, KafkaException> awaitEach(
            Map<K, ? extends Future<V>> calls, BiConsumer<K, V> succeeded) {
        Map<K, KafkaException> failures = new HashMap<>();
        calls.forEach((key, call) -> {
            try {
                succeeded.accept(key, await(call));
            } catch (KafkaException e) {
                failures.put(key, e);
            }
        });
        return failures;
    }

    public static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** Not the config, which may hold a password. */
    @Override
    public String toString() {
        return String.valueOf(config.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG));
    }

    @Override
    public void close() {
        clients.close();
    }

    private static final class OpenClients {
        private @Nullable Admin admin;
        private @Nullable ChannelClient channel;
        private boolean closed;

        synchronized Admin admin(Map<String, Object> config) {
            requireOpen();
            admin = admin == null ? Admin.create(config) : admin;
            return admin;
        }

        synchronized ChannelClient channel(Map<String, Object> config) {
            requireOpen();
            channel = channel == null ? new ChannelClient(config) : channel;
            return channel;
        }

        private void requireOpen() {
            if (closed) {
                throw AdminRefusal.Kind.UNAVAILABLE.because(
                        "The connection to the cluster has just been closed. Try again");
            }
        }

        synchronized void close() {
            closed = true;
            if (admin != null) {
                admin.close(Duration.ZERO);
            }
            if (channel != null) {
                channel.close();
            }
        }
    }
}
