package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.ErrorHandling;
import dev.weir.pipeline.schema.ErrorHandlers;
import dev.weir.pipeline.yaml.LintProblems;
import java.util.Optional;

/** The {@code error_handling} block, which has Redpanda Connect's field and Bento's. */
final class ErrorFields {
    private static final Field<Optional<Boolean>> STRICT = Field.optional(
            "strict",
            Type.bool(),
            "If true, a flagged message also skips the later processors. If false, it is **written**, as in Benthos.");
    private static final Field<Optional<String>> STRATEGY = Field.optional(
            "strategy",
            Type.choice("none", "reject", "retry"),
            "`none` is `strict: false`, and `reject` is `strict: true` unless the config deals with errors anywhere. `retry` is `reject`, but no input gives a failed message up.");

    static final Field<Config> BLOCK = Field.withDefault(
            "error_handling",
            Type.block(STRICT, STRATEGY, Field.tuning("log")),
            "{}",
            "What becomes of a [message that a processor has flagged](../../guides/pipelines.md#errors). By default it is not written.");

    private ErrorFields() {}

    static ErrorHandling read(Config root, ErrorHandlers handlers, LintProblems lint) {
        Config block = root.get(BLOCK);
        if (block.get(STRICT).orElse(false)) {
            handlers.warnThatCatchIsSkipped(lint);
            return ErrorHandling.STRICT;
        }
        if (!block.get(STRATEGY).orElse("none").equals("none")) {
            return handlers.anyFound() ? ErrorHandling.WITHHOLD : ErrorHandling.STRICT;
        }
        return block.isSet(STRICT) || block.isSet(STRATEGY) ? ErrorHandling.NONE : ErrorHandling.WITHHOLD;
    }

    static boolean retriesForEver(Config root) {
        return root.get(BLOCK).get(STRATEGY).orElse("").equals("retry");
    }
}
