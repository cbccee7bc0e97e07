package dev.weir.bloblang.time;

import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.YEAR;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Go layout, in which the parts of {@code Mon Jan 2 15:04:05 MST 2006} stand for fields. */
public final class TimeLayout {
    private static final Pattern ELEMENT =
            Pattern.compile("January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|2006|002|0[1-6]|15|__2|_2(?!006)"
                    + "|[1-5]|PM|pm|[-Z]07(?::00:00|0000|:00|00)?|[.,](?:0{1,9}|9{1,9})(?!\\d)");

    private final DateTimeFormatter formatter;

    private TimeLayout(DateTimeFormatterBuilder builder) {
        this.formatter = builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
    }

    public static TimeLayout go(String layout) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        Matcher element = ELEMENT.matcher(layout);
        int from = 0;
        while (element.find()) {
            builder = append(builder.appendLiteral(layout.substring(from, element.start())), element.group());
            from = element.end();
        }
        return new TimeLayout(builder.appendLiteral(layout.substring(from)));
    }

    public String format(ZonedDateTime time) {
        // A zero offset is called UTC in Go and Z in Java.
        return formatter.format(
                time.getZone().equals(ZoneOffset.UTC) ? time.withZoneSameInstant(ZoneId.of("UTC")) : time);
    }

    private static DateTimeFormatterBuilder append(DateTimeFormatterBuilder out, String element) {
        return switch (element) {
            case "2006" -> out.appendValue(YEAR, 4, 10, SignStyle.NORMAL);
            case "06" -> out.appendValueReduced(YEAR, 2, 2, 1969);
            case "January" -> out.appendPattern("MMMM");
            case "Jan" -> out.appendPattern("MMM");
            case "01" -> out.appendPattern("MM");
            case "1" -> out.appendPattern("M");
            case "Monday" -> out.appendPattern("EEEE");
            case "Mon" -> out.appendPattern("EEE");
            case "02" -> out.appendPattern("dd");
            case "_2" -> out.appendPattern("ppd");
            case "2" -> out.appendPattern("d");
            case "002" -> out.appendPattern("DDD");
            case "__2" -> out.appendPattern("pppD");
            case "15" -> out.appendPattern("HH");
            case "03" -> out.appendPattern("hh");
            case "3" -> out.appendPattern("h");
            case "04" -> out.appendPattern("mm");
            case "4" -> out.appendPattern("m");
            case "05" -> out.appendPattern("ss");
            case "5" -> out.appendPattern("s");
            case "PM" -> out.appendText(AMPM_OF_DAY, Map.of(0L, "AM", 1L, "PM"));
            case "pm" -> out.appendText(AMPM_OF_DAY, Map.of(0L, "am", 1L, "pm"));
            case "MST" -> out.appendPattern("z");
            default -> element.contains("07") ? offset(out, element) : fraction(out, element);
        };
    }

    private static DateTimeFormatterBuilder offset(DateTimeFormatterBuilder out, String element) {
        String pattern = "+HH" + element.substring(3).replaceFirst("00", "MM").replace("00", "SS");
        return out.appendOffset(pattern, element.startsWith("Z") ? "Z" : pattern.replaceAll("[HMS]", "0"));
    }

    private static DateTimeFormatterBuilder fraction(DateTimeFormatterBuilder out, String element) {
        int digits = element.length() - 1;
        return element.endsWith("9")
                ? out.appendFraction(NANO_OF_SECOND, 0, digits, true)
                : out.appendLiteral(element.charAt(0)).appendFraction(NANO_OF_SECOND, digits, digits, false);
    }
}
