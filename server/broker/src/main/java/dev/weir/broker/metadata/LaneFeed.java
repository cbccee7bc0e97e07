package dev.weir.broker.metadata;

import dev.weir.log.LaneId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.lane.TopicHost;
import dev.weir.log.lane.TopicUpdate;
import dev.weir.log.loop.Loop;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The topic updates that one data lane has yet to confirm. A lane ignores versions below its own, so these are always
 * sent all together: none can be overtaken by a later one.
 */
final class LaneFeed {
    private static final Logger LOG = LoggerFactory.getLogger(LaneFeed.class);
    private static final long RETRY_MILLIS = 500;

    private final LaneId lane;
    private final TopicHost host;
    private final Loop controllerLoop;
    private final List<TopicUpdate> unconfirmed = new ArrayList<>();
    private boolean refusing;

    LaneFeed(LaneId lane, TopicHost host, Loop controllerLoop) {
        this.lane = lane;
        this.host = host;
        this.controllerLoop = controllerLoop;
    }

    LaneId lane() {
        return lane;
    }

    int replicationFactor() {
        return host.replicationFactor();
    }

    boolean isOnline() {
        return host.isOnline();
    }

    void clear() {
        unconfirmed.clear();
    }

    void add(TopicUpdate update) {
        unconfirmed.add(update);
    }

    /** For the version of an update that was added. */
    boolean hasConfirmed(long version) {
        return unconfirmed.isEmpty() || version < unconfirmed.get(0).version();
    }

    /** Calls back once the lane has confirmed everything, or is offline. Add nothing until then. */
    void flush(Runnable done) {
        if (unconfirmed.isEmpty() || !host.isOnline()) {
            done.run();
            return;
        }
        List<TopicUpdate> updates = List.copyOf(unconfirmed);
        host.loop()
                .execute(() -> send(updates, outcome -> controllerLoop.execute(() -> onSendComplete(outcome, done))));
    }

    /** Runs on the data lane's loop. */
    private void send(List<TopicUpdate> updates, Consumer<ProposalOutcome> done) {
        long laneVersion = host.topicsVersion();
        List<TopicUpdate> missing = updates.stream()
                .filter(update -> update.version() > laneVersion)
                .toList();
        if (missing.isEmpty()) {
            done.accept(ProposalOutcome.APPLIED);
        } else {
            host.updateTopics(missing, done);
        }
    }

    private void onSendComplete(ProposalOutcome outcome, Runnable done) {
        if (outcome == ProposalOutcome.APPLIED) {
            unconfirmed.clear();
            refusing = false;
            done.run();
            return;
        }
        if (!refusing) {
            LOG.warn("Changes to topics wait for {}, which answered {}", lane, outcome);
        }
        refusing = true;
        controllerLoop.schedule(host.isOnline() ? RETRY_MILLIS : 0, () -> flush(done));
    }
}
