package dev.weir.pipeline.assembly;

import dev.weir.bloblang.Regex;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.Backoff;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.ThrottledLog;
import dev.weir.pipeline.routing.DropOnDelay;
import dev.weir.pipeline.routing.DropOnError;
import dev.weir.pipeline.routing.FallbackStage;
import dev.weir.pipeline.routing.RejectErrored;
import dev.weir.pipeline.routing.RetryStage;
import dev.weir.pipeline.schema.ComponentConfig;
import dev.weir.pipeline.schema.ComponentSpec;
import dev.weir.pipeline.stages.RejectionTest;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The wrappers that decide what happens when an output fails. */
final class FailureOutputs {
    private static final Field<ComponentConfig> OUTPUT =
            Field.required("output", ConfigFields.AN_OUTPUT, "The wrapped output.");

    private static final Field<Integer> MAX_RETRIES =
            Field.withDefault("max_retries", Type.integer(0), "0", "Give up after this many retries; 0 is never.");
    private static final Field<Duration> INITIAL_INTERVAL = Field.withDefault(
            "initial_interval", Type.duration(), "500ms", "The first wait, which then doubles each time.");
    private static final Field<Duration> MAX_INTERVAL =
            Field.withDefault("max_interval", Type.duration(), "3s", "The longest wait.");
    private static final Field<Duration> MAX_ELAPSED_TIME =
            Field.withDefault("max_elapsed_time", Type.duration(), "0s", "Give up after this long; 0s is never.");
    private static final Field<Config> BACKOFF = Field.withDefault(
            "backoff", Type.block(INITIAL_INTERVAL, MAX_INTERVAL, MAX_ELAPSED_TIME), "{}", "The waits between tries.");

    private static final Field<Boolean> ERROR = Field.withDefault("error", Type.bool(), "false", "Drop on any error.");
    private static final Field<List<Regex>> ERROR_PATTERNS = Field.withDefault(
            "error_patterns",
            Type.listOf(Type.regex()),
            "[]",
            "Drop when the error contains a match of one of these regular expressions.");
    private static final Field<Optional<Duration>> BACK_PRESSURE =
            Field.optional("back_pressure", Type.duration(), "Drop what the output has not written after this long.");

    static final List<ComponentSpec> DECLARATIONS = List.of(
            OutputRoute.declare(
                    "fallback",
                    "Passes each message that an output refuses to the next in the list, with the reason in the"
                            + " metadata `fallback_error`. If all refuse it, it is retried from the first.",
                    ConfigFields.atLeastOne(ConfigFields.AN_OUTPUT)
                            .convert(tiers -> (outputs, scope) -> fallback(tiers, outputs, scope))),
            OutputRoute.declare(
                    "retry",
                    "Retries refused messages in place, before anything around it hears of the failure.",
                    Type.block(OUTPUT, MAX_RETRIES, BACKOFF)
                            .convert(config -> (outputs, scope) -> retry(config, outputs))),
            OutputRoute.declare(
                    "drop_on",
                    "Drops, and so acknowledges, messages that the output refuses or is too slow for.",
                    Type.block(OUTPUT, ERROR, ERROR_PATTERNS, BACK_PRESSURE)
                            .convert(config -> (outputs, scope) -> dropOn(config, outputs, scope))),
            OutputRoute.declare(
                    "reject_errored",
                    "Refuses messages that a processor flagged, and passes the rest to the output inside it. In a"
                            + " `fallback` they go to the next output; otherwise `pipeline.processors` run on them"
                            + " again, with backoff.",
                    ConfigFields.AN_OUTPUT.convert(child -> (outputs, scope) -> rejectErrored(outputs.route(child)))));

    private FailureOutputs() {}

    private static OutputRoute fallback(List<ComponentConfig> tiers, OutputBuilder outputs, ComponentScope scope) {
        if (tiers.size() == 1) {
            return outputs.route(tiers.get(0));
        }
        OutputRoute primary = outputs.failingOver().route(tiers.get(0));
        OutputRoute later = fallback(tiers.subList(1, tiers.size()), outputs.withOwnResources(), scope);
        OutputRoute rest = primary.checksErrors() ? later.afterErrorCheck() : later;
        RejectionTest both = primary.rejection() == null || rest.rejection() == null
                ? null
                : (batch, index) -> primary.rejects(batch, index) && rest.rejects(batch, index);
        return OutputRoute.over(
                List.of(primary, rest),
                new FallbackStage(outputs.scheduler(), scope, primary.stage(), rest.stage(), later.stage()),
                both);
    }

    private static OutputRoute retry(Config config, OutputBuilder outputs) {
        Config waits = config.get(BACKOFF);
        Duration least = Duration.ofMillis(1);
        Backoff backoff = new Backoff(
                Collections.max(List.of(least, waits.get(INITIAL_INTERVAL))),
                Collections.max(List.of(least, waits.get(MAX_INTERVAL))));
        return outputs.route(config.get(OUTPUT))
                .through(child -> new RetryStage(
                        outputs.scheduler(), child, backoff, config.get(MAX_RETRIES), waits.get(MAX_ELAPSED_TIME)));
    }

    private static OutputRoute dropOn(Config config, OutputBuilder outputs, ComponentScope scope) {
        ThrottledLog failureLog = new ThrottledLog(scope, outputs.scheduler().timers());
        Predicate<Exception> matches = cause -> config.get(ERROR)
                || config.get(ERROR_PATTERNS).stream().anyMatch(pattern -> pattern.isFoundIn(scope.describe(cause)));
        OutputRoute child = outputs.dropping().route(config.get(OUTPUT));
        Stage onError = new DropOnError(matches, failureLog, child.stage());
        Stage stage = config.get(BACK_PRESSURE)
                .<Stage>map(patience -> new DropOnDelay(outputs.scheduler(), patience, failureLog, onError))
                .orElse(onError);
        return new OutputRoute(stage, null, child.withholdsFlagged(), child.checksErrors());
    }

    private static OutputRoute rejectErrored(OutputRoute child) {
        return new OutputRoute(
                new RejectErrored(child.stage()),
                (batch, index) -> batch.get(index).error() != null || child.rejects(batch, index),
                false,
                true);
    }
}
