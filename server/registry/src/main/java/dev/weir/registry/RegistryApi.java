package dev.weir.registry;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.broker.schemas.SchemaLog;
import dev.weir.schemas.ExactJson;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.SchemaFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The paths of the API. Safe to use from any thread. */
public final class RegistryApi {
    public static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";

    public record Reply(int status, String body) {}

    private record Route(String method, List<String> path, Function<RegistryRequest, String> handler) {
        boolean matches(List<String> asked) {
            return asked.size() == path.size()
                    && IntStream.range(0, path.size())
                            .allMatch(i -> path.get(i).equals("*")
                                    ? !asked.get(i).isEmpty()
                                    : path.get(i).equals(asked.get(i)));
        }
    }

    private final SchemaStore store;
    private final List<Route> routes = new ArrayList<>();

    /** No schema is added once those that there are take this much heap. */
    public RegistryApi(SchemaLog log, long maxHeapBytes) {
        store = new SchemaStore(log, maxHeapBytes);
        var parsed = new ParsedSchemas();
        var queries = new SubjectQueries(store, parsed);
        var registration = new SchemaRegistration(store, parsed, queries);
        var deletion = new SubjectDeletion(store);
        var settings = new RegistrySettings(store);
        add("GET", "", request -> ExactJson.object());
        add("GET", "contexts", request -> ExactJson.array().add("."));
        add("GET", "schemas", queries::schemas);
        add(
                "GET",
                "schemas/types",
                request -> SubjectQueries.listOf(
                        Stream.of(SchemaFormat.values()).map(format -> new TextNode(format.name()))));
        addWithText("schemas/ids/*", queries::byId);
        add("GET", "schemas/ids/*/subjects", queries::subjectsOfId);
        add("GET", "schemas/ids/*/versions", queries::versionsOfId);
        add("GET", "subjects", queries::subjects);
        add("POST", "subjects/*", registration::lookUp);
        add("DELETE", "subjects/*", deletion::subject);
        add("GET", "subjects/*/versions", queries::versions);
        add("POST", "subjects/*/versions", registration::register);
        addWithText("subjects/*/versions/*", queries::version);
        add("DELETE", "subjects/*/versions/*", deletion::version);
        add("GET", "subjects/*/versions/*/referencedby", queries::referrers);
        add("POST", "compatibility/subjects/*/versions", registration::check);
        add("POST", "compatibility/subjects/*/versions/*", registration::check);
        for (String scope : List.of("", "/*")) {
            add("GET", "config" + scope, settings::config);
            add("PUT", "config" + scope, settings::setConfig);
            add("DELETE", "config" + scope, settings::deleteConfig);
            add("GET", "mode" + scope, settings::mode);
            add("PUT", "mode" + scope, settings::setMode);
            add("DELETE", "mode" + scope, settings::deleteMode);
        }
    }

    private void add(String method, String path, Function<RegistryRequest, JsonNode> handler) {
        routes.add(new Route(
                method,
                path.isEmpty() ? List.of() : List.of(path.split("/", -1)),
                handler.andThen(JsonNode::toString)));
    }

    /** Also at the path below it, which gives only the schema's text. */
    private void addWithText(String path, Function<RegistryRequest, JsonNode> handler) {
        add("GET", path, handler);
        routes.add(new Route(
                "GET",
                List.of((path + "/schema").split("/", -1)),
                handler.andThen(json -> json.path("schema").asText())));
    }

    /** As far as this node has read, and with versions that are deleted softly. It does not block. */
    public boolean has(String subject, int id) {
        return store.known().filter(state -> state.has(subject, id)).isPresent();
    }

    /** Blocks. Returns false if the topic cannot be read. */
    public boolean catchUp() {
        try {
            return store.read(state -> true);
        } catch (RegistryError.Refusal unavailable) {
            return false;
        }
    }

    /** Blocks. */
    public Reply answer(RegistryRequest request) {
        try {
            List<Route> onPath = routes.stream()
                    .filter(route -> route.matches(request.path()))
                    .toList();
            Route route = onPath.stream()
                    .filter(each -> each.method().equals(request.method()))
                    .findAny()
                    .orElseThrow(() -> onPath.isEmpty()
                            ? RegistryError.NO_SUCH_PATH.because("The schema registry has no such path")
                            : RegistryError.WRONG_METHOD.because("This path takes only "
                                    + onPath.stream().map(Route::method).collect(joining(", "))));
            return new Reply(200, route.handler().apply(request));
        } catch (RegistryError.Refusal refusal) {
            return refusal(refusal.error.status(), refusal.error.code, String.valueOf(refusal.getMessage()));
        } catch (InvalidSchema invalid) {
            return refusal(
                    RegistryError.INVALID_SCHEMA.status(),
                    RegistryError.INVALID_SCHEMA.code,
                    String.valueOf(invalid.getMessage()));
        }
    }

    public static Reply refusal(int status, int code, String message) {
        return new Reply(
                status,
                ExactJson.object()
                        .put("error_code", code)
                        .put("message", message)
                        .toString());
    }
}
