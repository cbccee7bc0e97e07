package dev.weir.pipeline.assembly;

import dev.weir.bloblang.Regex;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.Backoff;
import dev.weir.pipeline.flow.Complaints;
import dev.weir.pipeline.flow.Site;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.routing.DropOnDelay;
import dev.weir.pipeline.routing.DropOnError;
import dev.weir.pipeline.routing.Fallback;
import dev.weir.pipeline.routing.RejectErrored;
import dev.weir.pipeline.routing.Retry;
import dev.weir.pipeline.schema.Blueprint;
import dev.weir.pipeline.schema.Declaration;
import dev.weir.pipeline.stages.Rejection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The wrappers that decide what happens when an output fails. */
final class FailureOutputs {
    private static final Field<Blueprint> OUTPUT = Field.required("output", Layout.AN_OUTPUT, "The wrapped output.");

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

    static final List<Declaration> DECLARATIONS = List.of(
            Route.declare(
                    "fallback",
                    "Passes each message that an output refuses to the next in the list, with the reason in the"
                            + " metadata `fallback_error`. If all refuse it, it is retried from the first.",
                    Layout.atLeastOne(Layout.AN_OUTPUT)
                            .convert(tiers -> (outputs, site) -> fallback(tiers, outputs, site))),
            Route.declare(
                    "retry",
                    "Retries refused messages in place, before anything around it hears of the failure.",
                    Type.block(OUTPUT, MAX_RETRIES, BACKOFF)
                            .convert(config -> (outputs, site) -> retry(config, outputs))),
            Route.declare(
                    "drop_on",
                    "Drops, and so acknowledges, messages that the output refuses or is too slow for.",
                    Type.block(OUTPUT, ERROR, ERROR_PATTERNS, BACK_PRESSURE)
                            .convert(config -> (outputs, site) -> dropOn(config, outputs, site))),
            Route.declare(
                    "reject_errored",
                    "Refuses messages that a processor flagged, and passes the rest to the output inside it. In a"
                            + " `fallback` they go to the next output; otherwise `pipeline.processors` run on them"
                            + " again, with backoff.",
                    Layout.AN_OUTPUT.convert(child -> (outputs, site) -> rejectErrored(outputs.route(child)))));

    private FailureOutputs() {}

    private static Route fallback(List<Blueprint> tiers, Outputs outputs, Site site) {
        if (tiers.size() == 1) {
            return outputs.route(tiers.get(0));
        }
        Route primary = outputs.failingOver().route(tiers.get(0));
        Route later = fallback(tiers.subList(1, tiers.size()), outputs.withOwnResources(), site);
        Route rest = primary.checksErrors() ? later.afterErrorCheck() : later;
        Rejection both = primary.rejection() == null || rest.rejection() == null
                ? null
                : (batch, index) -> primary.rejects(batch, index) && rest.rejects(batch, index);
        return Route.over(
                List.of(primary, rest), new Fallback(outputs.flow(), site, primary.stage(), rest.stage()), both);
    }

    private static Route retry(Config config, Outputs outputs) {
        Config waits = config.get(BACKOFF);
        Duration least = Duration.ofMillis(1);
        Backoff backoff = new Backoff(
                Collections.max(List.of(least, waits.get(INITIAL_INTERVAL))),
                Collections.max(List.of(least, waits.get(MAX_INTERVAL))));
        return outputs.route(config.get(OUTPUT))
                .through(child -> new Retry(
                        outputs.flow(), child, backoff, config.get(MAX_RETRIES), waits.get(MAX_ELAPSED_TIME)));
    }

    private static Route dropOn(Config config, Outputs outputs, Site site) {
        Complaints complaints = new Complaints(site, outputs.flow().timers());
        Predicate<Exception> matches = cause -> config.get(ERROR)
                || config.get(ERROR_PATTERNS).stream().anyMatch(pattern -> pattern.isFoundIn(site.describe(cause)));
        Route child = outputs.dropping().route(config.get(OUTPUT));
        Stage onError = new DropOnError(matches, complaints, child.stage());
        Stage stage = config.get(BACK_PRESSURE)
                .<Stage>map(patience -> new DropOnDelay(outputs.flow(), patience, complaints, onError))
                .orElse(onError);
        return new Route(stage, null, child.withholdsFlagged(), child.checksErrors());
    }

    private static Route rejectErrored(Route child) {
        return new Route(
                new RejectErrored(child.stage()),
                (batch, index) -> batch.get(index).error() != null || child.rejects(batch, index),
                false,
                true);
    }
}
