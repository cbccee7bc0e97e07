package dev.weir.bloblang.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.Failure;
import dev.weir.bloblang.value.JsonNumber;
import dev.weir.bloblang.value.Limits;
import dev.weir.bloblang.value.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** YAML 1.2 with its core schema. */
public final class Yaml {
    private long elements;

    private Yaml() {}

    public static @Nullable Object read(String text) {
        try {
            Object document =
                    new Load(LoadSettings.builder().setSchema(new CoreSchema()).build()).loadFromString(text);
            return new Yaml().convert(document, 0);
        } catch (YamlEngineException | IllegalArgumentException | ClassCastException e) {
            throw new Failure(
                    "invalid YAML: " + String.valueOf(e.getMessage()).strip().replaceAll("\\s+", " "));
        }
    }

    public static byte[] write(@Nullable Object value) {
        DumpSettings settings = DumpSettings.builder()
                .setSchema(new CoreSchema())
                .setDefaultFlowStyle(FlowStyle.BLOCK)
                .setIndent(4)
                .setIndicatorIndent(2)
                .setIndentWithIndicator(false)
                .setSplitLines(false)
                .build();
        return new Dump(settings).dumpToString(new Yaml().convert(value, 0)).getBytes(UTF_8);
    }

    /** A copy of Bloblang's types with sorted keys, in which what aliases expand to is bounded. */
    private @Nullable Object convert(@Nullable Object value, int depth) {
        Limits.checkElements(++elements);
        if (depth == Limits.MAX_DEPTH) {
            throw new Failure("the YAML is nested more than " + Limits.MAX_DEPTH + " deep");
        } else if (value instanceof Map<?, ?> object) {
            Map<String, @Nullable Object> copy = new TreeMap<>(Comparison::compareText);
            object.forEach((key, child) -> copy.put(Values.toText(convert(key, depth + 1)), convert(child, depth + 1)));
            return copy;
        } else if (value instanceof Collection<?> array) {
            return array.stream()
                    .map(child -> convert(child, depth + 1))
                    .collect(Collectors.toCollection(ArrayList::new));
        } else if (value instanceof JsonNumber number) {
            return number.doubleValue();
        } else if (value instanceof Integer number) {
            return number.longValue();
        }
        return value == null || value instanceof Number || value instanceof Boolean ? value : Values.string(value);
    }
}
