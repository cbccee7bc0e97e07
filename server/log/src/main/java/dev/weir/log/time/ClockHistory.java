package dev.weir.log.time;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * The latest jumps and steps back of a lane's time. The stored times themselves are never rewritten, since the clock that
 * looks right now may turn out to be the wrong one.
 */
public final class ClockHistory {
    public static final ClockHistory STEADY = new ClockHistory(List.of(), 0, 0, 0);

    /** A leader writes at least this often, so that a longer silence means something. */
    public static final long HEARTBEAT_MILLIS = TimeUnit.MINUTES.toMillis(10);

    /** A step forward of more than this is a jump. The smallest wrong time zone is one. */
    static final long LONGEST_STEP_MILLIS = 2 * HEARTBEAT_MILLIS;

    /** The clocks of a cluster differ a little, and the lane's time then simply waits for the slower one. */
    private static final long LONGEST_WAIT_MILLIS = TimeUnit.SECONDS.toMillis(5);

    private static final int MOST_JUMPS = 64;

    private final List<ClockJump> jumps;

    /** The highest time that was stepped back from, until the lane's time reaches it again; otherwise 0. */
    private final long highMillis;

    /** Where that step led. After a second one it is {@link ClockJump#NOT_SLOW}, since no jump can undo both. */
    private final long lowMillis;

    private final long lastSetBackMillis;

    private ClockHistory(List<ClockJump> jumps, long highMillis, long lowMillis, long lastSetBackMillis) {
        this.jumps = List.copyOf(jumps.subList(Math.max(0, jumps.size() - MOST_JUMPS), jumps.size()));
        this.highMillis = highMillis;
        this.lowMillis = lowMillis;
        this.lastSetBackMillis = lastSetBackMillis;
    }

    /** Whether the lane's time is so far ahead of the clock that it must be set back. */
    public static boolean isAhead(long laneMillis, long nowMillis) {
        return laneMillis - nowMillis > LONGEST_WAIT_MILLIS;
    }

    /** The same object, unless there is something to remember. A lane's time is 0 before its first command. */
    public ClockHistory advanced(long fromMillis, long toMillis) {
        if (fromMillis == 0 || toMillis - fromMillis <= LONGEST_STEP_MILLIS) {
            return highMillis == 0 ? this : ranOn(fromMillis, toMillis);
        }
        List<ClockJump> more = new ArrayList<>(jumps);
        boolean isReturn = highMillis != 0 && toMillis >= highMillis - LONGEST_STEP_MILLIS;
        ClockJump jump = new ClockJump(isReturn ? lowMillis : ClockJump.NOT_SLOW, fromMillis, toMillis);
        more.add(jump);
        if (jump.endsASlowClock() && toMillis - highMillis > LONGEST_STEP_MILLIS) {
            more.add(new ClockJump(ClockJump.NOT_SLOW, highMillis, toMillis));
        }
        return new ClockHistory(more, toMillis < highMillis ? highMillis : 0, lowMillis, lastSetBackMillis);
    }

    /** A jump that was undone is over for good once the time gets to its end without one. */
    private ClockHistory ranOn(long fromMillis, long toMillis) {
        Predicate<ClockJump> isOver = jump -> jump.toMillis() > fromMillis && jump.toMillis() <= toMillis;
        if (toMillis < highMillis && jumps.stream().noneMatch(isOver)) {
            return this;
        }
        List<ClockJump> left = jumps.stream().filter(isOver.negate()).toList();
        return new ClockHistory(left, toMillis < highMillis ? highMillis : 0, lowMillis, lastSetBackMillis);
    }

    /** A jump that is undone stays, since the clock may return to where it led. So does any part that is not undone. */
    public ClockHistory setBack(long fromMillis, long toMillis) {
        List<ClockJump> more = new ArrayList<>();
        for (ClockJump jump : jumps) {
            more.add(jump);
            boolean isCut = jump.toMillis() > toMillis && jump.toMillis() <= fromMillis;
            if (isCut && toMillis - jump.fromMillis() > LONGEST_STEP_MILLIS) {
                more.add(new ClockJump(jump.slowSinceMillis(), jump.fromMillis(), toMillis));
            }
        }
        long low = highMillis == 0 ? toMillis : ClockJump.NOT_SLOW;
        return new ClockHistory(more, Math.max(highMillis, fromMillis), low, toMillis);
    }

    List<ClockJump> jumps() {
        return jumps;
    }

    /** 0 if it never was. */
    long lastSetBackMillis() {
        return lastSetBackMillis;
    }

    /** A steady clock takes no bytes. */
    public int encodedBytes() {
        return jumps.isEmpty() && lastSetBackMillis == 0
                ? 0
                : 3 * Long.BYTES + Integer.BYTES + jumps.size() * ClockJump.BYTES;
    }

    public void writeTo(ByteBuffer out) {
        if (encodedBytes() > 0) {
            out.putLong(highMillis)
                    .putLong(lowMillis)
                    .putLong(lastSetBackMillis)
                    .putInt(jumps.size());
            jumps.forEach(jump -> out.putLong(jump.slowSinceMillis())
                    .putLong(jump.fromMillis())
                    .putLong(jump.toMillis()));
        }
    }

    public static ClockHistory readFrom(ByteBuffer in) {
        if (!in.hasRemaining()) {
            return STEADY;
        }
        long highMillis = in.getLong();
        long lowMillis = in.getLong();
        long lastSetBackMillis = in.getLong();
        List<ClockJump> jumps = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            jumps.add(new ClockJump(in.getLong(), in.getLong(), in.getLong()));
        }
        return new ClockHistory(jumps, highMillis, lowMillis, lastSetBackMillis);
    }
}
