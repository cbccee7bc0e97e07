package dev.weir.console.api;

import dev.weir.console.history.Recorder;
import dev.weir.console.http.Refusal;
import dev.weir.console.http.Request;
import dev.weir.console.http.Response;
import dev.weir.console.http.Route;
import dev.weir.console.http.Viewer;
import dev.weir.console.kafka.Connections;
import dev.weir.console.source.Access;
import dev.weir.console.source.Sources;
import dev.weir.lag.LagUnavailableException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** The API's paths: what each takes, needs and does. */
public final class Api implements AutoCloseable {
    private final Sources sources;
    private final Connections connections = new Connections();
    private final Plans plans = new Plans();
    private final Map<String, Route> routes = new HashMap<>();

    public Api(Sources sources, Recorder recorder) {
        this.sources = sources;
        Plots plots = new Plots(recorder.history());
        var groups = new GroupQueries(plots);
        var topics = new TopicQueries(plots);
        add("session", Access.VIEW, Api::session);
        add("groups", Access.VIEW, groups::list, "q", "sort", "skip", "limit");
        add("group", Access.VIEW, groups::one, "name", "q", "sort", "skip", "limit");
        add("topics", Access.VIEW, topics::list, "q", "sort", "skip", "limit");
        add("topic", Access.VIEW, topics::one, "name", "sort", "skip", "limit");
        add("pipelines", Access.VIEW, new PipelineQueries(plots, recorder.throughput())::list, "q", "skip", "limit");
        add("cluster", Access.VIEW, ClusterQueries::status, "skip", "limit");
        add("records", Access.READ, RecordQueries::page, "topic", "partitions", "from", "before", "limit");
        add("create-topic", Access.WRITE, Additions::createTopic, "name", "partitions", "replicas", "settings");
        add("produce", Access.WRITE, Additions::produce, "topic", "partition", "key", "value", "headers");
        add("plan-move", Access.WRITE, call -> GroupMove.plan(call, plans), "group", "to", "topic", "partitions");
        add("plan-delete", Access.WRITE, call -> RecordDeletion.plan(call, plans), "topic", "before", "partitions");
        add("confirm", Access.WRITE, plans::confirm, "plan");
    }

    public @Nullable Route find(String path) {
        return routes.get(path);
    }

    /** Call it now and then. */
    public void dropUnused() {
        connections.dropIdle();
        plans.dropExpired();
    }

    @Override
    public void close() {
        connections.close();
    }

    private void add(String name, Access needed, Function<Call, Json> handler, String... parameters) {
        Route.Kind kind = needed == Access.WRITE ? Route.Kind.ACTION : Route.Kind.QUERY;
        routes.put("/api/" + name, new Route(kind, request -> {
            try {
                require(needed);
                return Response.json(
                        200,
                        answer(argumentsOf(request, kind, List.of(parameters)), request.viewer(), handler)
                                .text());
            } catch (Refusal refusal) {
                return Response.json(
                        refusal.status(), Json.of("error", refusal.getMessage()).text());
            }
        }));
    }

    private static Arguments argumentsOf(Request request, Route.Kind kind, List<String> parameters) {
        if (kind == Route.Kind.QUERY) {
            return Arguments.ofQuery(request.query(), parameters);
        }
        if (!request.query().isEmpty()) {
            throw Refusal.badRequest("An action takes its parameters in the body, as JSON");
        }
        return Arguments.ofBody(request.body(), parameters);
    }

    private Json answer(Arguments arguments, Viewer viewer, Function<Call, Json> handler) {
        Call call = new Call(arguments, viewer, sources, connections);
        try {
            return handler.apply(call).and("problems", call.problems());
        } catch (KafkaException failure) {
            throw call.explain(failure);
        } catch (LagUnavailableException failure) {
            throw new Refusal(503, String.valueOf(failure.getMessage()));
        }
    }

    private void require(Access needed) {
        // A node that is starting knows no ACLs yet, and its refusals would blame the caller.
        sources.whyNotReady().filter(reason -> sources.isNode()).ifPresent(reason -> {
            throw new Refusal(503, reason);
        });
        if (!sources.access().includes(needed)) {
            throw new Refusal(
                    403,
                    "This console %s. Start it with %s%s to allow that"
                            .formatted(
                                    needed == Access.READ ? "shows no records" : "changes nothing",
                                    sources.isNode() ? "--set console_access=" : "--console-access ",
                                    needed.word()));
        }
    }

    private static Json session(Call call) {
        return Json.of("node", call.sources.isNode())
                .and(
                        "brokers",
                        String.valueOf(call.sources
                                .clientConfig(call.viewer.login())
                                .get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG)))
                .and("user", call.viewer.user().orElse(null))
                .and("access", call.sources.access().word());
    }
}
