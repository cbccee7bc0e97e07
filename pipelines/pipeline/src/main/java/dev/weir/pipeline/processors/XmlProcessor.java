package dev.weir.pipeline.processors;

import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.util.List;

/** Turns XML into JSON, as Bloblang does. */
final class XmlProcessor {
    private static final Field<String> OPERATOR = Field.required("operator", Type.choice("to_json"), "What to do.");
    private static final Field<Boolean> CAST = Field.withDefault(
            "cast", Type.bool(), "false", "Whether numbers and booleans are taken for such, and not left as strings.");

    static final Component COMPONENT = Component.processor(
            "xml",
            "Turns XML into JSON, as [`parse_xml`](../bloblang.md#methods-formats) does.",
            Type.block(OPERATOR, CAST),
            (config, context) -> {
                Mapping parse = Mapping.compile("root = content().parse_xml(cast: " + config.get(CAST) + ")");
                return BatchSteps.flatMapping(
                        (batch, index) -> List.of(batch.get(index).withResult(parse.map(batch, index))));
            });

    private XmlProcessor() {}
}
