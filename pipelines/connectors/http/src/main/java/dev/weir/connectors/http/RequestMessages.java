package dev.weir.connectors.http;

import static java.util.Objects.requireNonNullElse;

import dev.weir.connectors.metadata.CredentialMetadata;
import dev.weir.pipeline.api.Message;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.server.Request;

/** The messages of a request, with the metadata that Benthos gives them. */
final class RequestMessages {
    private static final List<String> CREDENTIAL_HEADERS = List.of("Authorization", "Proxy-Authorization", "Cookie");

    private static final Pattern LONGEST_ZEROS = Pattern.compile("(?:^|:)(0(?::0)+)(?::|$)(?!.*\\b\\1:0\\b)");

    private RequestMessages() {}

    /** Throws {@link IOException} if the body is multipart and malformed. */
    static List<Message> of(Request request, String path, Map<String, String> pathParameters, byte[] body)
            throws IOException {
        Map<String, String> metadata = new LinkedHashMap<>();
        for (HttpField header : request.getHeaders()) {
            metadata.putIfAbsent(canonical(header.getName()), HeaderBytes.text(header.getValue()));
        }
        metadata.putAll(queryOf(request));
        metadata.putAll(pathParameters);

        Map<String, String> secret = new HashMap<>();
        CREDENTIAL_HEADERS.stream().filter(metadata::containsKey).forEach(name -> secret.put(name, metadata.get(name)));
        for (HttpCookie cookie : Request.getCookies(request)) {
            secret.put(cookie.getName(), HeaderBytes.text(cookie.getValue()));
        }
        metadata.putAll(secret);

        var sender = (InetSocketAddress) request.getConnectionMetaData().getRemoteSocketAddress();
        // These go in last, so that a client cannot forge them.
        Map<String, String> own = Map.of(
                "http_server_user_agent",
                        HeaderBytes.text(requireNonNullElse(request.getHeaders().get("User-Agent"), "")),
                "http_server_request_path", path,
                "http_server_verb", request.getMethod(),
                "http_server_remote_ip", textOf(sender.getAddress()));
        metadata.putAll(own);
        secret.keySet().removeAll(own.keySet());

        CredentialMetadata credentials = new CredentialMetadata(secret);
        Map<String, Object> shared = Collections.unmodifiableMap(metadata);
        return Multipart.split(request.getHeaders().get("Content-Type"), body).stream()
                .map(part -> credentials.mark(Message.of(part, shared)))
                .toList();
    }

    /** The first value of each parameter. */
    private static Map<String, String> queryOf(Request request) {
        Map<String, String> parameters = new LinkedHashMap<>();
        String query = requireNonNullElse(request.getHttpURI().getQuery(), "");
        for (String pair : query.replace('+', ' ').split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (!pair.isEmpty()) {
                parameters.putIfAbsent(HttpUrl.unescape(sides[0]), sides.length == 1 ? "" : HttpUrl.unescape(sides[1]));
            }
        }
        return parameters;
    }

    /** Go writes the longest run of an IPv6 address's zeros as {@code ::}, and Java does not. */
    static String textOf(InetAddress address) {
        return LONGEST_ZEROS.matcher(address.getHostAddress()).replaceFirst("::");
    }

    /** As Go writes a header's name: {@code Content-Type}. */
    private static String canonical(String name) {
        char[] letters = name.toLowerCase(Locale.ROOT).toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = i == 0 || letters[i - 1] == '-' ? Character.toUpperCase(letters[i]) : letters[i];
        }
        return new String(letters);
    }
}
