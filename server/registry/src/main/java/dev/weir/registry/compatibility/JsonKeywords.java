package dev.weir.registry.compatibility;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.google.re2j.Pattern;
import dev.weir.broker.api.ClientPatterns;
import dev.weir.schemas.InvalidSchema;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the keywords that two schemas have themselves. A fault is a path, a comma and the reason. */
final class JsonKeywords {
    static final Set<String> ALL_TYPES =
            new TreeSet<>(Set.of("null", "boolean", "integer", "number", "string", "array", "object"));

    private final JsonCompatibility schemas;
    private final JsonNode writer;
    private final JsonNode reader;
    private final Faults faults = new Faults();

    JsonKeywords(JsonCompatibility schemas, JsonNode writer, JsonNode reader) {
        this.schemas = schemas;
        this.writer = writer;
        this.reader = reader;
    }

    /** Those of the given types that the schema's own keywords let a value have. Here "number" is one with a fraction. */
    static Set<String> typesOf(JsonNode schema, Set<String> given) {
        Set<String> types = new TreeSet<>(schema.equals(BooleanNode.FALSE) ? Set.of() : given);
        JsonNode named = schema.path("type");
        if (!named.isMissingNode()) {
            List<String> names = (named.isArray() ? named.valueStream() : Stream.of(named))
                    .map(JsonNode::asText)
                    .toList();
            types.removeIf(type -> !names.contains(type) && !(type.equals("integer") && names.contains("number")));
        }
        valuesOf(schema)
                .ifPresent(values -> types.retainAll(
                        values.stream().map(JsonKeywords::typeOf).collect(Collectors.toSet())));
        return types;
    }

    private static String typeOf(JsonNode value) {
        return value.canConvertToExactIntegral()
                ? "integer"
                : value.getNodeType().name().toLowerCase(Locale.ROOT);
    }

    private static Optional<Set<JsonNode>> valuesOf(JsonNode schema) {
        return schema.has("const")
                ? Optional.of(Set.of(schema.get("const")))
                : Optional.ofNullable(schema.get("enum"))
                        .map(values -> values.valueStream().collect(Collectors.toSet()));
    }

    List<String> faults(Set<String> types) {
        Set<String> refused = new TreeSet<>(types);
        refused.removeAll(typesOf(reader, types));
        if (!refused.isEmpty()) {
            return List.of(
                    reader.equals(BooleanNode.FALSE)
                            ? ", nothing is allowed, and those records may have a value"
                            : refused.size() > 3
                                    ? ", those records may have a value of any type"
                                    : ", a value of the type " + String.join(" or ", refused) + " is not allowed");
        }
        valuesOf(reader)
                .ifPresent(allowed -> require(
                        valuesOf(writer)
                                .filter(values -> values.stream()
                                        .allMatch(value -> allowed.contains(value) || !types.contains(typeOf(value))))
                                .isPresent(),
                        "fewer values are allowed"));
        if (types.contains("string")) {
            bounds("minLength", "maxLength");
            same("pattern");
        }
        if (types.contains("integer") || types.contains("number")) {
            numbers();
        }
        if (types.contains("array")) {
            arrays();
        }
        if (types.contains("object")) {
            objects();
        }
        require(
                !reader.has("not")
                        || (writer.has("not")
                                && schemas.compare(/* writer= */ reader.get("not"), /* reader= */ writer.get("not"))
                                        .isEmpty()),
                "'not' excludes more");
        same("if", "then", "else", "$dynamicRef", "$recursiveRef");
        return faults.list();
    }

    private void require(boolean holds, String otherwise) {
        faults.addIf(!holds, () -> ", " + otherwise);
    }

    private void within(String step, JsonNode written, JsonNode read) {
        faults.addAll(schemas.compare(written, read), fault -> "/" + step + fault);
    }

    private void same(String... keywords) {
        for (String keyword : keywords) {
            require(
                    !reader.has(keyword) || reader.get(keyword).equals(writer.get(keyword)),
                    "'" + keyword + "' is new or different");
        }
    }

    private void bounds(String least, String most) {
        require(reader.path(least).asLong() <= writer.path(least).asLong(), "'" + least + "' is new or higher");
        require(
                reader.path(most).asLong(Long.MAX_VALUE) >= writer.path(most).asLong(Long.MAX_VALUE),
                "'" + most + "' is new or lower");
    }

    private void numbers() {
        numericBound("minimum", "exclusiveMinimum", 1);
        numericBound("maximum", "exclusiveMaximum", -1);
        JsonNode read = reader.path("multipleOf");
        JsonNode written = writer.path("multipleOf");
        require(
                !read.isNumber()
                        || read.equals(written)
                        || (written.isNumber() && isMultiple(written.decimalValue(), read.decimalValue())),
                "'multipleOf' is new or stricter");
    }

    private static boolean isMultiple(BigDecimal number, BigDecimal divisor) {
        // A huge exponent would take as many digits to divide.
        return Math.abs((long) number.scale() - divisor.scale()) < 1000
                && divisor.signum() != 0
                && number.remainder(divisor).signum() == 0;
    }

