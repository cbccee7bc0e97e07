package dev.weir.log.time;

/**
 * A leap forward in a lane's time. A lane cannot tell a stop from a clock that was changed.
 *
 * @param slowSinceMillis if it undoes a step back, the time to which that led; otherwise {@link #NOT_SLOW}
 */
record ClockJump(long slowSinceMillis, long fromMillis, long toMillis) {
    static final int BYTES = 3 * Long.BYTES;
    static final long NOT_SLOW = Long.MIN_VALUE;

    boolean endsASlowClock() {
        return slowSinceMillis != NOT_SLOW;
    }

    /** Moves a time from before the jump along with it. */
    long carry(long millis) {
        // Most times within the span of a slow clock's jump are from before it was slow, and are right.
        long lastCarried = endsASlowClock() ? fromMillis + ClockHistory.LONGEST_STEP_MILLIS : toMillis;
        return millis < slowSinceMillis || millis > Math.min(lastCarried, toMillis)
                ? millis
                : Math.min(millis + (toMillis - fromMillis), toMillis);
    }
}
