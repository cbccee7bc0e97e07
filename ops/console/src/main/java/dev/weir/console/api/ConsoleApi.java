package dev.weir.console.api;

import dev.weir.admin.AdminRefusal;
import dev.weir.console.history.PlotRecorder;
import dev.weir.console.http.ClientCredentials;
import dev.weir.console.http.ConsoleRequest;
import dev.weir.console.http.ConsoleRoute;
import dev.weir.console.http.ConsoleUser;
import dev.weir.console.source.AccessLevel;
import dev.weir.console.source.PageSources;
import dev.weir.http.HttpRefusal;
import dev.weir.http.HttpReply;
import dev.weir.lag.LagUnavailableException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.KafkaException;

/** The API's paths: what each takes, needs and does. */
public final class ConsoleApi implements AutoCloseable {
    private final PageSources sources;
    private final SessionCache connections = new SessionCache();
    private final PendingPlans plans = new PendingPlans();
    private final Map<String, ConsoleRoute> routes = new HashMap<>();

    public ConsoleApi(PageSources sources, PlotRecorder recorder) {
        this.sources = sources;
        PlotQueries plots = new PlotQueries(recorder.history());
        var groups = new GroupQueries(plots);
        var topics = new TopicQueries(plots);
        add("session", AccessLevel.VIEW, ConsoleApi::session);
        add("groups", AccessLevel.VIEW, groups::list, "q", "sort", "skip", "limit");
        add("group", AccessLevel.VIEW, groups::one, "name", "q", "sort", "skip", "limit");
        add("topics", AccessLevel.VIEW, topics::list, "q", "sort", "skip", "limit");
        add("topic", AccessLevel.VIEW, topics::one, "name", "sort", "skip", "limit");
        add(
                "pipelines",
                AccessLevel.VIEW,
                new PipelineQueries(plots, recorder.throughput())::list,
                "q",
                "skip",
                "limit");
        add("pause-pipeline", AccessLevel.WRITE, call -> PipelineQueries.setPaused(call, true), "name");
        add("resume-pipeline", AccessLevel.WRITE, call -> PipelineQueries.setPaused(call, false), "name");
        add("cluster", AccessLevel.VIEW, ClusterQueries::status, "skip", "limit");
        add("records", AccessLevel.READ, RecordQueries::page, "topic", "partitions", "from", "before", "limit");
        add(
                "search",
                AccessLevel.READ,
                RecordQueries::search,
                "topic",
                "partitions",
                "from",
                "text",
                "filter",
                "resume",
                "limit");
        add(
                "create-topic",
                AccessLevel.WRITE,
                CreateActions::createTopic,
                "name",
                "partitions",
                "replicas",
                "settings");
        add(
                "produce",
                AccessLevel.WRITE,
                CreateActions::produce,
                "topic",
                "partition",
                "key",
                "value",
                "subject",
                "headers");
        var planned = new PlannedActions(plans);
        add("plan-move", AccessLevel.WRITE, planned::moveGroup, "group", "to", "topic", "partitions");
        add("plan-delete", AccessLevel.WRITE, planned::deleteRecords, "topic", "before", "partitions");
        add("plan-delete-topic", AccessLevel.WRITE, planned::deleteTopic, "topic");
        add("plan-delete-group", AccessLevel.WRITE, planned::deleteGroup, "group");
        add("plan-settings", AccessLevel.WRITE, planned::changeSettings, "topic", "set", "unset");
        add("confirm", AccessLevel.WRITE, plans::confirm, "plan");
    }

    public Map<String, ConsoleRoute> routes() {
        return routes;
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

    private void add(String name, AccessLevel needed, Function<ApiCall, JsonObject> handler, String... parameters) {
        ConsoleRoute.Kind kind = needed == AccessLevel.WRITE ? ConsoleRoute.Kind.ACTION : ConsoleRoute.Kind.QUERY;
        routes.put("/api/" + name, new ConsoleRoute(kind, request -> {
            try {
                require(needed);
                return HttpReply.json(
                        200,
                        answer(argumentsOf(request, kind, List.of(parameters)), request.caller(), handler)
                                .text());
            } catch (HttpRefusal refusal) {
                return HttpReply.json(
                        refusal.status(),
                        JsonObject.of("error", refusal.getMessage()).text());
            }
        }));
    }

    private static RequestParameters argumentsOf(
            ConsoleRequest request, ConsoleRoute.Kind kind, List<String> parameters) {
        if (kind == ConsoleRoute.Kind.QUERY) {
            return RequestParameters.ofQuery(request.query(), parameters);
        }
        if (!request.query().isEmpty()) {
            throw HttpRefusal.badRequest("An action takes its parameters in the body, as JSON");
        }
        return RequestParameters.ofBody(request.body(), parameters);
    }

    private JsonObject answer(RequestParameters arguments, ConsoleUser caller, Function<ApiCall, JsonObject> handler) {
        ApiCall call = new ApiCall(arguments, caller, sources, connections);
        try {
            return handler.apply(call).and("problems", call.problems());
        } catch (KafkaException failure) {
            throw call.explain(failure);
        } catch (AdminRefusal refusal) {
            throw new HttpRefusal(ApiErrors.statusOf(refusal), refusal.getMessage());
        } catch (LagUnavailableException failure) {
            throw new HttpRefusal(503, String.valueOf(failure.getMessage()));
        }
    }

    private void require(AccessLevel needed) {
        // A node that is starting knows no ACLs yet, and its refusals would blame the caller.
        sources.whyNotReady().filter(reason -> sources.isNode()).ifPresent(reason -> {
            throw new HttpRefusal(503, reason);
        });
        if (!sources.access().includes(needed)) {
            throw new HttpRefusal(
                    403,
                    "This console %s. Start it with %s%s to allow that"
                            .formatted(
                                    needed == AccessLevel.READ ? "shows no records" : "changes nothing",
                                    sources.isNode() ? "--set console_access=" : "--console-access ",
                                    needed.word()));
        }
    }

    private static JsonObject session(ApiCall call) {
        return JsonObject.of("node", call.sources.isNode())
                .and(
                        "brokers",
                        String.valueOf(call.sources
                                .clientConfig(call.caller.login())
                                .get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG)))
                .and("registry", call.sources.hasRegistry())
                .and("user", call.caller.user().orElse(null))
                .and("may_log_out", call.caller.login().orElse(null) instanceof ClientCredentials.Password)
                .and("access", call.sources.access().word());
    }
}
