package dev.weir.pipeline.processors;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.event.Level;

/** Logs a line for each message. */
final class LogProcessor {
    private static final Field<String> LEVEL = Field.withDefault(
            "level", Type.choice("FATAL", "ERROR", "WARN", "INFO", "DEBUG", "TRACE", "ALL"), "INFO", "The level.");
    private static final Field<Interpolation> MESSAGE =
            Field.withDefault("message", Type.interpolation(), "", "The text of the line.");
    private static final Field<Optional<Mapping>> FIELDS_MAPPING =
            Field.optional("fields_mapping", Type.mapping(), "Gives an object of further fields.");
    private static final Field<Map<String, Interpolation>> FIELDS =
            Field.withDefault("fields", Type.mapOf(Type.interpolation()), "{}", "Further fields, by name.");

    static final Component COMPONENT = Component.processor(
            "log",
            "Logs a line for each message, and changes nothing.",
            Type.block(LEVEL, MESSAGE, FIELDS_MAPPING, FIELDS),
            LogProcessor::create);

    private LogProcessor() {}

    private static Processor create(Config config, Context context) {
        Level level = switch (config.get(LEVEL)) {
            case "FATAL" -> Level.ERROR;
            case "ALL" -> Level.TRACE;
            default -> Level.valueOf(config.get(LEVEL));
        };
        Logger logger = context.logger();
        return batch -> {
            for (int index = 0; index < batch.size() && logger.isEnabledForLevel(level); index++) {
                try {
                    var line = logger.atLevel(level);
                    for (Map.Entry<?, ?> field : fieldsOf(config, batch, index).entrySet()) {
                        line = line.addKeyValue(field.getKey().toString(), Json.toText(field.getValue()));
                    }
                    line.log("{}", config.get(MESSAGE).text(batch, index));
                } catch (BloblangException failure) {
                    logger.error("The line to log could not be made: {}", context.describe(failure));
                }
            }
            return List.of(batch);
        };
    }

    private static Map<?, ?> fieldsOf(Config config, List<Message> batch, int index) {
        Map<Object, @Nullable Object> fields = new LinkedHashMap<>();

        if (config.get(FIELDS_MAPPING)
                        .map(mapping -> mapping.query(batch, index))
                        .orElse(null)
                instanceof Map<?, ?> mapped) {
            fields.putAll(mapped);
        }
        config.get(FIELDS).forEach((name, value) -> fields.put(name, value.text(batch, index)));
        return fields;
    }
}