    /** In draft 4 the exclusive keyword is a flag on the other. The sign is that of the direction in which a bound is stricter. */
    private void numericBound(String inclusive, String exclusive, int sign) {
        for (String keyword : List.of(inclusive, exclusive)) {
            boolean readerExcludes =
                    keyword.equals(exclusive) || reader.path(exclusive).booleanValue();
            require(
                    !reader.path(keyword).isNumber()
                            || Stream.of(inclusive, exclusive)
                                    .filter(own -> writer.path(own).isNumber())
                                    .anyMatch(own -> {
                                        int stricter = sign
                                                * writer.get(own)
                                                        .decimalValue()
                                                        .compareTo(reader.get(keyword)
                                                                .decimalValue());
                                        return stricter > 0
                                                || (stricter == 0
                                                        && (!readerExcludes
                                                                || own.equals(exclusive)
                                                                || writer.path(exclusive)
                                                                        .booleanValue()));
                                    }),
                    "'" + keyword + "' is new or stricter");
        }
    }

    private void arrays() {
        bounds("minItems", "maxItems");
        bounds("minContains", "maxContains");
        same("contains");
        require(
                !reader.path("uniqueItems").booleanValue()
                        || writer.path("uniqueItems").booleanValue(),
                "'uniqueItems' is new");
        int positions = Math.max(tupleOf(writer).size(), tupleOf(reader).size());
        for (int i = 0; i <= positions; i++) {
            within(i < positions ? "items/" + i : "items", itemOf(writer, i), itemOf(reader, i));
        }
    }

    private static JsonNode tupleOf(JsonNode schema) {
        return schema.path(schema.path("items").isArray() ? "items" : "prefixItems");
    }

    private static JsonNode itemOf(JsonNode schema, int index) {
        return tupleOf(schema).has(index)
                ? tupleOf(schema).get(index)
                : firstOf(schema, schema.path("items").isArray() ? "additionalItems" : "items", "unevaluatedItems");
    }

    private static JsonNode firstOf(JsonNode schema, String keyword, String otherwise) {
        return schema.has(keyword)
                ? schema.get(keyword)
                : schema.has(otherwise) ? schema.get(otherwise) : BooleanNode.TRUE;
    }

    private void objects() {
        bounds("minProperties", "maxProperties");
        Set<String> required = textsOf(writer.path("required"));
        for (String name : textsOf(reader.path("required"))) {
            // Confluent counts on the reader to fill a default in.
            require(
                    required.contains(name)
                            || reader.path("properties").path(name).has("default"),
                    "the property '" + name + "' is required, and those records may lack it");
        }
        Map<Pattern, JsonNode> writtenPatterns = patternsOf(writer);
        Map<Pattern, JsonNode> readPatterns = patternsOf(reader);
        for (String name : namesIn("properties")) {
            JsonNode written = propertyOf(writer, writtenPatterns, name);
            JsonNode read = propertyOf(reader, readPatterns, name);
            if (!writer.path("properties").has(name) && written.equals(BooleanNode.TRUE)) {
                require(
                        schemas.compare(written, read).isEmpty(),
                        "the property '" + name
                                + "' is new, and those records may have it with any value, since their schema lacks \"additionalProperties\": false");
            } else {
                within("properties/" + name, written, read);
            }
        }
        for (String pattern : namesIn("patternProperties")) {
            within("patternProperties/" + pattern, matching(writer, pattern), matching(reader, pattern));
        }
        within("additionalProperties", additionalOf(writer), additionalOf(reader));
        same("propertyNames");
        Stream.of("dependencies", "dependentRequired", "dependentSchemas").forEach(this::dependencies);
    }

    private void dependencies(String keyword) {
        for (Map.Entry<String, JsonNode> read : reader.path(keyword).properties()) {
            JsonNode written = writer.path(keyword).path(read.getKey());
            if (read.getValue().isArray()) {
                require(
                        textsOf(written).containsAll(textsOf(read.getValue())),
                        "the property '" + read.getKey() + "' needs more others");
            } else {
                within(
                        keyword + "/" + read.getKey(),
                        written.isObject() || written.isBoolean() ? written : BooleanNode.TRUE,
                        read.getValue());
            }
        }
    }

    private Set<String> namesIn(String keyword) {
        Set<String> names = new LinkedHashSet<>();
        Stream.of(writer, reader)
                .forEach(schema -> schema.path(keyword).fieldNames().forEachRemaining(names::add));
        return names;
    }

    private static Set<String> textsOf(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).collect(Collectors.toSet());
    }

    private static JsonNode additionalOf(JsonNode schema) {
        return firstOf(schema, "additionalProperties", "unevaluatedProperties");
    }

    private static JsonNode matching(JsonNode schema, String pattern) {
        return requireNonNullElse(schema.path("patternProperties").get(pattern), additionalOf(schema));
    }

    private JsonNode propertyOf(JsonNode schema, Map<Pattern, JsonNode> patterns, String name) {
        if (schema.path("properties").has(name)) {
            return schema.get("properties").get(name);
        }
        for (Map.Entry<Pattern, JsonNode> pattern : patterns.entrySet()) {
            schemas.step();
            if (pattern.getKey().matcher(name).find()) {
                return pattern.getValue();
            }
        }
        return additionalOf(schema);
    }

    /** In RE2, so that no schema can keep the node matching. */
    private static Map<Pattern, JsonNode> patternsOf(JsonNode schema) {
        Map<Pattern, JsonNode> patterns = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> entry :
                schema.path("patternProperties").properties()) {
            try {
                patterns.put(ClientPatterns.compile(entry.getKey()), entry.getValue());
            } catch (IllegalArgumentException unknown) {
                throw new InvalidSchema("Compatibility cannot be checked with the pattern '" + entry.getKey() + "': "
                        + unknown.getMessage());
            }
        }
        return patterns;
    }
}
