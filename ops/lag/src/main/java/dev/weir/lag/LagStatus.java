package dev.weir.lag;

import java.util.Locale;

/** How a group is doing, from best to worst. */
public enum LagStatus {
    OK,
    NO_COMMIT,
    CATCHING_UP,
    FALLING_BEHIND,
    STALLED,
    PAST_END,
    LOSING_DATA;

    private final String field = name().toLowerCase(Locale.ROOT);

    /** As JSON and metric labels spell it. */
    public String field() {
        return field;
    }
}
