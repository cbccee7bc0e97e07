package dev.weir.pipeline.assembly;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.ErrorHandling;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.routing.BalancingStage;
import dev.weir.pipeline.routing.FanOutStage;
import dev.weir.pipeline.routing.RetryStage;
import dev.weir.pipeline.routing.SequentialStage;
import dev.weir.pipeline.routing.SwitchStage;
import dev.weir.pipeline.schema.ComponentConfig;
import dev.weir.pipeline.schema.ComponentSpec;
import dev.weir.pipeline.stages.RejectionTest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** The wrappers that choose among outputs. */
final class RoutingOutputs {
    private enum Spread {
        FAN_OUT,
        FAN_OUT_FAIL_FAST,
        FAN_OUT_SEQUENTIAL,
        FAN_OUT_SEQUENTIAL_FAIL_FAST,
        ROUND_ROBIN,
        GREEDY
    }

    private static final Field<Optional<Mapping>> CHECK =
            Field.optional("check", Type.mapping(), "Which messages the case takes; all, if there is none.");
    private static final Field<ComponentConfig> OUTPUT =
            Field.required("output", ConfigFields.AN_OUTPUT, "Where they go.");
    private static final Field<Boolean> CONTINUE =
            Field.withDefault("continue", Type.bool(), "false", "Whether they are also offered to the later cases.");
    private static final Field<List<Config>> CASES =
            Field.required("cases", ConfigFields.atLeastOne(Type.block(CHECK, OUTPUT, CONTINUE)), "Tried in order.");
    private static final Field<Boolean> RETRY_UNTIL_SUCCESS = Field.withDefault(
            "retry_until_success", Type.bool(), "false", "Retry failures here, so that no `fallback` hears of them.");
    private static final Field<Boolean> STRICT_MODE = Field.withDefault(
            "strict_mode",
            Type.bool(),
            "false",
            "Refuse a message that no case takes, in place of dropping and counting it.");

    private static final Field<List<ComponentConfig>> OUTPUTS =
            Field.required("outputs", ConfigFields.atLeastOne(ConfigFields.AN_OUTPUT), "The outputs.");
    private static final Field<Integer> COPIES =
            Field.withDefault("copies", Type.integer(1, 1024), "1", "How many instances of each to run.");
    private static final Field<Spread> PATTERN = Field.withDefault(
            "pattern",
            Type.choice(Spread.class),
            "fan_out",
            "To all outputs at once, to all one after another, to each in turn, or to the least busy. `fan_out` and"
                    + " `fan_out_sequential` retry failures themselves; the rest report them.");

    static final List<ComponentSpec> DECLARATIONS = List.of(
            OutputRoute.declare(
                    "switch",
                    "Sends each message to the output of the first case whose check passes. It refuses a message for which a check fails.",
                    Type.block(CASES, RETRY_UNTIL_SUCCESS, STRICT_MODE)
                            .convert(config -> (outputs, scope) -> choose(config, outputs, scope))),
            OutputRoute.declare(
                    "broker",
                    "Sends messages to several outputs. Order is kept at each of them, and across copies that share the work.",
                    Type.block(OUTPUTS, PATTERN, COPIES, BatchPolicy.FIELD)
                            .convert(config -> (outputs, scope) -> broker(config, outputs, scope))));

    private RoutingOutputs() {}

