package dev.weir.schemas.avro;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** A logical type that counts units of time, as ISO 8601 text. Both conversions throw if they cannot be exact. */
public record AvroTime(Meaning meaning, long unitsPerSecond) {
    private static final long NANOS = 1_000_000_000;

    public enum Meaning {
        DATE,
        TIME,
        TIMESTAMP,
        LOCAL_TIMESTAMP
    }

    public static @Nullable AvroTime named(String logicalType) {
        long units = logicalType.endsWith("-millis") ? 1000 : logicalType.endsWith("-micros") ? 1_000_000 : NANOS;
        return switch (logicalType.replaceFirst("-(millis|micros|nanos)$", "")) {
            case "date" -> new AvroTime(Meaning.DATE, 1);
            case "time" -> new AvroTime(Meaning.TIME, units);
            case "timestamp" -> new AvroTime(Meaning.TIMESTAMP, units);
            case "local-timestamp" -> new AvroTime(Meaning.LOCAL_TIMESTAMP, units);
            default -> null;
        };
    }

    /** Avro does not keep a time of day within the day. */
    public boolean hasText(long count) {
        return meaning != Meaning.TIME || (count >= 0 && count / unitsPerSecond < 86_400);
    }

    public String toText(long count) {
        Instant instant = Instant.ofEpochSecond(
                Math.floorDiv(count, unitsPerSecond), Math.floorMod(count, unitsPerSecond) * (NANOS / unitsPerSecond));
        return switch (meaning) {
            case DATE -> LocalDate.ofEpochDay(count).toString();
            case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format(instant.atOffset(ZoneOffset.UTC));
            case TIMESTAMP -> instant.toString();
            case LOCAL_TIMESTAMP -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(instant.atOffset(ZoneOffset.UTC));
        };
    }

    public long fromText(String text) {
        return switch (meaning) {
            case DATE -> LocalDate.parse(text).toEpochDay();
            case TIME -> count(LocalTime.parse(text).atDate(LocalDate.EPOCH).toInstant(ZoneOffset.UTC));
            case TIMESTAMP -> count(OffsetDateTime.parse(text).toInstant());
            case LOCAL_TIMESTAMP -> count(LocalDateTime.parse(text).toInstant(ZoneOffset.UTC));
        };
    }

    private long count(Instant instant) {
        return BigDecimal.valueOf(instant.getEpochSecond())
                .add(BigDecimal.valueOf(instant.getNano(), 9))
                .multiply(BigDecimal.valueOf(unitsPerSecond))
                .longValueExact();
    }
}
