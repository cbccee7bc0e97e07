package dev.weir.admin.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.admin.AdminRefusal;
import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.ConfinedQuery;
import dev.weir.bloblang.Json;
import dev.weir.bloblang.MessageView;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a search looks for. */
public final class RecordFilter {
    /** Looking for text may compare all of it at every place in a record. */
    private static final int MAX_TEXT_LENGTH = 1000;

    private final Predicate<RecordExcerpt> test;
    private final boolean needsWholeRecord;

    private RecordFilter(Predicate<RecordExcerpt> test, boolean needsWholeRecord) {
        this.test = test;
        this.needsWholeRecord = needsWholeRecord;
    }

    /** In the key, the value or a header, in any case. */
    public static RecordFilter ofText(String text) {
        if (text.isEmpty()) {
            throw AdminRefusal.Kind.MALFORMED.because("Give some text to search for");
        } else if (text.length() > MAX_TEXT_LENGTH) {
            throw AdminRefusal.Kind.MALFORMED.because("Search for at most " + MAX_TEXT_LENGTH + " characters");
        }
        String wanted = text.toLowerCase(Locale.ROOT);
        Predicate<@Nullable String> holds =
                field -> field != null && field.toLowerCase(Locale.ROOT).contains(wanted);
        return new RecordFilter(
                record -> holds.test(textOf(record.value()))
                        || holds.test(textOf(record.key()))
                        || record.headers().stream()
                                .anyMatch(header -> holds.test(header.name()) || holds.test(textOf(header.value()))),
                false);
    }

    /** A query that gives true or false. It sees the metadata that a pipeline's Kafka input would give it, except {@code kafka_lag}. */
    public static RecordFilter ofBloblang(String source) {
        try {
            ConfinedQuery query = ConfinedQuery.compile(source);
            return new RecordFilter(record -> query.check(new View(record)), true);
        } catch (BloblangException e) {
            throw AdminRefusal.Kind.MALFORMED.because("The filter cannot be used: " + e.getMessage());
        } catch (ConfinedQuery.TooSlow e) {
            throw tooSlow();
        }
    }

    /** The same, but it sees a key or a value as the function gives it, where that gives anything. */
    public RecordFilter onDecoded(Function<byte[], Optional<byte[]>> decoder) {
        UnaryOperator<RecordExcerpt.@Nullable Bytes> decoded = bytes -> bytes == null || bytes.isCut()
                ? bytes
                : decoder.apply(bytes.start())
                        .map(json -> new RecordExcerpt.Bytes(json, json.length))
                        .orElse(bytes);
        return new RecordFilter(
                record -> test.test(new RecordExcerpt(
                        record.partition(),
                        record.offset(),
                        record.timestamp(),
                        decoded.apply(record.key()),
                        decoded.apply(record.value()),
                        record.headers(),
                        record.headerCount())),
                needsWholeRecord);
    }

    /** Throws {@link BloblangException} if the filter fails on it. A record that is cut may match in its missing part. */
    boolean matches(RecordExcerpt record) {
        try {
            return !(needsWholeRecord && record.isCut()) && test.test(record);
        } catch (ConfinedQuery.TooSlow e) {
            throw tooSlow();
        }
    }

    private static AdminRefusal tooSlow() {
        return AdminRefusal.Kind.IMPOSSIBLE.because(
                "The filter takes more than " + ConfinedQuery.TIME_LIMIT.toSeconds() + " s for one record");
    }

    private static @Nullable String textOf(RecordExcerpt.@Nullable Bytes bytes) {
        return bytes == null ? null : new String(bytes.start(), UTF_8);
    }

    private record View(RecordExcerpt record) implements MessageView {
        @Override
        public byte[] bytes() {
            return record.value() == null ? new byte[0] : record.value().start();
        }

        @Override
        public @Nullable Object structured() {
            return Json.parse(bytes());
        }

        @Override
        public Map<String, Object> metadata() {
            Map<String, Object> metadata = new HashMap<>();
            record.headers()
                    .forEach(header -> metadata.put(header.name(), requireNonNullElse(textOf(header.value()), "")));
            metadata.putAll(Map.of(
                    "kafka_key",
                    requireNonNullElse(textOf(record.key()), ""),
                    "kafka_topic",
                    record.partition().topic(),
                    "kafka_partition",
                    (long) record.partition().partition(),
                    "kafka_offset",
                    record.offset(),
                    "kafka_timestamp_ms",
                    record.timestamp(),
                    "kafka_timestamp_unix_ms",
                    record.timestamp(),
                    "kafka_timestamp_unix",
                    Math.floorDiv(record.timestamp(), 1000),
                    "kafka_tombstone_message",
                    record.value() == null));
            return metadata;
        }

        @Override
        public @Nullable String error() {
            return null;
        }
    }
}
