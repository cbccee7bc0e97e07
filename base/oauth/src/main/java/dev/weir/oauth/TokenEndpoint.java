package dev.weir.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks a provider for a token by the client credentials grant of RFC 6749. */
public final class TokenEndpoint {
    private static final int TIMEOUT_MILLIS = 5000;
    private static final int MAX_ANSWER_BYTES = 1 << 20;
    private static final int MAX_QUOTED_CHARS = 300;

    private final URI url;
    private final String clientId;
    private final String clientSecret;
    private final Map<String, List<String>> form = new LinkedHashMap<>();

    /** A lifetime of zero means that the provider has not said. */
    record Grant(String token, Duration lifetime) {
        @Override
        public String toString() {
            return "a token for " + lifetime;
        }
    }

    private record Answer(int status, Map<String, String> fields) {}

    /** Throws {@link IllegalArgumentException} if the URL cannot be used, with the rest of a sentence about it. */
    public TokenEndpoint(
            String url,
            String clientId,
            String clientSecret,
            List<String> scopes,
            Map<String, List<String>> parameters) {
        this.url = parse(url);
        this.clientId = clientId;
        this.clientSecret = clientSecret;
        form.put("grant_type", List.of("client_credentials"));
        if (!scopes.isEmpty()) {
            form.put("scope", List.of(String.join(" ", scopes)));
        }
        form.putAll(parameters);
    }

    private static URI parse(String url) {
        try {
            URI parsed = new URI(url);
            if (parsed.getAuthority() != null
                    && String.valueOf(parsed.getScheme()).matches("(?i)https?")) {
                return parsed;
            }
        } catch (URISyntaxException malformed) {
            // Refused below, without quoting what may hold a secret.
        }
        throw new IllegalArgumentException("must be an https:// or http:// URL");
    }

    /** A source that asks this endpoint, and uses each token for a while. */
    public TokenSource tokens() {
        return new ReusedTokens(this::request, System::nanoTime);
    }

    Grant request() throws IOException {
        String basic =
                Base64.getEncoder().encodeToString((encode(clientId) + ":" + encode(clientSecret)).getBytes(UTF_8));
        Answer answer = post(form, "Basic " + basic);
        if (answer.status() == 400 || answer.status() == 401) {
            // A provider registers each client for one of the two ways. Benthos tries both too.
            Map<String, List<String>> withSecret = new LinkedHashMap<>(form);
            withSecret.put("client_id", List.of(clientId));
            withSecret.put("client_secret", List.of(clientSecret));
            Answer second = post(withSecret, null);
            // The first refusal is the telling one, unless it only objected to the way.
            boolean firstSaysMore = second.status() != 200
                    && second.fields().getOrDefault("error", "").equals("invalid_client");
            answer = firstSaysMore ? answer : second;
        }
        String token = answer.fields().get("access_token");
        if (answer.status() != 200 || token == null) {
            throw new IOException(subject() + " gave no token, but status " + answer.status() + reasonIn(answer));
        }
        String seconds = answer.fields().getOrDefault("expires_in", "");
        return new Grant(token, Duration.ofSeconds(seconds.matches("\\d{1,9}") ? Long.parseLong(seconds) : 0));
    }

    private Answer post(Map<String, List<String>> fields, @Nullable String authorization) throws IOException {
        StringJoiner body = new StringJoiner("&");
        fields.forEach((name, values) -> values.forEach(value -> body.add(encode(name) + "=" + encode(value))));
        var connection = (HttpURLConnection) url.toURL().openConnection();
        try {
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            // The secret goes to this URL and no other.
            connection.setInstanceFollowRedirects(false);
            connection.setRequestProperty("Content-Type", "application/x-www-form-urlencoded");
            connection.setRequestProperty("Accept", "application/json");
            if (authorization != null) {
                connection.setRequestProperty("Authorization", authorization);
            }
            connection.setDoOutput(true);
            connection.getOutputStream().write(body.toString().getBytes(UTF_8));
            int status = connection.getResponseCode();
            try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                return new Answer(status, in == null ? Map.of() : fieldsOf(in.readNBytes(MAX_ANSWER_BYTES)));
            }
        } catch (IOException failure) {
            throw new IOException(subject() + " did not answer: " + failure);
        } finally {
            connection.disconnect();
        }
    }

    /** The plain values at the top of a JSON object; none for anything else, such as a proxy's page. */
    private static Map<String, String> fieldsOf(byte[] json) throws IOException {
        Map<String, String> fields = new HashMap<>();
        try (JsonParser parser = new JsonFactory().createParser(json)) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                for (String name; (name = parser.nextFieldName()) != null; parser.skipChildren()) {
                    if (parser.nextToken().isScalarValue() && !parser.hasToken(JsonToken.VALUE_NULL)) {
                        fields.put(name, parser.getText());
                    }
                }
            }
            return fields;
        } catch (JsonProcessingException notJson) {
            return Map.of();
        }
    }

    private String reasonIn(Answer answer) {
        String reason = Stream.of("error", "error_description")
                .flatMap(name -> Stream.ofNullable(answer.fields().get(name)))
                .map(text -> ": " + (clientSecret.isEmpty() ? text : text.replace(clientSecret, "***")))
                .collect(Collectors.joining())
                .replaceAll("\\p{Cc}+", " ");
        return reason.substring(0, Math.min(reason.length(), MAX_QUOTED_CHARS));
    }

    /** Without the parts of a URL that may hold a secret. */
    private String subject() {
        return "the token endpoint at " + url.getRawAuthority().replaceFirst(".*@", "") + url.getRawPath();
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
