package dev.weir.connectors.http;

import dev.weir.bloblang.Interpolation;
import dev.weir.connectors.metadata.MetadataFilter;
import dev.weir.connectors.oauth.OAuth2Fields;
import dev.weir.connectors.tls.TlsBlock;
import dev.weir.oauth.TokenEndpoint;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.RateLimit;
import dev.weir.pipeline.api.Resource;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The fields that the {@code http} processor and the {@code http_client} input and output share. */
final class ClientFields {
    static final Field<Interpolation> URL = Field.required(
            "url",
            Type.interpolation().convert(url -> {
                url.constant().ifPresent(HttpUrl::parse);
                return url;
            }),
            "Where to send each request.");
    static final Field<String> VERB =
            Field.withDefault("verb", Type.string().convert(ClientFields::verb), "POST", "The method.");
    static final Field<String> INPUT_VERB =
            Field.withDefault("verb", Type.string().convert(ClientFields::verb), "GET", "The method.");
    static final Field<Map<String, Interpolation>> HEADERS =
            Field.withDefault("headers", Type.mapOf(Type.interpolation()), "{}", "Headers of each request.");
    static final Field<MetadataFilter> METADATA =
            MetadataFilter.including("metadata", "Which metadata to send as headers.");
    static final Field<MetadataFilter> EXTRACT_HEADERS = MetadataFilter.including(
            "extract_headers",
            "Which response headers, by their names in lower case, become metadata, also after an error status.");
    static final Field<Duration> TIMEOUT = Field.withDefault("timeout", Type.duration(), "5s", "For each attempt.");
    static final Field<Integer> RETRIES =
            Field.withDefault("retries", Type.integer(0), "3", "Further attempts before a request has failed.");
    static final Field<Duration> RETRY_PERIOD =
            Field.withDefault("retry_period", Type.duration(), "1s", "The wait between attempts.");
    static final Field<Duration> MAX_RETRY_BACKOFF =
            Field.withDefault("max_retry_backoff", Type.duration(), "300s", "The longest wait between attempts.");
    static final Field<List<Integer>> BACKOFF_ON = statuses("backoff_on", "[429]", "Statuses that double the wait.");
    static final Field<List<Integer>> DROP_ON =
            statuses("drop_on", "[]", "Statuses that fail with no further attempt.");
    static final Field<List<Integer>> SUCCESSFUL_ON = statuses("successful_on", "[]", "Statuses that count as 2xx do.");
    static final Field<Boolean> FOLLOW_REDIRECTS = Field.withDefault(
            "follow_redirects",
            Type.bool(),
            "true",
            "Never from HTTPS to HTTP, and in an output only 307 and 308. Another host gets no credentials.");
    static final Field<Optional<HttpUrl>> PROXY_URL =
            Field.optional("proxy_url", Type.string().convert(HttpUrl::parse), "An HTTP proxy.");
    static final Field<Optional<Interpolation>> PAYLOAD =
            Field.optional("payload", Type.interpolation(), "The body to send in place of the message.");
    static final Field<Boolean> BATCH_AS_MULTIPART =
            Field.withDefault("batch_as_multipart", Type.bool(), "false", "Send a batch as one multipart request.");

    static final Field<Interpolation> PART_TYPE =
            Field.withDefault("content_type", Type.interpolation(), "", "The part's `Content-Type`.");
    static final Field<Interpolation> PART_DISPOSITION =
            Field.withDefault("content_disposition", Type.interpolation(), "", "Its `Content-Disposition`.");
    static final Field<Interpolation> PART_BODY = Field.withDefault("body", Type.interpolation(), "", "Its content.");

    private static final Field<Boolean> ENABLED =
            Field.withDefault("enabled", Type.bool(), "false", "Whether to use it.");
    private static final Field<String> USERNAME = Field.withDefault("username", Type.string(), "", "The user.");
    private static final Field<Secret> PASSWORD = Field.withDefault("password", Type.secret(), "", "The password.");
    static final Field<Optional<String>> BASIC_AUTH = Field.withDefault(
            "basic_auth",
            Type.block(ENABLED, USERNAME, PASSWORD)
                    .convert(config -> Optional.of(config.get(USERNAME) + ":"
                                    + config.get(PASSWORD).reveal())
                            .filter(unused -> config.get(ENABLED))),
            "{}",
            "Basic authentication.");

    static final Field<Optional<TokenEndpoint>> OAUTH2 = Field.withDefault(
            "oauth2",
            Type.block(OAuth2Fields.ALL)
                    .convert(block ->
                            Optional.of(block).filter(OAuth2Fields::isEnabled).map(OAuth2Fields::endpointOf)),
            "{}",
            "Get a bearer token by the client credentials grant, and renew it.");
    static final Field<Optional<Resource<RateLimit>>> RATE_LIMIT = Field.optional(
            "rate_limit", Type.rateLimit(), "One of the `rate_limit_resources`, which each request waits for.");

    private ClientFields() {}

    private static String verb(String verb) {
        if (!verb.matches("[\\w-]+")) {
            throw new IllegalArgumentException("expected a method, such as POST");
        }
        return verb;
    }

    private static Field<List<Integer>> statuses(String name, String defaultText, String doc) {
        return Field.withDefault(name, Type.listOf(Type.integer(100, 599)), defaultText, doc);
    }

    static Type<Config> with(Field<?>... own) {
        return block(
                VERB,
                Stream.concat(Stream.of(BATCH_AS_MULTIPART), Stream.of(own)).toList());
    }

    static Type<Config> block(Field<String> verb, List<Field<?>> own) {
        List<Field<?>> fields = new ArrayList<>(List.of(
                URL,
                verb,
                HEADERS,
                METADATA,
                EXTRACT_HEADERS,
                PAYLOAD,
                TIMEOUT,
                RETRIES,
                RETRY_PERIOD,
                MAX_RETRY_BACKOFF,
                BACKOFF_ON,
                DROP_ON,
                SUCCESSFUL_ON,
                FOLLOW_REDIRECTS,
                PROXY_URL,
                RATE_LIMIT,
                BASIC_AUTH,
                OAuth1Signer.FIELD,
                OAUTH2,
                SignedJwt.FIELD,
                TlsBlock.FIELD));
        fields.addAll(own);
        Stream.of("digest_auth", "negotiate")
                .forEach(name -> fields.add(Field.unsupported(name, "Set an Authorization header.")));

        Stream.of("dump_request_log_level", "transport", "disable_http2")
                .forEach(name -> fields.add(Field.tuning(name)));
        return Type.block(fields);
    }
}