    private static OutputRoute choose(Config config, OutputBuilder outputs, ComponentScope scope) {
        boolean errorsAreChecked = false;
        boolean casesMeet = false;
        Set<String> resources = new HashSet<>();
        List<OutputRoute> routes = new ArrayList<>();
        List<SwitchStage.Case> cases = new ArrayList<>();
        for (Config next : config.get(CASES)) {
            errorsAreChecked |= next.get(CHECK).filter(Mapping::readsErrors).isPresent();
            int before = outputs.referenced().size();
            OutputRoute output = outputs.route(next.get(OUTPUT));
            List<String> reached =
                    outputs.referenced().subList(before, outputs.referenced().size());
            casesMeet |= !Collections.disjoint(resources, reached);
            resources.addAll(reached);
            OutputRoute route = errorsAreChecked ? output.afterErrorCheck() : output;
            routes.add(route);
            cases.add(new SwitchStage.Case(
                    next.get(CHECK).orElse(null),
                    config.get(RETRY_UNTIL_SUCCESS)
                            ? RetryStage.forEver(outputs.scheduler(), route.stage())
                            : route.stage(),
                    next.get(CONTINUE)));
        }
        boolean mayReject = routes.stream().anyMatch(route -> route.rejection() != null);
        var options = new SwitchStage.Options(
                config.get(STRICT_MODE),
                outputs.errorHandling() == ErrorHandling.NONE,
                outputs.failuresAreHandled(),
                casesMeet);
        return OutputRoute.over(
                        routes,
                        new SwitchStage(cases, options, scope),
                        mayReject ? firstTaker(config.get(CASES), index -> routes.get(index)::rejects) : null)
                .withholding(firstTaker(config.get(CASES), index -> routes.get(index)::withholds));
    }

    /** Only the first case that takes the message counts: one before it would have wanted the message as it is. */
    private static RejectionTest firstTaker(List<Config> cases, IntFunction<RejectionTest> testOfCase) {
        return (batch, index) -> {
            for (int i = 0; i < cases.size(); i++) {
                if (cases.get(i)
                        .get(CHECK)
                        .map(query -> passes(query, batch, index))
                        .orElse(true)) {
                    return testOfCase.apply(i).rejects(batch, index);
                }
            }
            return false;
        };
    }

    private static boolean passes(Mapping query, List<Message> batch, int index) {
        try {
            return query.check(batch, index);
        } catch (BloblangException e) {
            // The switch itself refuses the message when it gets there.
            return false;
        }
    }

    private static OutputRoute broker(Config config, OutputBuilder outputs, ComponentScope scope) {
        Spread spread = config.get(PATTERN);
        List<OutputRoute> routes = new ArrayList<>();
        int firstCount = outputs.written().mark();
        for (int copy = 0; copy < config.get(COPIES); copy++) {
            config.get(OUTPUTS).forEach(child -> {
                int childsCount = outputs.written().mark();
                routes.add(outputs.route(child));
                outputs.written().sumFrom(childsCount);
            });
        }
        List<Stage> children = routes.stream().map(OutputRoute::stage).collect(Collectors.toCollection(ArrayList::new));
        if (children.size() > 1 && (spread == Spread.FAN_OUT || spread == Spread.FAN_OUT_SEQUENTIAL)) {
            children.replaceAll(child -> RetryStage.forEver(outputs.scheduler(), child));
        }
        Stage stage = switch (spread) {
            case FAN_OUT, FAN_OUT_FAIL_FAST -> new FanOutStage(children);
            case FAN_OUT_SEQUENTIAL, FAN_OUT_SEQUENTIAL_FAIL_FAST ->
                children.stream().reduce(SequentialStage::new).orElseThrow();
            case ROUND_ROBIN, GREEDY ->
                new BalancingStage(
                        children, spread == Spread.GREEDY, spread == Spread.GREEDY || config.get(COPIES) > 1);
        };
        boolean eachGetsAll = spread != Spread.ROUND_ROBIN && spread != Spread.GREEDY;
        boolean copies = eachGetsAll && children.size() > 1;
        OutputRoute all =
                OutputRoute.over(routes, copies ? outputs.written().countOnceFrom(firstCount, stage) : stage, null);
        return outputs.batched(
                scope,
                config.get(BatchPolicy.FIELD),
                children.size(),
                all.withholding((batch, index) ->
                        eachGetsAll && routes.stream().anyMatch(route -> route.withholds(batch, index))));
    }
}
