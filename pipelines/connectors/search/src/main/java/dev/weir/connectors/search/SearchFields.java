package dev.weir.connectors.search;

import dev.weir.bloblang.Interpolation;
import dev.weir.connectors.tls.TlsBlock;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The config of the search outputs. Their names differ in what an update's message holds, and in a few fields. */
final class SearchFields {
    static final Field<List<URI>> URLS = Field.required(
            "urls",
            Type.listOf(Type.string()).convert(SearchFields::urls),
            "The nodes, which take turns. No others are looked for.");
    static final Field<Interpolation> INDEX =
            Field.required("index", Type.interpolation(), "The index, alias or data stream.");
    static final Field<Interpolation> ACTION = Field.withDefault(
            "action",
            Type.interpolation().convert(SearchFields::action),
            "index",
            "`index`, `create`, `update`, `upsert` or `delete`.");
    static final Field<Interpolation> ID = Field.withDefault(
            "id",
            Type.interpolation(),
            "${!uuid_v4()}",
            "The document's id. With one that comes from the message, writing it again makes no copy.");
    static final Field<Interpolation> PIPELINE =
            Field.withDefault("pipeline", Type.interpolation(), "", "An ingest pipeline.");
    static final Field<Interpolation> ROUTING =
            Field.withDefault("routing", Type.interpolation(), "", "Chooses the shard.");
    static final Field<Interpolation> TYPE = Field.withDefault(
            "type",
            Type.interpolation(),
            "",
            "The mapping type, which Elasticsearch 8 and OpenSearch 2 no longer have.");
    static final Field<Integer> RETRY_ON_CONFLICT = Field.withDefault(
            "retry_on_conflict", Type.integer(0), "0", "How often the server tries an update again that met another.");
    static final Field<Duration> TIMEOUT = Field.withDefault(
            "timeout",
            Type.duration(),
            "5s",
            "For one request inside a `fallback` or the like. Otherwise a request has at least two minutes.");
    static final Field<Boolean> GZIP =
            Field.withDefault("gzip_compression", Type.bool(), "false", "Compress requests.");
    static final Field<Boolean> COMPRESS =
            Field.withDefault("compress_request_body", Type.bool(), "false", "The same.");
    static final Field<Optional<Secret>> API_KEY =
            Field.optional("api_key", Type.secret(), "In Base64. With it, `basic_auth` is not used.");
    static final Field<Boolean> AUTH_ENABLED = Field.withDefault("enabled", Type.bool(), "false", "Log in.");
    static final Field<String> USERNAME = Field.withDefault("username", Type.string(), "", "The user.");
    static final Field<Secret> PASSWORD = Field.withDefault("password", Type.secret(), "", "The password.");
    static final Field<Config> BASIC_AUTH = Field.withDefault(
            "basic_auth",
            Type.block(AUTH_ENABLED, USERNAME, PASSWORD),
            "{}",
            "Without it, a URL's user and password are used.");
    static final Field<Integer> MAX_IN_FLIGHT = OutputPolicy.maxInFlightField(64);

    private SearchFields() {}

    static List<Component> components() {
        String fields = "The message of an `update` or an `upsert` is the fields to set.";
        String request = "The message of an `update` is the whole request, with `doc`, `script` or `upsert`.";
        String replaces = request + " An `upsert` replaces the document, as `index` does.";
        return List.of(
                declare("elasticsearch", fields, BulkActions.Updates.FIELDS),
                declare("elasticsearch_v2", fields, BulkActions.Updates.FIELDS),
                declare("elasticsearch_v8", replaces, BulkActions.Updates.REQUEST),
                declare("elasticsearch_v9", replaces, BulkActions.Updates.REQUEST),
                declare("opensearch", replaces, BulkActions.Updates.REQUEST));
    }

    private static Component declare(String name, String doc, BulkActions.Updates updates) {
        List<Field<?>> fields = new ArrayList<>(List.of(
                URLS,
                INDEX,
                ACTION,
                ID,
                PIPELINE,
                ROUTING,
                TYPE,
                RETRY_ON_CONFLICT,
                TIMEOUT,
                GZIP,
                COMPRESS,
                API_KEY,
                BASIC_AUTH,
                TlsBlock.FIELD,
                MAX_IN_FLIGHT,
                BatchPolicy.FIELD,
                Field.unsupported("aws", "Use basic_auth.")));
        Stream.of(
                        "sniff",
                        "healthcheck",
                        "discover_nodes_on_start",
                        "discover_nodes_interval",
                        "retry_on_status",
                        "max_retries",
                        "backoff")
                .map(Field::tuning)
                .forEach(fields::add);
        return Component.output(
                name,
                "Writes each message as a document, [through the bulk API](../../guides/connectors.md#elasticsearch-and-opensearch). "
                        + doc,
                Type.block(fields).convert(SearchFields::checked),
                (config, context) -> new SearchOutput(config, new BulkActions(config, updates), context));
    }

    private static Config checked(Config config) {
        if (!config.isSet(ID) && !config.get(ACTION).constant().orElse("").matches("index|create")) {
            throw new IllegalArgumentException("an action other than index and create needs an id");
        } else if (config.get(TlsBlock.FIELD).isEnabled()
                && config.get(URLS).stream().anyMatch(url -> url.getScheme().equals("http"))) {
            throw new IllegalArgumentException("tls is enabled, so the urls must start with https://");
        }
        return config;
    }

    private static Interpolation action(Interpolation action) {
        action.constant().ifPresent(BulkActions::requireKnown);
        return action;
    }

    private static List<URI> urls(List<String> entries) {
        List<URI> urls = entries.stream()
                .flatMap(entry -> Stream.of(entry.split(",", -1)))
                .filter(url -> !url.isBlank())
                .map(url -> url(url.strip()))
                .toList();
        if (urls.isEmpty()) {
            throw new IllegalArgumentException("it needs at least one entry");
        }
        return urls;
    }

    /** The parser's own error would quote a password. */
    private static URI url(String url) {
        try {
            if (url.matches("https?://[^/?#]+[^?#]*")) {
                return new URI(url.replaceFirst("/+$", ""));
            }
        } catch (URISyntaxException e) {
            // Said below.
        }
        throw new IllegalArgumentException("expected a URL such as http://localhost:9200");
    }
}
