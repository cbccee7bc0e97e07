package dev.weir.connectors.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.net.URLDecoder;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The metadata that Benthos gives the messages of a request. */
final class RequestMetadata {
    private RequestMetadata() {}

    static Map<String, Object> of(HttpExchange request, Map<String, String> pathParameters) {
        Map<String, Object> metadata = new LinkedHashMap<>();
        request.getRequestHeaders().forEach((name, values) -> metadata.put(canonical(name), values.get(0)));
        addPairs(request.getRequestURI().getRawQuery(), "&", part -> URLDecoder.decode(part, UTF_8), metadata);
        metadata.putAll(pathParameters);
        addPairs(request.getRequestHeaders().getFirst("Cookie"), ";", String::strip, metadata);
        // These go in last, so that a client cannot forge them.
        metadata.put(
                "http_server_user_agent",
                Objects.toString(request.getRequestHeaders().getFirst("User-Agent"), ""));
        metadata.put("http_server_request_path", request.getRequestURI().getPath());
        metadata.put("http_server_verb", request.getRequestMethod());
        metadata.put(
                "http_server_remote_ip", request.getRemoteAddress().getAddress().getHostAddress());
        return Collections.unmodifiableMap(metadata);
    }

    /** As Go writes a header's name: {@code Content-Type}. */
    private static String canonical(String name) {
        char[] letters = name.toLowerCase(Locale.ROOT).toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = i == 0 || letters[i - 1] == '-' ? Character.toUpperCase(letters[i]) : letters[i];
        }
        return new String(letters);
    }

    private static void addPairs(
            @Nullable String pairs, String separator, UnaryOperator<String> decode, Map<String, Object> metadata) {
        Map<String, String> firstOfEach = new LinkedHashMap<>();
        for (String pair : pairs == null ? new String[0] : pairs.split(separator, -1)) {
            String[] sides = pair.split("=", 2);
            if (!pair.isBlank()) {
                firstOfEach.putIfAbsent(decode.apply(sides[0]), sides.length == 1 ? "" : decode.apply(sides[1]));
            }
        }
        metadata.putAll(firstOfEach);
    }
}
