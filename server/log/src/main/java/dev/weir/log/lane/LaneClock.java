package dev.weir.log.lane;

import dev.weir.log.journal.JournalIndex;
import dev.weir.log.time.ClockHistory;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the time of a lane that this node leads close to the node's clock, in whichever direction that moves. */
final class LaneClock {
    private static final Logger LOG = LoggerFactory.getLogger(LaneClock.class);
    private static final long TICK_MILLIS = 1000;

    /** It expires nobody, and so only carries the time. */
    private static final LaneCommand HEARTBEAT = new LaneCommand.ExpireProducers(Long.MIN_VALUE);

    private final Lane lane;
    private final LaneState state;
    private JournalIndex foundEmptyAt = JournalIndex.NONE;
    private boolean proposing;

    LaneClock(Lane lane, LaneState state) {
        this.lane = lane;
        this.state = state;
    }

    void start() {
        lane.loop().schedule(TICK_MILLIS, this::tick);
    }

    private void tick() {
        if (!lane.isOnline()) {
            return;
        }
        start();
        if (proposing) {
            return;
        }
        long laneMillis = state.laneMillis();
        long nowMillis = lane.loop().nowMillis();
        if (ClockHistory.isAhead(laneMillis, nowMillis) && lane.peersAreUpgraded()) {
            LOG.warn(
                    "The clock says {}, but {} was last written at {}. What was written later counts as written now",
                    Instant.ofEpochMilli(nowMillis),
                    lane.id(),
                    Instant.ofEpochMilli(laneMillis));
            propose(new LaneCommand.SetTimeBack());
        } else if (nowMillis - laneMillis >= ClockHistory.HEARTBEAT_MILLIS && needsHeartbeat()) {
            propose(HEARTBEAT);
        }
    }

    /** An empty lane is looked through only once. */
    private boolean needsHeartbeat() {
        if (!state.appliedIndex().equals(foundEmptyAt) && state.isEmpty()) {
            foundEmptyAt = state.appliedIndex();
        }
        return !state.appliedIndex().equals(foundEmptyAt);
    }

    private void propose(LaneCommand command) {
        proposing = true;
        lane.propose(command, outcome -> proposing = false);
    }
}
