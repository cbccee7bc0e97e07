package dev.weir.log.time;

import java.util.List;

/** One reading of the clock, and what the times that a lane has stored mean at that moment. */
public final class LaneTime {
    private final ClockHistory history;

    /** No time that the lane stamped on the present clock is later. */
    private final long latestMillis;

    private final long nowMillis;

    /** If the clock has moved since the lane's last command, that counts although no command has recorded it yet. */
    public LaneTime(ClockHistory recorded, long laneMillis, long nowMillis) {
        boolean isAhead = ClockHistory.isAhead(laneMillis, nowMillis);
        history = isAhead ? recorded.setBack(laneMillis, nowMillis) : recorded.advanced(laneMillis, nowMillis);
        latestMillis = isAhead ? nowMillis : Math.max(laneMillis, nowMillis);
        this.nowMillis = nowMillis;
    }

    public long nowMillis() {
        return nowMillis;
    }

    /** When it happened, as well as the present clock can tell. For what is shown, and for work that destroys nothing. */
    public long onPresentClock(long storedMillis) {
        return carried(storedMillis, false);
    }

    /** The time from which to count an age that ends in deletion. It leaves out the time that the lane did not see pass. */
    public long agingSince(long storedMillis) {
        return carried(storedMillis, true);
    }

    private long carried(long storedMillis, boolean overEveryJump) {
        // Of a time that is yet to come, it is only known that it was stamped before the clock was set back.
        boolean isToCome = storedMillis > latestMillis && history.lastSetBackMillis() != 0;
        long stamped = isToCome ? history.lastSetBackMillis() : storedMillis;
        long millis = stamped;
        List<ClockJump> jumps = history.jumps();
        for (int i = 0; i < jumps.size(); i++) {
            ClockJump jump = jumps.get(i);
            if (jump.toMillis() <= latestMillis && (overEveryJump || jump.endsASlowClock())) {
                // An earlier jump may have carried it out of this one's reach, though it was stamped after that jump.
                millis = Math.max(jump.carry(millis), jump.carry(stamped));
            }
        }
        return millis;
    }

    /** A stored time up to which everything is at least this old. */
    public long cutoffFor(long ageMillis) {
        long cutoff = Math.max(-1, nowMillis - ageMillis);
        List<ClockJump> jumps = history.jumps();
        for (int i = jumps.size() - 1; i >= 0; i--) {
            ClockJump jump = jumps.get(i);
            if (jump.toMillis() <= latestMillis && cutoff < jump.toMillis()) {
                cutoff -= jump.toMillis() - jump.fromMillis();
            }
        }
        return cutoff;
    }
}
