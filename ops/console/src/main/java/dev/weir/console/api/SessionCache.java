package dev.weir.console.api;

import dev.weir.admin.ClusterSession;
import dev.weir.http.HttpRefusal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Keeps a session for each login that was lately used. Safe to use from any thread. */
final class SessionCache implements AutoCloseable {
    private static final int MAX_CLIENTS = 16;
    private static final long IDLE_NANOS = TimeUnit.MINUTES.toNanos(2);

    private record Kept(ClusterSession session, long usedAtNanos) {}

    /** The one that was used longest ago is first. */
    private final Map<Map<String, Object>, Kept> kept = new LinkedHashMap<>();

    private boolean closed;

    synchronized ClusterSession to(Map<String, Object> config) {
        if (closed) {
            throw new HttpRefusal(503, "The console is stopping");
        }
        Kept earlier = kept.remove(config);
        ClusterSession session = earlier == null ? new ClusterSession(config) : earlier.session();
        kept.put(config, new Kept(session, System.nanoTime()));
        if (kept.size() > MAX_CLIENTS) {
            drop(kept.keySet().iterator().next());
        }
        return session;
    }

    synchronized void drop(Map<String, Object> config) {
        Kept dropped = kept.remove(config);
        if (dropped != null) {
            dropped.session().close();
        }
    }

    synchronized void dropIdle() {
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
