package dev.weir.pipeline.unittest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.bloblang.Regex;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.schema.NodeShape;
import dev.weir.pipeline.yaml.YamlNode;
import dev.weir.pipeline.yaml.YamlValues;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a test expects of one message. Files are named from {@code directory}. */
record OutputConditions(Config conditions, Path directory) {
    static final Type<YamlNode> YAML = new Type<>(new NodeShape());

    private static final Field<Optional<Mapping>> BLOBLANG = Field.optional("bloblang", Type.mapping(), "");
    private static final Field<String> CONTENT_EQUALS = Field.withDefault("content_equals", Type.string(), "", "");
    private static final Field<Optional<Regex>> CONTENT_MATCHES = Field.optional("content_matches", Type.regex(), "");
    private static final Field<Map<String, YamlNode>> METADATA_EQUALS =
            Field.withDefault("metadata_equals", Type.mapOf(YAML), "{}", "");
    private static final Field<Optional<YamlNode>> JSON_EQUALS = Field.optional("json_equals", YAML, "");
    private static final Field<Optional<YamlNode>> JSON_CONTAINS = Field.optional("json_contains", YAML, "");
    private static final Field<Optional<String>> FILE_EQUALS = text("file_equals");
    private static final Field<Optional<String>> FILE_JSON_EQUALS = text("file_json_equals");
    private static final Field<Optional<String>> FILE_JSON_CONTAINS = text("file_json_contains");

    static final Type<Config> CONDITIONS = Type.block(
            BLOBLANG,
            CONTENT_EQUALS,
            CONTENT_MATCHES,
            METADATA_EQUALS,
            JSON_EQUALS,
            JSON_CONTAINS,
            FILE_EQUALS,
            FILE_JSON_EQUALS,
            FILE_JSON_CONTAINS);

    static Field<Optional<String>> text(String name) {
        return Field.optional(name, Type.string(), "");
    }

    /** A string that holds JSON stands for that JSON. */
    static byte[] jsonOf(YamlNode node) {
        Object value = YamlValues.valueOf(node);
        try {
            return Json.write(value instanceof String text ? Json.parse(text.getBytes(UTF_8)) : value);
        } catch (BloblangException notJson) {
            return Json.write(value);
        }
    }

    static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "cannot read " + file + (e instanceof NoSuchFileException ? ": no such file" : ""), e);
        }
    }

    List<String> failuresOf(Message message) {
        List<String> failures = new ArrayList<>();
        conditions
                .get(BLOBLANG)
                .filter(query -> !query.check(List.of(message), 0))
                .ifPresent(query ->
                        failures.add("bloblang: " + query.toString().strip() + " is false for " + message.text()));
        conditions
                .get(CONTENT_MATCHES)
                .filter(regex -> !regex.isFoundIn(message.text()))
                .ifPresent(regex -> failures.add(mismatch(CONTENT_MATCHES, regex.toString(), message.text())));
        conditions.get(METADATA_EQUALS).forEach((name, node) -> {
            String expected = Json.toText(YamlValues.valueOf(node));
            String actual = Json.toText(message.metadata().get(name));
            if (!expected.equals(actual)) {
                failures.add(mismatch(METADATA_EQUALS, name + "=" + expected, actual));
            }
        });
        BiConsumer<Field<?>, byte[]> same = (field, expected) -> {
            if (!Arrays.equals(expected, message.bytes())) {
                failures.add(mismatch(field, new String(expected, UTF_8), message.text()));
            }
        };
        BiConsumer<Field<?>, byte[]> json = (field, expected) -> {
            if (!fits(Json.parse(expected), message.structured(), field.name().endsWith("contains"))) {
                failures.add(mismatch(field, new String(expected, UTF_8).strip(), message.text()));
            }
        };
        if (conditions.isSet(CONTENT_EQUALS)) {
            same.accept(CONTENT_EQUALS, conditions.get(CONTENT_EQUALS).getBytes(UTF_8));
        }
        conditions.get(FILE_EQUALS).ifPresent(file -> same.accept(FILE_EQUALS, read(directory.resolve(file))));
        for (Field<Optional<YamlNode>> field : List.of(JSON_EQUALS, JSON_CONTAINS)) {
            conditions.get(field).ifPresent(node -> json.accept(field, jsonOf(node)));
        }
        for (Field<Optional<String>> field : List.of(FILE_JSON_EQUALS, FILE_JSON_CONTAINS)) {
            conditions.get(field).ifPresent(file -> json.accept(field, read(directory.resolve(file))));
        }
        return failures;
    }

    /** With {@code orMore}, objects may have further fields and arrays further elements at their ends. Numbers are compared by value. */
    private static boolean fits(@Nullable Object expected, @Nullable Object actual, boolean orMore) {
        if (expected instanceof Map<?, ?> part && actual instanceof Map<?, ?> whole) {
            return (orMore || part.size() == whole.size())
                    && part.keySet().stream()
                            .allMatch(key -> whole.containsKey(key) && fits(part.get(key), whole.get(key), orMore));
        } else if (expected instanceof List<?> part && actual instanceof List<?> whole) {
            return (orMore ? part.size() <= whole.size() : part.size() == whole.size())
                    && IntStream.range(0, part.size()).allMatch(i -> fits(part.get(i), whole.get(i), orMore));
        }
        if (expected instanceof Number wanted && actual instanceof Number found) {
            return new BigDecimal(wanted.toString()).compareTo(new BigDecimal(found.toString())) == 0;
        }
        return Arrays.equals(Json.write(expected), Json.write(actual));
    }

    private static String mismatch(Field<?> condition, String expected, String actual) {
        return "%s: expected '%s', but got '%s'".formatted(condition.name(), expected, actual);
    }
}
