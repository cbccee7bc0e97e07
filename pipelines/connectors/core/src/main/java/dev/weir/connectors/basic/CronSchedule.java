package dev.weir.connectors.basic;

import static java.util.Objects.requireNonNullElse;

import com.cronutils.model.definition.CronDefinition;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A cron expression as Benthos reads it: five fields, or six with the seconds first, in UTC unless it begins with {@code TZ=}. */
record CronSchedule(ExecutionTime times, ZoneId zone) {
    private static final Pattern ZONED = Pattern.compile("(?:(?:CRON_)?TZ=(\\S+)\\s+)?(.*)", Pattern.DOTALL);
    private static final Map<String, String> NAMED = Map.of(
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *",
            "@monthly", "0 0 1 * *",
            "@weekly", "0 0 * * 0",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@hourly", "0 * * * *");

    /** Throws {@link IllegalArgumentException}. */
    static CronSchedule parse(String text) {
        Matcher parts = ZONED.matcher(text.strip());
        parts.matches();
        String fields = NAMED.getOrDefault(parts.group(2), parts.group(2)).replace('?', '*');
        // The library reads this name as 7, with which no range can begin.
        fields = fields.replaceAll("(?i)(?<!-)SUN(?=[-/])", "0");
        CronDefinition definition = CronDefinitionBuilder.defineCron()
                .withSeconds()
                .withStrictRange()
                .and()
                .withMinutes()
                .withStrictRange()
                .and()
                .withHours()
                .withStrictRange()
                .and()
                .withDayOfMonth()
                .withStrictRange()
                .and()
                .withMonth()
                .withStrictRange()
                .and()
                .withDayOfWeek()
                .withValidRange(0, 7)
                .withMondayDoWValue(1)
                .withIntMapping(7, 0)
                .withStrictRange()
                .and()
                .instance();
        try {
            var schedule = new CronSchedule(
                    ExecutionTime.forCron(new CronParser(definition)
                            .parse(fields.split("\\s+", -1).length == 5 ? "0 " + fields : fields)
                            .validate()),
                    ZoneId.of(requireNonNullElse(parts.group(1), "UTC")));
            Instant unused = schedule.after(Instant.now());
            return schedule;
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException("it is neither a duration nor a cron expression: " + e.getMessage(), e);
        }
    }

    Instant after(Instant time) {
        return times.nextExecution(time.truncatedTo(ChronoUnit.SECONDS).atZone(zone))
                .orElseThrow(() -> new IllegalArgumentException("that time never comes"))
                .toInstant();
    }
}
