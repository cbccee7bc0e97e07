package dev.weir.lag;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** The numbers of a row. Their names in lower case are JSON fields and parts of metric names, and never change. */
public enum LagFigure {
    OFFSET_LAG(true, "End offset minus committed offset."),
    LAG(true, "Records that a read_committed reader can get now."),
    TIME_LAG_SECONDS(false, "Timestamp of the newest record minus that of the first unread one."),
    WAIT_SECONDS(false, "How long the first unread record has been in the log."),
    MESSAGE_GAP_SECONDS(false, "Now minus the timestamp of the last record read."),
    PRODUCTION_RATE(false, "Records written a second."),
    CONSUMPTION_RATE(false, "Records committed a second."),
    CATCH_UP_SECONDS(false, "Time until lag reaches 0 at the present rates; absent if it never does."),
    RETENTION_HEADROOM_SECONDS(false, "Time until retention takes the first unread record."),
    DELETED_UNREAD(true, "Records that were deleted before the group had read them."),
    WAITING(true, "Records of a share group's lag that no member holds."),
    IN_FLIGHT(true, "Records that the members of a share group hold, and have not acknowledged."),
    REDELIVERIES(true, "How often a share group's records have been released or timed out, to be delivered again."),
    GIVEN_UP(true, "Records that a share group has rejected, or delivered as often as it may."),
    MAX_OFFSET_LAG(true, "The largest offset lag of any one partition."),
    MAX_LAG(true, "The largest lag of any one partition.");

    /** All but the maxima, which only a {@link LagTotal} has. */
    public static final Set<LagFigure> OF_A_PARTITION =
            Collections.unmodifiableSet(EnumSet.range(OFFSET_LAG, GIVEN_UP));

    public static final Set<LagFigure> OF_A_TOTAL = Collections.unmodifiableSet(EnumSet.allOf(LagFigure.class));

    /** Other groups' rows have no such fields. */
    public static final Set<LagFigure> OF_A_SHARE_GROUP = Collections.unmodifiableSet(EnumSet.range(WAITING, GIVEN_UP));

    private final String field = name().toLowerCase(Locale.ROOT);
    private final boolean whole;
    private final String meaning;

    LagFigure(boolean whole, String meaning) {
        this.whole = whole;
        this.meaning = meaning;
    }

    public String field() {
        return field;
    }

    /** Whether it counts records or offsets. */
    public boolean isWhole() {
        return whole;
    }

    public String meaning() {
        return meaning;
    }
}
