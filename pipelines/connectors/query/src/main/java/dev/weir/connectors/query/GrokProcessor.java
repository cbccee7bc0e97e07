package dev.weir.connectors.query;

import dev.weir.bloblang.Json;
import dev.weir.connectors.file.Globs;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses text by named patterns. */
final class GrokProcessor {
    private static final Field<List<String>> EXPRESSIONS = Field.required(
            "expressions",
            Type.listOf(Type.string()),
            "Such as `%{IP:client} %{NUMBER:bytes:int}`. The first that captures anything counts.");
    private static final Field<Map<String, String>> DEFINITIONS =
            Field.withDefault("pattern_definitions", Type.mapOf(Type.string()), "{}", "Patterns by their names.");
    private static final Field<List<String>> PATHS = Field.withDefault(
            "pattern_paths",
            Type.listOf(Type.string()),
            "[]",
            "Files, or directories of them, with a name and a pattern on each line.");
    private static final Field<Boolean> NAMED_ONLY = Field.withDefault(
            "named_captures_only",
            Type.bool(),
            "true",
            "If false, a pattern that is given no field is captured under its own name.");
    private static final Field<Boolean> USE_DEFAULTS = Field.withDefault(
            "use_default_patterns",
            Type.bool(),
            "true",
            "Offer Logstash's basic patterns, apart from those for Apache's error log.");
    private static final Field<Boolean> REMOVE_EMPTY = Field.withDefault(
            "remove_empty_values", Type.bool(), "true", "Leave out the fields that captured nothing.");

    static final Component COMPONENT = Component.processor(
            "grok",
            "Replaces a message with an object of what an expression captures in it. A dot in a field's name nests it. A message that matches none is flagged. Matching takes linear time, so there are no look-arounds.",
            Type.block(EXPRESSIONS, DEFINITIONS, PATHS, NAMED_ONLY, USE_DEFAULTS, REMOVE_EMPTY)
                    .convert(config -> {
                        // The files need not be where lint runs.
                        if (config.get(PATHS).isEmpty()) {
                            compile(config, patternsOf(config));
                        }
                        return config;
                    }),
            (config, context) -> create(config));

    private GrokProcessor() {}

    private static GrokPatterns patternsOf(Config config) {
        GrokPatterns patterns = new GrokPatterns();
        if (config.get(USE_DEFAULTS)) {
            patterns.addDefaults();
        }
        patterns.addAll(config.get(DEFINITIONS));
        return patterns;
    }

    private static List<GrokPatterns.Expression> compile(Config config, GrokPatterns patterns) {
        return config.get(EXPRESSIONS).stream()
                .map(expression -> patterns.compile(expression, config.get(NAMED_ONLY)))
                .toList();
    }

    private static Processor create(Config config) throws IOException, UnrecoverableException {
        GrokPatterns patterns = patternsOf(config);
        for (String path : config.get(PATHS)) {
            for (Path file : Files.isDirectory(Path.of(path)) ? List.of(Path.of(path)) : Globs.expand(path)) {
                patterns.addFrom(file);
            }
        }
        List<GrokPatterns.Expression> expressions = compile(config, patterns);
        boolean removesEmpty = config.get(REMOVE_EMPTY);
        return Processor.forEach(message -> message.withStructured(parse(message.text(), expressions, removesEmpty)));
    }

    private static @Nullable Object parse(
            String text, List<GrokPatterns.Expression> expressions, boolean removesEmpty) {
        String reason = "";
        for (GrokPatterns.Expression expression : expressions) {
            Map<String, Object> fields = new LinkedHashMap<>();
            try {
                expression.regex().namedGroupsIn(text).orElse(Map.of()).forEach((group, value) -> {
                    var capture = expression.captures().getOrDefault(group, new GrokPatterns.Capture(group, "string"));
                    if (!value.isEmpty()) {
                        fields.put(capture.field(), typed(value, capture.type()));
                    } else if (!removesEmpty) {
                        fields.putIfAbsent(capture.field(), "");
                    }
                });
            } catch (NumberFormatException notOfItsType) {
                reason = ", or a field is not of its type";
                continue;
            }
            if (!fields.isEmpty()) {
                return nested(fields);
            }
        }
        throw new IllegalArgumentException("no pattern matches found" + reason);
    }

    private static Object typed(String value, String type) {
        return switch (type) {
            case "int" -> Long.valueOf(value);
            case "float" -> Double.valueOf(new BigDecimal(value).doubleValue());
            default -> value;
        };
    }

    private static @Nullable Object nested(Map<String, Object> fields) {
        if (fields.keySet().stream().noneMatch(name -> name.contains("."))) {
            return fields;
        }
        Object document = Map.of();
        for (Map.Entry<String, Object> field : fields.entrySet()) {
            document = Json.with(document, field.getKey(), field.getValue());
        }
        return document;
    }
}
