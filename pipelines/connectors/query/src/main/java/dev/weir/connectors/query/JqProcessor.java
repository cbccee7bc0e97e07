package dev.weir.connectors.query;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import net.thisptr.jackson.jq.BuiltinFunctionLoader;
import net.thisptr.jackson.jq.JsonQuery;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.Versions;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import org.jspecify.annotations.Nullable;

/** Replaces each message with what a jq query makes of it. */
final class JqProcessor {
    private static final Field<JsonQuery> QUERY = Field.required(
            "query", Type.string().convert(JqProcessor::compile), "It has the message's metadata in `$metadata`.");
    private static final Field<Boolean> RAW = Field.withDefault(
            "raw", Type.bool(), "false", "Whether the query gets the content as a string, and not parsed.");
    private static final Field<Boolean> OUTPUT_RAW = Field.withDefault(
            "output_raw",
            Type.bool(),
            "false",
            "Whether the results are written one after another, and strings without quotes.");

    static final Component COMPONENT = Component.processor(
            "jq",
            "Runs a query of jq 1.6. Several results become an array, and with none the message is **dropped**. Numbers keep their digits until the query computes with them. A message is flagged if one of its integers above 2^53 would be rounded, as by a comparison. A function that does not exist flags each message, since lint cannot tell.",
            Type.block(QUERY, RAW, OUTPUT_RAW),
            (config, context) -> Processor.forEach(new JqProcessor(config, context.byteBudget())::run));

    private final ObjectMapper mapper = JsonMapper.builder()
            .nodeFactory(new UnroundedNodes())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();
    private final Scope builtins = Scope.newEmptyScope();
    private final Config config;
    private final long mostBytes;

    private JqProcessor(Config config, long mostBytes) {
        this.config = config;
        this.mostBytes = mostBytes;
        BuiltinFunctionLoader.getInstance().loadFunctions(Versions.JQ_1_6, builtins);
        ExactOperators.installedIn(builtins.getLocalFunctions().values());
        builtins.addFunction("implode", 0, (scope, arguments, in, path, out, version) -> out.emit(implode(in), null));
        builtins.addFunction("todate", 0, builtins.getFunction("todateiso8601", 0));
        builtins.addFunction("fromdate", 0, builtins.getFunction("fromdateiso8601", 0));
    }

    /** The library's own keeps 16 bits of each code point, so that {@code ascii_downcase} spoils an emoji. */
    private static JsonNode implode(JsonNode points) throws JsonQueryException {
        if (!points.isArray()) {
            throw new JsonQueryException("implode needs an array");
        }
        StringBuilder text = new StringBuilder();
        for (JsonNode point : points) {
            if (!point.canConvertToInt() || !Character.isValidCodePoint(point.intValue())) {
                throw new JsonQueryException("implode needs code points");
            }
            text.appendCodePoint(point.intValue());
        }
        return TextNode.valueOf(text.toString());
    }

    private static JsonQuery compile(String source) {
        try {
            return ExactOperators.installedIn(JsonQuery.compile(source, Versions.JQ_1_6));
        } catch (JsonQueryException e) {
            throw new IllegalArgumentException(
                    String.valueOf(requireNonNullElse(e.getCause(), e).getMessage())
                            .lines()
                            .findFirst()
                            .orElse(""),
                    e);
        }
    }

    private @Nullable Message run(Message message) {
        Scope scope = Scope.newChildScope(builtins);
        scope.setValue("metadata", () -> treeOf(message.metadata()));
        Results results = new Results();
        try {
            config.get(QUERY)
                    .apply(
                            scope,
                            config.get(RAW) ? TextNode.valueOf(message.text()) : treeOf(message.structured()),
                            results);
        } catch (JsonQueryException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        if (results.values.isEmpty()) {
            return null;
        } else if (!config.get(OUTPUT_RAW)) {
            return message.withStructured(results.values.size() == 1 ? results.values.get(0) : results.values);
        }
        ByteArrayOutputStream raw = new ByteArrayOutputStream();
        results.values.forEach(value -> raw.writeBytes(Json.toBytes(value)));
        return message.withBytes(raw.toByteArray());
    }

    /** By way of text, which sorts the keys as Benthos's jq does. */
    private JsonNode treeOf(@Nullable Object value) {
        try {
            return mapper.readTree(Json.write(value));
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    /** A query may give results without end. */
    private final class Results implements net.thisptr.jackson.jq.Output {
        final List<@Nullable Object> values = new ArrayList<>(1);
        private long bytes;

        @Override
        public void emit(JsonNode result) {
            try {
                values.add(result.isTextual() ? result.textValue() : Json.parse(mapper.writeValueAsBytes(result)));
            } catch (JsonProcessingException e) {
                throw new UncheckedIOException(e.getOriginalMessage(), e);
            }
            bytes += Long.BYTES + Json.weight(values.get(values.size() - 1));
            if (bytes > mostBytes) {
                throw new IllegalArgumentException(
                        "the results take more than " + mostBytes + " bytes; raise pipeline.max_bytes");
            }
        }
    }
}
