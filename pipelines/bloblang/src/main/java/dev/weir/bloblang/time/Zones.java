package dev.weir.bloblang.time;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.Quoting;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Time zones by name, and their abbreviations. */
public final class Zones {
    /** The abbreviations that mean one offset wherever they are read, with its minutes: those of RFC 822. */
    private static final Map<String, Integer> FIXED = Map.ofEntries(
            Map.entry("UTC", 0),
            Map.entry("UT", 0),
            Map.entry("GMT", 0),
            Map.entry("Z", 0),
            Map.entry("EST", -300),
            Map.entry("EDT", -240),
            Map.entry("CST", -360),
            Map.entry("CDT", -300),
            Map.entry("MST", -420),
            Map.entry("MDT", -360),
            Map.entry("PST", -480),
            Map.entry("PDT", -420));

    /** The JDK makes up abbreviations. These are the ones in the time zone database, each with its offset. */
    private static final Set<String> IN_DATABASE = Set.of("""
            UTC+00 GMT+00 BST+01 IST+01 WET+00 WEST+01 CET+01 CEST+02 MET+01 MEST+02 EET+02 EEST+03 MSK+03 MSD+04 WAT+01 CAT+02 EAT+03
            SAST+02 IST+02 IDT+03 PKT+05 IST+0530 WIB+07 WITA+08 WIT+09 CST+08 HKT+08 PST+08 JST+09 KST+09 AWST+08
            ACST+0930 ACDT+1030 AEST+10 AEDT+11 ChST+10 NZST+12 NZDT+13 SST-11 HST-10 HDT-09 AKST-09 AKDT-08 PST-08
            PDT-07 MST-07 MDT-06 CST-06 CDT-05 CST-05 CDT-04 EST-05 EDT-04 AST-04 ADT-03 NST-0330 NDT-0230""".split("\\s+", -1));

    /** Zones of the database that the JDK knows under other names. */
    private static final Map<String, String> ALIASES = Map.of(
            "", "UTC", "EST", "SystemV/EST5", "MST", "SystemV/MST7", "HST", "SystemV/HST10", "ROC", "Asia/Taipei");

    private static final DateTimeFormatter SHORT_NAME = DateTimeFormatter.ofPattern("z", Locale.US);

    private Zones() {}

    public static ZoneId named(String name) {
        try {
            return name.equals("Local") ? ZoneId.systemDefault() : ZoneId.of(name, ALIASES);
        } catch (DateTimeException e) {
            throw new EvaluationFailure("unknown time zone " + Quoting.excerpt(name));
        }
    }

    /** As Go gives it: letters where the database has some, and otherwise the offset. */
    static String abbreviation(ZonedDateTime time) {
        int seconds = time.getOffset().getTotalSeconds();
        if (time.getZone() instanceof ZoneOffset) {
            return seconds == 0 ? "UTC" : offset(seconds, "", 2);
        }
        String offset = offset(seconds, "", seconds % 3600 == 0 ? 1 : 2);
        String name = SHORT_NAME.format(time);
        return IN_DATABASE.contains(name + offset) ? name : offset;
    }

    /** A sign, and then this many of the hours, minutes and seconds. */
    static String offset(int seconds, String separator, int parts) {
        int size = Math.abs(seconds);
        return IntStream.of(size / 3600, size / 60 % 60, size % 60)
                .limit(parts)
                .mapToObj(part -> (part < 10 ? "0" : "") + part)
                .collect(Collectors.joining(separator, seconds < 0 ? "-" : "+", ""));
    }

    /** The offset that an abbreviation stands for, whatever the season. Those of the zone, if one is given, come first. */
    static ZoneOffset offsetOf(String abbreviation, LocalDateTime when, @Nullable ZoneId zone) {
        for (int months = 0; zone != null && months <= 12; months += 3) {
            for (ZonedDateTime near : List.of(
                    when.minusMonths(months).atZone(zone),
                    when.plusMonths(months).atZone(zone))) {
                if (abbreviation(near).equals(abbreviation)) {
                    return near.getOffset();
                }
            }
        }
        Integer minutes = FIXED.get(abbreviation);
        if (minutes != null) {
            return ZoneOffset.ofTotalSeconds(60 * minutes);
        } else if (abbreviation.matches("(GMT|UTC)?[-+]\\d+")) {
            return ZoneOffset.of(abbreviation.replaceFirst("^[A-Z]+", ""));
        }
        throw new DateTimeException(
                zone == null
                        ? "'" + abbreviation
                                + "' may stand for several zones; name the one that is meant with the argument tz"
                        : "'" + abbreviation + "' is not an abbreviation of " + zone);
    }
}
