package dev.weir.connectors.query;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code parse_log} processor: the two formats of syslog. */
final class SyslogParser {
    private static final Field<String> FORMAT =
            Field.required("format", Type.choice("syslog_rfc5424", "syslog_rfc3164"), "The form of a line.");
    private static final Field<Boolean> ALLOW_RFC3339 =
            Field.withDefault("allow_rfc3339", Type.bool(), "true", "In RFC 3164, also take a timestamp in RFC 3339.");
    private static final Field<String> DEFAULT_YEAR = Field.withDefault(
            "default_year",
            Type.string()
                    .convert(year -> require(year, year.matches("current|\\d{0,4}"), "expected a year, or current")),
            "current",
            "The year of a timestamp in RFC 3164, which has none. `current` gives last year to a December that is read in January.");
    private static final Field<ZoneId> DEFAULT_TIMEZONE =
            Field.withDefault("default_timezone", Type.string().convert(SyslogParser::zone), "UTC", "Its time zone.");
    private static final Field<Boolean> BEST_EFFORT = Field.withDefault(
            "best_effort",
            Type.bool(),
            "true",
            "It has no effect: as in Benthos, a line that parses only in part is flagged.");

    static final Component COMPONENT = Component.processor(
            "parse_log",
            "Replaces a line of syslog with an object. It has those of these fields that the line gives: `message`, `timestamp`, `facility`, `severity`, `priority`, `version`, `hostname`, `procid`, `appname`, `msgid` and `structureddata`.",
            Type.block(FORMAT, BEST_EFFORT, ALLOW_RFC3339, DEFAULT_YEAR, DEFAULT_TIMEZONE, Field.tuning("codec")),
            (config, context) -> Processor.forEach(message -> message.withStructured(
                    config.get(FORMAT).equals("syslog_rfc5424")
                            ? rfc5424(message.text())
                            : rfc3164(message.text(), config))));

    private static final Pattern HEADER_5424 = Pattern.compile(
            "<(\\d{1,3})>([1-9]\\d{0,2}) (\\S++) (\\S{1,255}+) (\\S{1,48}+) (\\S{1,128}+) (\\S{1,32}+) ");
    private static final Pattern ELEMENT = Pattern.compile("\\[([^= \\]\"]{1,32}+)");
    private static final Pattern PARAMETER = Pattern.compile(" ([^= \\]\"]{1,32}+)=\"");
    private static final Pattern LINE_3164 = Pattern.compile(
            "(?s)<(\\d{1,3})>(?:([A-Z][a-z]{2}) ([ \\d]\\d) (\\d\\d:\\d\\d:\\d\\d)|(\\d{4}-\\S++)) (\\S{1,255}+) (?:([^ :\\[]{1,48}+)(?:\\[([^\\]]{0,128}+)])?: )?(.+)");
    private static final List<String> MONTHS =
            List.of("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec");
    private static final int HIGHEST_PRIORITY = 191;

    private SyslogParser() {}

    private static Map<String, Object> rfc5424(String line) {
        Matcher header = HEADER_5424.matcher(line);
        require(line, header.lookingAt(), "the line does not begin with the header of RFC 5424");
        Map<String, Object> fields = priority(header.group(1));
        fields.put("version", Long.valueOf(header.group(2)));
        List<String> names = List.of("timestamp", "hostname", "appname", "procid", "msgid");
        for (int i = 0; i < names.size(); i++) {
            String value = header.group(3 + i);
            if (!value.equals("-")) {
                fields.put(names.get(i), i == 0 ? textOf(OffsetDateTime.parse(value)) : value);
            }
        }
        int end = line.startsWith("-", header.end()) ? header.end() + 1 : structuredData(line, header.end(), fields);
        require(line, end == line.length() || line.charAt(end) == ' ', "a space must follow the structured data");
        if (end + 1 < line.length()) {
            fields.put("message", line.substring(end + 1));
        }
        return fields;
    }

    /** Returns where it ends. */
    private static int structuredData(String line, int start, Map<String, Object> fields) {
        Map<String, Object> elements = new HashMap<>();
        Matcher element = ELEMENT.matcher(line);
        Matcher parameter = PARAMETER.matcher(line);
        int at = start;
        while (element.region(at, line.length()).lookingAt()) {
            Map<String, Object> parameters = new HashMap<>();
            require(
                    line,
                    elements.put(element.group(1), parameters) == null,
                    "an element of the structured data comes twice");
            for (at = element.end();
                    at < line.length() && parameter.region(at, line.length()).lookingAt();
                    at++) {
                StringBuilder value = new StringBuilder();
                for (at = parameter.end(); at < line.length() && line.charAt(at) != '"'; at++) {
                    boolean escapes = line.charAt(at) == '\\'
                            && at + 1 < line.length()
                            && "\"\\]".indexOf(line.charAt(at + 1)) >= 0;
                    at += escapes ? 1 : 0;
                    value.append(line.charAt(at));
                }
                parameters.put(parameter.group(1), value.toString());
            }
            require(line, line.startsWith("]", at), "an element of the structured data is not closed");
            at++;
        }
        fields.put(
                "structureddata",
                require(elements, !elements.isEmpty(), "structured data, or a dash, must follow the header"));
        return at;
    }

    private static Map<String, Object> rfc3164(String line, Config config) {
        Matcher parts = LINE_3164.matcher(line);
        require(
                line,
                parts.matches() && (parts.group(5) == null || config.get(ALLOW_RFC3339)),
                "the line is not in the form of RFC 3164");
        Map<String, Object> fields = priority(parts.group(1));
        fields.put(
                "timestamp",
                textOf(parts.group(5) != null ? OffsetDateTime.parse(parts.group(5)) : dated(parts, config)));
        List<String> names = List.of("hostname", "appname", "procid", "message");
        for (int i = 0; i < names.size(); i++) {
            String value = parts.group(6 + i);
            if (value != null && !value.isEmpty()) {
                fields.put(names.get(i), value);
            }
        }
        return fields;
    }

    private static OffsetDateTime dated(Matcher parts, Config config) {
        ZoneId zone = config.get(DEFAULT_TIMEZONE);
        int month = MONTHS.indexOf(parts.group(2)) + 1;
        LocalDate today = LocalDate.now(zone);
        int year = switch (config.get(DEFAULT_YEAR)) {
            case "current" -> today.getYear() - (month == 12 && today.getMonthValue() == 1 ? 1 : 0);
            case "" -> 0;
            default -> Integer.parseInt(config.get(DEFAULT_YEAR));
        };
        return LocalDate.of(year, month, Integer.parseInt(parts.group(3).strip()))
                .atTime(LocalTime.parse(parts.group(4)))
                .atZone(zone)
                .toOffsetDateTime();
    }

    private static Map<String, Object> priority(String digits) {
        long priority = Long.parseLong(digits);
        require(digits, priority <= HIGHEST_PRIORITY, "the priority is above " + HIGHEST_PRIORITY);
        return new HashMap<>(Map.of("priority", priority, "facility", priority / 8, "severity", priority % 8));
    }

    private static String textOf(OffsetDateTime time) {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name.isEmpty() ? "UTC" : name);
        } catch (DateTimeException unknown) {
            throw new IllegalArgumentException("expected a time zone, such as Europe/Paris", unknown);
        }
    }

    private static <T> T require(T value, boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
        return value;
    }
}
