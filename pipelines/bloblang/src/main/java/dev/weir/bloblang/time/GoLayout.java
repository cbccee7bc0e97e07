package dev.weir.bloblang.time;

import dev.weir.bloblang.time.TimeLayout.Element;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Go's layouts, in which the parts of {@code Mon Jan 2 15:04:05 MST 2006} stand for fields. */
final class GoLayout {
    private static final Pattern FIELD =
            Pattern.compile("January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|2006|002|0[1-6]|15|__2|_2(?!006)"
                    + "|[1-5]|PM|pm|[-Z]07(?::00:00|0000|:00|00)?|[.,](?:0++|9++)(?!\\d)");
    private static final int WHOLE = Integer.MAX_VALUE;

    private GoLayout() {}

    static List<Element> elements(String layout) {
        List<Element> elements = new ArrayList<>();
        Matcher field = FIELD.matcher(layout);
        int from = 0;
        for (; field.find(); from = field.end()) {
            elements.add(literal(layout.substring(from, field.start())));
            elements.add(field(field.group()));
            // Go reads a fraction after the seconds even if the layout has none.
            boolean isSeconds = field.group().equals("05") || field.group().equals("5");
            if (isSeconds && !layout.substring(field.end()).matches("(?s)[.,](0+|9+)(\\D.*)?")) {
                elements.add(new Element(time -> "", TimeReader::optionalFraction));
            }
        }
        elements.add(literal(layout.substring(from)));
        return elements;
    }

    /** A run of spaces matches a run of any length. */
    private static Element literal(String text) {
        return new Element(time -> text, in -> {
            for (int i = 0; i < text.length(); i++) {
                if (text.charAt(i) != ' ') {
                    in.expect(text.charAt(i));
                } else if (i == 0 || text.charAt(i - 1) != ' ') {
                    in.skipRunOf(" ");
                }
            }
        });
    }

    private static Element field(String field) {
        int width = field.length();
        return switch (field) {
            case "2006" -> number(field, ZonedDateTime::getYear, in -> in.year = in.number(4, 4, 0, 9999));
            case "06" -> number(field, time -> Math.abs(time.getYear() % 100), in -> in.twoDigitYear(2));
            case "January" ->
                new Element(TimeLayout::monthName, in -> in.month = 1 + in.name(TimeReader.MONTHS, WHOLE));
            case "Jan" ->
                new Element(
                        time -> TimeLayout.monthName(time).substring(0, 3),
                        in -> in.month = 1 + in.name(TimeReader.MONTHS, 3));
            case "01", "1" -> number(field, ZonedDateTime::getMonthValue, in -> in.month = in.number(width, 2, 1, 12));
            case "Monday" -> new Element(TimeLayout::weekdayName, in -> in.name(TimeReader.WEEKDAYS, WHOLE));
            case "Mon" ->
                new Element(
                        time -> TimeLayout.weekdayName(time).substring(0, 3), in -> in.name(TimeReader.WEEKDAYS, 3));
            case "02", "2" -> number(field, ZonedDateTime::getDayOfMonth, in -> in.day = in.number(width, 2, 1, 31));
            case "_2" -> number(field, ZonedDateTime::getDayOfMonth, in -> in.day = in.number(1, 2, 1, 31));
            case "002" -> number(field, ZonedDateTime::getDayOfYear, in -> in.dayOfYear = in.number(3, 3, 1, 366));
            case "__2" -> number(field, ZonedDateTime::getDayOfYear, in -> in.dayOfYear = in.number(1, 3, 1, 366));
            case "15" -> number(field, ZonedDateTime::getHour, in -> in.hour = in.number(1, 2, 0, 23));
            case "03", "3" -> number(field, TimeLayout::clockHour, in -> in.hour = in.number(width, 2, 0, 12));
            case "04", "4" -> number(field, ZonedDateTime::getMinute, in -> in.minute = in.number(width, 2, 0, 59));
            case "05", "5" -> number(field, ZonedDateTime::getSecond, in -> in.second = in.number(width, 2, 0, 59));
            case "PM" -> new Element(time -> time.getHour() < 12 ? "AM" : "PM", TimeReader::halfOfDay);
            case "pm" -> new Element(time -> time.getHour() < 12 ? "am" : "pm", TimeReader::halfOfDay);
            case "MST" -> new Element(Zones::abbreviation, TimeReader::zoneAbbreviation);
            default -> field.contains("07") ? offset(field) : fraction(field);
        };
    }

    /** Each underscore stands for a space that the number may be padded with. */
    private static Element number(String field, ToIntFunction<ZonedDateTime> value, Consumer<TimeReader> reader) {
        int spaces = field.lastIndexOf('_') + 1;
        return new Element(
                time -> TimeLayout.padded(value.applyAsInt(time), field.length(), spaces > 0 ? ' ' : '0'), in -> {
                    for (int i = 0; i < spaces; i++) {
                        in.take(' ');
                    }
                    reader.accept(in);
                });
    }

    private static Element offset(String field) {
        int parts = field.replace(":", "").length() / 2;
        return new Element(
                time -> {
                    int seconds = time.getOffset().getTotalSeconds();
                    return seconds == 0 && field.startsWith("Z")
                            ? "Z"
                            : Zones.offset(seconds, field.contains(":") ? ":" : "", parts);
                },
                in -> in.offset(parts));
    }

    /** Zeros stand for that many digits, and nines for as many as are needed. */
    private static Element fraction(String field) {
        int digits = field.length() - 1;
        boolean fixed = field.endsWith("0");
        return new Element(
                time -> {
                    String nanos = TimeLayout.padded(time.getNano(), 9, '0');
                    int length = Math.min(9, digits);
                    while (!fixed && length > 0 && nanos.charAt(length - 1) == '0') {
                        length--;
                    }
                    return length == 0 ? "" : field.charAt(0) + nanos.substring(0, length);
                },
                in -> {
                    if (!fixed) {
                        in.optionalFraction();
                    } else if (in.take('.') || in.take(',')) {
                        in.fraction(digits, digits);
                    } else {
                        throw in.mismatch();
                    }
                });
    }
}
