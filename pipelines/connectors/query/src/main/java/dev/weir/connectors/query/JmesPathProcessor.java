package dev.weir.connectors.query;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import io.burt.jmespath.Expression;
import io.burt.jmespath.JmesPathException;
import io.burt.jmespath.RuntimeConfiguration;
import io.burt.jmespath.jcf.JcfRuntime;
import org.jspecify.annotations.Nullable;

/** Replaces each message with what a JMESPath query finds in it. The library reads Bloblang's values as they are. */
final class JmesPathProcessor {
    private static final JcfRuntime RUNTIME =
            new JcfRuntime(new RuntimeConfiguration.Builder()
                    .withFunctionRegistry(ExactFunction.REGISTRY)
                    .build()) {
                @Override
                public @Nullable Object parseString(String literal) {
                    return Json.parse(Json.toBytes(literal));
                }

                /** The library's own would take 9007199254740993 for its neighbour. */
                @Override
                public int compare(Object one, Object other) {
                    if (one instanceof Long first && other instanceof Long second) {
                        return first.compareTo(second);
                    }
                    return ExactFunction.integerOf(one)
                            .flatMap(first -> ExactFunction.integerOf(other).map(first::compareTo))
                            .orElseGet(() -> super.compare(one, other));
                }

                @Override
                public String toString(Object value) {
                    return Json.toText(value);
                }
            };

    private static final Field<Expression<Object>> QUERY =
            Field.required("query", Type.string().convert(JmesPathProcessor::compile), "The query.");

    static final Component COMPONENT = Component.processor(
            "jmespath",
            "Replaces a JSON message with what a JMESPath query finds, which is null if it finds nothing.",
            Type.block(QUERY),
            (config, context) -> Processor.forEach(
                    message -> message.withStructured(config.get(QUERY).search(message.structured()))));

    private JmesPathProcessor() {}

    private static Expression<Object> compile(String source) {
        try {
            return RUNTIME.compile(source);
        } catch (JmesPathException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
