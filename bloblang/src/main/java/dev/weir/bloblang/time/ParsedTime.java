package dev.weir.bloblang.time;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;

/** Makes a time of whichever fields a layout had. */
record ParsedTime(TemporalAccessor fields) {
    /** Throws {@link DateTimeException} if there is no such time. */
    static ZonedDateTime of(TemporalAccessor fields) {
        ParsedTime parsed = new ParsedTime(fields);
        ZoneId zone = fields.isSupported(ChronoField.OFFSET_SECONDS)
                ? ZoneOffset.ofTotalSeconds(parsed.get(ChronoField.OFFSET_SECONDS, 0))
                : requireNonNullElse(fields.query(TemporalQueries.zoneId()), ZoneOffset.UTC);
        return fields.isSupported(ChronoField.INSTANT_SECONDS)
                ? Instant.ofEpochSecond(
                                fields.getLong(ChronoField.INSTANT_SECONDS), parsed.get(ChronoField.NANO_OF_SECOND, 0))
                        .atZone(zone)
                : ZonedDateTime.of(parsed.date(), parsed.time(), zone);
    }

    private LocalDate date() {
        int year = get(ChronoField.YEAR, 0);
        if (fields.isSupported(IsoFields.WEEK_OF_WEEK_BASED_YEAR)) {
            throw new DateTimeException("a week can be written but not read");
        }
        return fields.isSupported(ChronoField.DAY_OF_YEAR)
                ? LocalDate.ofYearDay(year, get(ChronoField.DAY_OF_YEAR, 1))
                : LocalDate.of(year, get(ChronoField.MONTH_OF_YEAR, 1), get(ChronoField.DAY_OF_MONTH, 1));
    }

    private LocalTime time() {
        int onClock = get(ChronoField.CLOCK_HOUR_OF_AMPM, 0);
        int hour = fields.isSupported(ChronoField.AMPM_OF_DAY)
                ? onClock % 12 + 12 * get(ChronoField.AMPM_OF_DAY, 0)
                : onClock;
        return LocalTime.of(
                get(ChronoField.HOUR_OF_DAY, hour),
                get(ChronoField.MINUTE_OF_HOUR, 0),
                get(ChronoField.SECOND_OF_MINUTE, 0),
                get(ChronoField.NANO_OF_SECOND, 0));
    }

    private int get(ChronoField field, int otherwise) {
        return fields.isSupported(field) ? field.checkValidIntValue(fields.getLong(field)) : otherwise;
    }
}
