package dev.weir.connectors.http;

import static dev.weir.connectors.http.ClientFields.BASIC_AUTH;
import static dev.weir.connectors.http.ClientFields.HEADERS;
import static dev.weir.connectors.http.ClientFields.METADATA;
import static dev.weir.connectors.http.ClientFields.PART_BODY;
import static dev.weir.connectors.http.ClientFields.PART_DISPOSITION;
import static dev.weir.connectors.http.ClientFields.PART_TYPE;
import static dev.weir.connectors.http.ClientFields.PAYLOAD;
import static dev.weir.connectors.http.ClientFields.URL;
import static dev.weir.connectors.http.ClientFields.VERB;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Json;
import dev.weir.connectors.metadata.CredentialMetadata;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Message;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** What a config asks to be sent for some messages. Its headers are as {@link HeaderBytes} keeps them, and the last component names those that are {@link CredentialMetadata}. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record ClientRequest(
        String verb, HttpUrl url, Map<String, String> headers, byte[] body, Set<String> sendersCredentials) {
    private static final String CONTENT_TYPE = "Content-Type";
    private static final String BINARY = "application/octet-stream";
    private static final Pattern CREDENTIALS =
            Pattern.compile("(?i)(.*-)?auth(-.*)?|.*(authorization|cookie|token|secret|password|api[-_]?key).*");

    /**
     * Throws {@link IllegalArgumentException} if a field cannot be computed.
     *
     * @param parts the blocks of the field {@code multipart}
     * @param polls whether the messages are an input's last response, which only the fields refer to
     */
    static ClientRequest of(Config config, List<Config> parts, List<Message> messages, boolean polls) {
        HttpUrl url = HttpUrl.parse(config.get(URL).text(messages, 0));
        Map<String, String> headers = HeaderBytes.empty();
        HeaderBytes.putMetadata(headers, config.get(METADATA), messages.get(0));
        config.get(HEADERS).forEach((name, value) -> HeaderBytes.put(headers, name, value.bytes(messages, 0)));
        headers.remove("Content-Length");
        headers.remove("Transfer-Encoding");
        url.userInfo().ifPresent(user -> headers.putIfAbsent("Authorization", basic(user)));
        config.get(BASIC_AUTH).ifPresent(user -> headers.put("Authorization", basic(user)));
        if (!polls || config.isSet(PAYLOAD)) {
            headers.putIfAbsent(CONTENT_TYPE, BINARY);
        }

        byte[] body;
        if (config.isSet(PAYLOAD)) {
            body = config.get(PAYLOAD).orElseThrow().bytes(messages, 0);
        } else if (polls) {
            body = new byte[0];
        } else if (!parts.isEmpty()) {
            body = listedParts(parts, messages).finish(headers);
        } else {
            body = messages.size() == 1
                    ? messages.get(0).bytes()
                    : partForEach(config, messages).finish(headers);
        }
        Set<String> sendersCredentials = new HashSet<>();
        messages.get(0).metadata().forEach((name, value) -> {
            if (CredentialMetadata.include(messages.get(0), name, value)) {
                sendersCredentials.add(name);
            }
        });
        return new ClientRequest(
                config.get(polls ? ClientFields.INPUT_VERB : VERB).toUpperCase(Locale.ROOT),
                url,
                headers,
                body,
                sendersCredentials);
    }

    ClientRequest withBearer(String token) {
        HeaderBytes.put(headers, "Authorization", ("Bearer " + token).getBytes(UTF_8));
        return this;
    }

    /** The request that follows a redirect. Only 307 and 308 keep the method and the body. */
    ClientRequest redirected(int status, HttpUrl next) {
        Map<String, String> kept = HeaderBytes.empty();
        kept.putAll(headers);
        boolean upgraded =
                url.hasUsualPort() && next.hasUsualPort() && url.host().equals(next.host());
        if (!url.origin().equals(next.origin()) && !upgraded) {
            kept.remove("Host");
            sendersCredentials.forEach(kept::remove);
            kept.keySet().removeIf(CREDENTIALS.asMatchPredicate());
        }
        if (status == 307 || status == 308) {
            return new ClientRequest(verb, next, kept, body, sendersCredentials);
        }
        kept.keySet().removeIf(name -> name.toLowerCase(Locale.ROOT).startsWith("content-"));
        return new ClientRequest(verb.equals("HEAD") ? verb : "GET", next, kept, new byte[0], sendersCredentials);
    }

    private static Multipart listedParts(List<Config> parts, List<Message> messages) {
        Multipart body = new Multipart();
        for (Config part : parts) {
            Map<String, String> headers = HeaderBytes.empty();
            HeaderBytes.put(headers, CONTENT_TYPE, part.get(PART_TYPE).bytes(messages, 0));
            HeaderBytes.put(
                    headers, "Content-Disposition", part.get(PART_DISPOSITION).bytes(messages, 0));
            body.add(headers, part.get(PART_BODY).bytes(messages, 0));
        }
        return body;
    }

    private static Multipart partForEach(Config config, List<Message> messages) {
        Multipart body = new Multipart();
        for (int index = 0; index < messages.size(); index++) {
            Map<String, String> headers = HeaderBytes.empty();
            headers.put(CONTENT_TYPE, BINARY);
            HeaderBytes.putMetadata(headers, config.get(METADATA), messages.get(index));
            for (Map.Entry<String, Interpolation> header : config.get(HEADERS).entrySet()) {
                if (header.getKey().equalsIgnoreCase(CONTENT_TYPE)) {
                    HeaderBytes.put(headers, CONTENT_TYPE, header.getValue().bytes(messages, index));
                }
            }
            body.add(headers, messages.get(index).bytes());
        }
        return body;
    }

    static String basic(String userInfo) {
        return "Basic "
                + Base64.getEncoder().encodeToString(Json.toBytes(userInfo.contains(":") ? userInfo : userInfo + ":"));
    }
}
