package dev.weir.bloblang.time;

import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.YEAR;

import dev.weir.bloblang.value.Failure;
import dev.weir.bloblang.value.Quoting;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A Go layout, in which the parts of {@code Mon Jan 2 15:04:05 MST 2006} stand for fields. */
public final class TimeLayout {
    private static final Pattern ELEMENT =
            Pattern.compile("January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|2006|002|0[1-6]|15|__2|_2(?!006)"
                    + "|[1-5]|PM|pm|[-Z]07(?::00:00|0000|:00|00)?|[.,](?:0{1,9}|9{1,9})(?!\\d)");

    private static final Pattern DIRECTIVE = Pattern.compile("%(?::z|-?.)?");
    /** The directives of strftime that Go's elements can spell. */
    private static final Map<String, String> DIRECTIVES = Stream.of(
                    ("a=Mon;A=Monday;b=Jan;h=Jan;B=January;c=Mon Jan _2 15:04:05 2006;d=02;-d=2;"
                                    + "D=01/02/06;x=01/02/06;e=_2;F=2006-01-02;H=15;I=03;-I=3;j=002;m=01;-m=1;M=04;-M=4;p=PM;P=pm;r=03:04:05 PM;R=15:04;S=05;"
                                    + "-S=5;T=15:04:05;X=15:04:05;y=06;Y=2006;z=-0700;:z=-07:00;Z=MST;n=\n;t=\t;%=%")
                            .split(";"))
            .collect(Collectors.toMap(entry -> "%" + entry.split("=", 2)[0], entry -> entry.split("=", 2)[1]));

    private final String source;
    private final DateTimeFormatter formatter;
    private final DateTimeFormatter parser;

    private TimeLayout(String source, Function<Boolean, DateTimeFormatterBuilder> builderForParsing) {
        this.source = source;
        this.formatter = builderForParsing.apply(false).toFormatter(Locale.US);
        this.parser = builderForParsing.apply(true).toFormatter(Locale.US);
    }

    public static TimeLayout go(String layout) {
        return new TimeLayout(
                layout, parsing -> appendGo(new DateTimeFormatterBuilder().parseCaseInsensitive(), layout, parsing));
    }

    public static TimeLayout strftime(String layout) {
        return new TimeLayout(layout, parsing -> {
            DateTimeFormatterBuilder out = new DateTimeFormatterBuilder().parseCaseInsensitive();
            Matcher directive = DIRECTIVE.matcher(layout);
            int from = 0;
            for (; directive.find(); from = directive.end()) {
                out = appendDirective(
                        out.appendLiteral(layout.substring(from, directive.start())), directive.group(), parsing);
            }
            return out.appendLiteral(layout.substring(from));
        });
    }

    /** What the layout leaves out is the first of its kind, in UTC. A weekday is read and ignored. */
    public ZonedDateTime parse(String text) {
        ParsePosition position = new ParsePosition(0);
        try {
            TemporalAccessor fields = parser.parseUnresolved(text, position);
            if (fields == null || position.getIndex() < text.length()) {
                throw new DateTimeException(
                        "they differ at character " + (1 + Math.max(position.getErrorIndex(), position.getIndex())));
            }
            return ParsedTime.of(fields);
        } catch (DateTimeException e) {
            throw new Failure(
                    "cannot parse " + Quoting.quote(text) + " as " + Quoting.quote(source) + ": " + e.getMessage());
        }
    }

    private static DateTimeFormatterBuilder appendGo(DateTimeFormatterBuilder builder, String layout, boolean parsing) {
        DateTimeFormatterBuilder out = builder;
        Matcher element = ELEMENT.matcher(layout);
        int from = 0;
        while (element.find()) {
            out = out.appendLiteral(layout.substring(from, element.start()));
            out = parsing && element.group().equals("_2")
                    ? out.optionalStart().appendLiteral(' ').optionalEnd().appendPattern("d")
                    : append(out, element.group());
            from = element.end();
            // Go reads a fraction after the seconds even if the layout has none.
            if (parsing
                    && element.group().equals("05")
                    && !layout.startsWith(".", from)
                    && !layout.startsWith(",", from)) {
                out = out.optionalStart()
                        .appendFraction(NANO_OF_SECOND, 1, 9, true)
                        .optionalEnd();
            }
        }
        return out.appendLiteral(layout.substring(from));
    }

    private static DateTimeFormatterBuilder appendDirective(
            DateTimeFormatterBuilder out, String directive, boolean parsing) {
        String layout = DIRECTIVES.get(directive);
        if (parsing && directive.equals("%z")) {
            return out.appendPattern("[XXX][XX]");
        } else if (layout != null) {
            return appendGo(out, layout, false);
        }
        return switch (directive) {
            case "%f" -> out.appendFraction(NANO_OF_SECOND, parsing ? 1 : 6, 6, false);
            case "%s" -> out.appendValue(ChronoField.INSTANT_SECONDS);
            case "%-H" -> out.appendPattern("H");
            case "%k" -> out.appendPattern("ppH");
            case "%l" -> out.appendPattern("pph");
            case "%u" -> out.appendValue(ChronoField.DAY_OF_WEEK);
            case "%V" -> out.appendValue(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2);
            case "%G" -> out.appendValue(IsoFields.WEEK_BASED_YEAR);
            default -> throw new Failure("the directive '" + directive + "' is unsupported");
        };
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
