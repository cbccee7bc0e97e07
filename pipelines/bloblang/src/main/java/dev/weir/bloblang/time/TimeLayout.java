package dev.weir.bloblang.time;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.Quoting;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A way to write times, and to read them. */
public final class TimeLayout {
    /** A field, or the text between two. */
    record Element(Function<ZonedDateTime, String> writer, Consumer<TimeReader> reader) {}

    private static final int MAX_LENGTH = 10_000;

    private final String source;
    private final List<Element> elements;
    private final int defaultYear;

    private TimeLayout(String source, Function<String, List<Element>> syntax, int defaultYear) {
        if (source.length() > MAX_LENGTH) {
            throw new EvaluationFailure("the layout is longer than " + MAX_LENGTH + " characters");
        }
        this.source = source;
        this.elements = syntax.apply(source);
        this.defaultYear = defaultYear;
    }

    public static TimeLayout go(String layout) {
        return new TimeLayout(layout, GoLayout::elements, 0);
    }

    public static TimeLayout strftime(String layout) {
        return new TimeLayout(layout, Strftime::elements, 1900);
    }

    /** What the layout leaves out is the first of its kind. The zone is for text that names none, and explains its own abbreviations. */
    public ZonedDateTime parse(String text, @Nullable ZoneId zone) {
        try {
            TimeReader in = new TimeReader(text, defaultYear);
            elements.forEach(element -> element.reader().accept(in));
            return in.finish(zone);
        } catch (DateTimeException e) {
            throw new EvaluationFailure(
                    "cannot parse " + Quoting.excerpt(text) + " as " + Quoting.excerpt(source) + ": " + e.getMessage());
        }
    }

    public String format(ZonedDateTime time) {
        StringBuilder out = new StringBuilder();
        elements.forEach(element -> out.append(element.writer().apply(time)));
        return out.toString();
    }

    static String padded(long number, int width, char padding) {
        String digits = Long.toString(Math.abs(number));
        return (number < 0 ? "-" : "") + String.valueOf(padding).repeat(Math.max(0, width - digits.length())) + digits;
    }

    static String monthName(ZonedDateTime time) {
        return TimeReader.MONTHS.get(time.getMonthValue() - 1);
    }

    static String weekdayName(ZonedDateTime time) {
        return TimeReader.WEEKDAYS.get(weekday(time));
    }

    /** From 0 for Sunday. */
    static int weekday(ZonedDateTime time) {
        return time.getDayOfWeek().getValue() % 7;
    }

    static int clockHour(ZonedDateTime time) {
        return (time.getHour() + 11) % 12 + 1;
    }
}
