package dev.weir.tier;

import dev.weir.log.LaneId;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The lanes that have found the store not to be theirs. Each reason is logged once for as long as it holds. */
final class ForeignLanes {
    private static final Logger LOG = LoggerFactory.getLogger(ForeignLanes.class);

    /** A lane repeats its reason every few seconds, unless it has left the node or is no longer led here. */
    private static final long VALID_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final String url;
    private final Map<LaneId, Finding> findings = new HashMap<>();

    ForeignLanes(String url) {
        this.url = url;
    }

    synchronized void update(LaneId lane, @Nullable String reason) {
        if (reason == null) {
            if (findings.remove(lane) != null && isEmpty()) {
                LOG.info("The object store is this node's again");
            }
            return;
        }
        if (isEmpty()
                || findings.values().stream().noneMatch(found -> found.reason().equals(reason))) {
            LOG.error(
                    "Nothing is uploaded to {}, deleted from it or evicted from the disk, because {} If this node is to own"
                            + " the store, stop it and any other owner, and run 'weir storage take-over'",
                    url,
                    reason);
        }
        findings.put(lane, new Finding(reason, System.nanoTime()));
    }

    synchronized boolean isEmpty() {
        findings.values().removeIf(found -> System.nanoTime() - found.atNanos() > VALID_NANOS);
        return findings.isEmpty();
    }

    private record Finding(String reason, long atNanos) {}
}
