package dev.weir.bloblang.time;

import dev.weir.bloblang.time.TimeLayout.Element;
import java.time.DateTimeException;
import java.time.ZonedDateTime;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One directive of a strftime layout, such as {@code %-d} or {@code %^10B}.
 *
 * @param width zero if none is given
 */
record Strftime(String flags, int width, int colons, char letter) {
    private static final Pattern DIRECTIVE = Pattern.compile("(?s)%([-_^#0]*+)(\\d{0,3})(?:(:{1,3})(?=z))?(.)");
    private static final Map<Character, String> SHORTHANDS = Map.of(
            'c',
            "%a %b %e %H:%M:%S %Y",
            '+',
            "%a %b %e %H:%M:%S %Z %Y",
            'v',
            "%e-%b-%Y",
            'r',
            "%I:%M:%S %p",
            'F',
            "%Y-%m-%d",
            'D',
            "%m/%d/%y",
            'x',
            "%m/%d/%y",
            'T',
            "%H:%M:%S",
            'X',
            "%H:%M:%S",
            'R',
            "%H:%M");
    private static final int WHOLE = Integer.MAX_VALUE;

    static List<Element> elements(String layout) {
        List<Element> elements = new ArrayList<>();
        Matcher found = DIRECTIVE.matcher(layout);
        int from = 0;
        for (; found.find(); from = found.end()) {
            elements.add(literal(layout.substring(from, found.start())));
            char letter = found.group(4).charAt(0);
            String shorthand = SHORTHANDS.get(letter);
            if (shorthand != null) {
                elements.addAll(elements(found.group(1).contains("^") ? shorthand.replace("%", "%^") : shorthand));
            } else {
                int colons = Objects.toString(found.group(3), "").length();
                elements.add(new Strftime(found.group(1), Integer.parseInt("0" + found.group(2)), colons, letter)
                        .element(found.group()));
            }
        }
        elements.add(literal(layout.substring(from)));
        return elements;
    }

    private static Element literal(String text) {
        return new Element(time -> text, in -> text.chars().forEach(next -> in.expect((char) next)));
    }

