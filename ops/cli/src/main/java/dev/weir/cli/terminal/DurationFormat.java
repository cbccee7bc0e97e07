package dev.weir.cli.terminal;

import dev.weir.admin.position.TimeText;
import java.time.Duration;

/** Lengths of time as people write and read them. */
public final class DurationFormat {
    private static final long[] UNIT_SECONDS = {86_400, 3600, 60, 1};
    private static final String UNIT_LETTERS = "dhms";
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private DurationFormat() {}

    /** For an option whose value is a duration. */
    public static Duration parse(String option, String text) {
        return TimeText.parseDuration(text)
                .filter(duration -> duration.compareTo(LONGEST) <= 0)
                .orElseThrow(() -> CommandFailure.usage(
                        option + " needs a duration such as 500ms, 30s, 5m, 1h30m or 2d, not '" + text + "'"));
    }

    /** The two largest units, as in {@code 4m 12s}. */
    public static String format(double seconds) {
        long tenths = Math.round(seconds * 10);
        if (tenths < 100 && tenths % 10 != 0) {
            return tenths / 10 + "." + tenths % 10 + "s";
        }
        long whole = Math.round(seconds);
        for (int unit = 0; unit < UNIT_SECONDS.length - 1; unit++) {
            if (whole >= UNIT_SECONDS[unit]) {
                long rest = whole % UNIT_SECONDS[unit] / UNIT_SECONDS[unit + 1];
                String first = whole / UNIT_SECONDS[unit] + "" + UNIT_LETTERS.charAt(unit);
                return rest == 0 ? first : first + " " + rest + UNIT_LETTERS.charAt(unit + 1);
            }
        }
        return whole + "s";
    }

    /** For a forecast, whose seconds mean nothing once it runs to minutes. */
    public static String formatRoughly(double seconds) {
        return format(seconds < 120 ? seconds : Math.rint(seconds / 60) * 60);
    }
}
