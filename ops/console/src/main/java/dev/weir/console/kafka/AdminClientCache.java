package dev.weir.console.kafka;

import dev.weir.http.HttpRefusal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;

/** Keeps an admin client for each login that was lately used. Safe to use from any thread. */
public final class AdminClientCache implements AutoCloseable {
    private static final int MAX_CLIENTS = 16;
    private static final long IDLE_NANOS = TimeUnit.MINUTES.toNanos(2);

    private record Kept(Admin admin, long usedAtNanos) {}

    /** The one that was used longest ago is first. */
    private final Map<Map<String, Object>, Kept> kept = new LinkedHashMap<>();

    private boolean closed;

    public synchronized ClusterSession to(Map<String, Object> config) {
        if (closed) {
            throw new HttpRefusal(503, "The console is stopping");
        }
        Kept earlier = kept.remove(config);
        Admin admin = earlier == null ? Admin.create(config) : earlier.admin();
        kept.put(config, new Kept(admin, System.nanoTime()));
        if (kept.size() > MAX_CLIENTS) {
            drop(kept.keySet().iterator().next());
        }
        return new ClusterSession(admin, config);
    }

    public synchronized void drop(Map<String, Object> config) {
        Kept dropped = kept.remove(config);
        if (dropped != null) {
            dropped.admin().close(Duration.ZERO);
        }
    }

    public synchronized void dropIdle() {
        long nowNanos = System.nanoTime();
        Map.copyOf(kept).forEach((config, client) -> {
            if (nowNanos - client.usedAtNanos() > IDLE_NANOS) {
                drop(config);
            }
        });
    }

    @Override
    public synchronized void close() {
        closed = true;
        List.copyOf(kept.keySet()).forEach(this::drop);
    }
}
