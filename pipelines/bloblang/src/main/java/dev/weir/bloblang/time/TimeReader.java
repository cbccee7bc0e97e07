package dev.weir.bloblang.time;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A place in a text that is being read as a time, and the fields found so far. Each method throws {@link DateTimeException} where the text differs. */
final class TimeReader {
    static final List<String> MONTHS =
            List.of("January February March April May June July August September October November December".split(" "));
    static final List<String> WEEKDAYS = List.of("Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" "));
    static final int UNSET = -1;

    private final String text;
    private int at;

    int year;
    int century = UNSET;
    int month = UNSET;
    int day = UNSET;
    int dayOfYear = UNSET;
    /** From 0 for Sunday. It counts only together with a week. */
    int weekday = UNSET;

    int week = UNSET;
    /** How the week is counted: strftime's {@code U}, {@code V} or {@code W}. */
    char weekKind;

    int hour;
    int minute;
    int second;
    int nano;

    @Nullable
    Boolean afternoon;

    @Nullable
    Long epochSecond;

    @Nullable
    ZoneOffset offset;

    @Nullable
    String abbreviation;

    TimeReader(String text, int defaultYear) {
        this.text = text;
        this.year = defaultYear;
    }

    DateTimeException mismatch() {
        return new DateTimeException("they differ at character " + (at + 1));
    }

    boolean take(char wanted) {
        boolean found = at < text.length() && text.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }

    void expect(char wanted) {
        if (!take(wanted)) {
            throw mismatch();
        }
    }

    /** One or more of these characters, or the end of the text. */
    void skipRunOf(String characters) {
        if (takeWhile(next -> characters.indexOf(next) >= 0, Integer.MAX_VALUE).isEmpty() && at < text.length()) {
            throw mismatch();
        }
    }

    boolean seesDigit(int ahead) {
        return at + ahead < text.length() && isDigit(text.charAt(at + ahead));
    }

    String digits(int fewest, int most) {
        String digits = takeWhile(TimeReader::isDigit, most);
        if (digits.length() < fewest) {
            throw mismatch();
        }
        return digits;
    }

    int number(int fewestDigits, int mostDigits, int lowest, int highest) {
        int number = Integer.parseInt(digits(fewestDigits, mostDigits));
        if (number < lowest || number > highest) {
            throw new DateTimeException(number + ", before character " + (at + 1) + ", is out of range");
        }
        return number;
    }

    void twoDigitYear(int fewestDigits) {
        int inCentury = number(fewestDigits, 2, 0, 99);
        year = inCentury + (inCentury < 69 ? 2000 : 1900);
    }

    /** The index of a name, in any case, of which the text has at most so many letters. */
    int name(List<String> names, int letters) {
        for (int i = 0; i < names.size(); i++) {
            int length = Math.min(letters, names.get(i).length());
            if (text.regionMatches(true, at, names.get(i), 0, length)) {
                at += length;
                return i;
            }
        }
        throw mismatch();
    }

    void halfOfDay() {
        afternoon = name(List.of("AM", "PM"), 2) == 1;
    }

    void fraction(int fewestDigits, int mostDigits) {
        nano = Integer.parseInt((digits(fewestDigits, mostDigits) + "00000000").substring(0, 9));
    }

    /** A point or a comma and any number of digits, if they are there. */
    void optionalFraction() {
        if (seesDigit(1) && (take('.') || take(','))) {
            fraction(1, Integer.MAX_VALUE);
        }
    }

    /** {@code Z}, or a sign and up to this many of the hours, minutes and seconds, with or without colons. */
    void offset(int mostParts) {
        if (take('Z')) {
            offset = ZoneOffset.UTC;
            return;
        }
        int sign = take('-') ? -1 : 1;
        if (sign > 0) {
            expect('+');
        }
        int seconds = 3600 * number(2, 2, 0, 18);
        for (int part = 1; part < mostParts && (seesDigit(0) || (seesDigit(1) && take(':'))); part++) {
            seconds += (part == 1 ? 60 : 1) * number(2, 2, 0, 59);
        }
        offset = ZoneOffset.ofTotalSeconds(sign * seconds);
    }

    void zoneAbbreviation() {
        String letters = takeWhile(next -> (next >= 'A' && next <= 'Z') || next == 'h', 5);
        boolean takesHours = letters.isEmpty() || letters.equals("GMT") || letters.equals("UTC");
        String sign = takesHours && seesDigit(1) ? takeWhile(next -> next == '+' || next == '-', 1) : "";
        abbreviation = letters + (sign.isEmpty() ? "" : sign + digits(1, 4));
        if (abbreviation.isEmpty()) {
            throw mismatch();
        }
    }

    /** The time, once all of the text is read. One that names no zone is in the given one, or else in UTC. */
    ZonedDateTime finish(@Nullable ZoneId zone) {
        if (at < text.length()) {
            throw mismatch();
        }
        int hourOfDay = afternoon == null || hour > 12 ? hour : hour % 12 + (afternoon ? 12 : 0);
        // A leap second is read as the one after it.
        LocalDateTime local = date().atTime(hourOfDay, minute, 0, nano).plusSeconds(second);
        ZoneId chosen = offset != null
                ? offset
                : abbreviation != null
                        ? Zones.offsetOf(abbreviation, local, zone)
                        : requireNonNullElse(zone, ZoneOffset.UTC);
        return epochSecond == null
                ? local.atZone(chosen)
                : Instant.ofEpochSecond(epochSecond, nano).atZone(chosen);
    }

    private LocalDate date() {
        int fullYear = century == UNSET ? year : 100 * century + year % 100;
        if (dayOfYear != UNSET) {
            LocalDate date = LocalDate.ofYearDay(fullYear, dayOfYear);
            if ((month != UNSET && month != date.getMonthValue()) || (day != UNSET && day != date.getDayOfMonth())) {
                throw new DateTimeException("the day of the year is not that of the date");
            }
            return date;
        } else if (week == UNSET || day != UNSET) {
            return LocalDate.of(fullYear, Math.max(1, month), Math.max(1, day));
        }
        DayOfWeek first = weekKind == 'U' ? DayOfWeek.SUNDAY : DayOfWeek.MONDAY;
        // An ISO year starts with the week of 4 January, and the others with their first whole week.
        LocalDate weekOne =
                LocalDate.of(fullYear, 1, weekKind == 'V' ? 4 : 7).with(TemporalAdjusters.previousOrSame(first));
        return weekOne.plusWeeks(week - 1L)
                .plusDays(weekday == UNSET ? 0 : Math.floorMod(weekday - first.getValue(), 7));
    }

    private String takeWhile(IntPredicate test, int most) {
        int from = at;
        while (at < text.length() && at - from < most && test.test(text.charAt(at))) {
            at++;
        }
        return text.substring(from, at);
    }

    private static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }
}