    /** When reading, a number may have fewer digits than it is written with. */
    private Element element(String source) {
        return switch (letter) {
            case 'Y' -> number(4, ZonedDateTime::getYear, Strftime::readYear);
            case 'G' -> number(4, time -> time.get(IsoFields.WEEK_BASED_YEAR), Strftime::readYear);
            case 'y' -> number(2, time -> Math.abs(time.getYear() % 100), in -> in.twoDigitYear(1));
            case 'g' ->
                number(2, time -> Math.abs(time.get(IsoFields.WEEK_BASED_YEAR) % 100), in -> in.twoDigitYear(1));
            case 'C' -> number(2, time -> time.getYear() / 100, in -> in.century = in.number(1, 2, 0, 99));
            case 'm' -> number(2, ZonedDateTime::getMonthValue, in -> in.month = in.number(1, 2, 1, 12));
            case 'B' -> text(TimeLayout::monthName, in -> in.month = 1 + in.name(TimeReader.MONTHS, WHOLE));
            case 'b', 'h' ->
                text(
                        time -> TimeLayout.monthName(time).substring(0, 3),
                        in -> in.month = 1 + in.name(TimeReader.MONTHS, 3));
            case 'A' -> text(TimeLayout::weekdayName, in -> in.weekday = in.name(TimeReader.WEEKDAYS, WHOLE));
            case 'a' ->
                text(
                        time -> TimeLayout.weekdayName(time).substring(0, 3),
                        in -> in.weekday = in.name(TimeReader.WEEKDAYS, 3));
            case 'w' -> number(1, TimeLayout::weekday, in -> in.weekday = in.number(1, 1, 0, 6));
            case 'u' -> number(1, time -> time.getDayOfWeek().getValue(), in -> in.weekday = in.number(1, 1, 1, 7) % 7);
            case 'V' -> week(time -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
            case 'U' -> week(time -> (time.getDayOfYear() + 6 - TimeLayout.weekday(time)) / 7);
            case 'W' ->
                week(time -> (time.getDayOfYear() + 7 - time.getDayOfWeek().getValue()) / 7);
            case 'd', 'e' -> number(2, ZonedDateTime::getDayOfMonth, in -> in.day = in.number(1, 2, 1, 31));
            case 'j' -> number(3, ZonedDateTime::getDayOfYear, in -> in.dayOfYear = in.number(1, 3, 1, 366));
            case 'H', 'k' -> number(2, ZonedDateTime::getHour, in -> in.hour = in.number(1, 2, 0, 23));
            case 'I', 'l' -> number(2, TimeLayout::clockHour, in -> in.hour = in.number(1, 2, 1, 12) % 12);
            case 'p' -> text(time -> time.getHour() < 12 ? "AM" : "PM", TimeReader::halfOfDay);
            case 'P' -> text(time -> time.getHour() < 12 ? "am" : "pm", TimeReader::halfOfDay);
            case 'M' -> number(2, ZonedDateTime::getMinute, in -> in.minute = in.number(1, 2, 0, 59));
            case 'S' -> number(2, ZonedDateTime::getSecond, in -> in.second = in.number(1, 2, 0, 60));
            case 's' ->
                number(
                        1,
                        ZonedDateTime::toEpochSecond,
                        in -> in.epochSecond = (in.take('-') ? -1 : 1) * Long.parseLong(in.digits(1, 16)));
            case 'f' -> number(width == 0 ? 6 : 1, time -> time.getNano() / 1000, in -> in.fraction(1, 6));
            case 'Z' -> text(Zones::abbreviation, TimeReader::zoneAbbreviation);
            case 'z' -> new Element(this::offset, in -> in.offset(colons > 1 ? 3 : 2));
            case 'n', 't' -> text(time -> letter == 'n' ? "\n" : "\t", in -> in.skipRunOf(" \t\n\013\f\r"));
            case '%' -> literal("%");
            default ->
                new Element(time -> source, in -> {
                    throw new DateTimeException("there is no directive " + source);
                });
        };
    }

    private static void readYear(TimeReader in) {
        in.year = (in.take('-') ? -1 : 1) * in.number(1, 4, 0, 9999);
    }

    private Element week(ToLongFunction<ZonedDateTime> value) {
        return number(2, value, in -> {
            in.week = in.number(1, 2, letter == 'V' ? 1 : 0, 53);
            in.weekKind = letter;
        });
    }

    private Element number(int digits, ToLongFunction<ZonedDateTime> value, Consumer<TimeReader> reader) {
        boolean spaced = has('_') || (!has('0') && (has('-') || "ekls".indexOf(letter) >= 0));
        int size = has('-') && width == 0 ? 0 : Math.max(width, digits);
        return new Element(time -> TimeLayout.padded(value.applyAsLong(time), size, spaced ? ' ' : '0'), in -> {
            for (int i = 1; spaced && i < size; i++) {
                in.take(' ');
            }
            reader.accept(in);
        });
    }

    private Element text(Function<ZonedDateTime, String> value, Consumer<TimeReader> reader) {
        return new Element(
                time -> {
                    String text = value.apply(time);
                    String upper = text.toUpperCase(Locale.ROOT);
                    String cased = has('#') && text.equals(upper)
                            ? text.toLowerCase(Locale.ROOT)
                            : has('#') || has('^') ? upper : text;
                    return (has('0') ? "0" : " ").repeat(Math.max(0, width - text.length())) + cased;
                },
                reader);
    }

    private String offset(ZonedDateTime time) {
        int seconds = time.getOffset().getTotalSeconds();
        int needed = seconds % 3600 == 0 ? 1 : seconds % 60 == 0 ? 2 : 3;
        return Zones.offset(seconds, colons == 0 ? "" : ":", colons == 3 ? needed : colons == 2 ? 3 : 2);
    }

    private boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }
}
