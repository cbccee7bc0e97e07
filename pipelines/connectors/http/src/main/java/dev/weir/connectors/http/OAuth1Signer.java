package dev.weir.connectors.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs requests with HMAC-SHA1, as RFC 5849 says. */
final class OAuth1Signer {
    private static final Field<Boolean> ENABLED =
            Field.withDefault("enabled", Type.bool(), "false", "Whether to use it.");
    private static final Field<String> CONSUMER_KEY =
            Field.withDefault("consumer_key", Type.string(), "", "Names the client.");
    private static final Field<Secret> CONSUMER_SECRET =
            Field.withDefault("consumer_secret", Type.secret(), "", "Its secret.");
    private static final Field<Secret> TOKEN =
            Field.withDefault("access_token", Type.secret(), "", "Stands for the user, if there is one.");
    private static final Field<Secret> TOKEN_SECRET =
            Field.withDefault("access_token_secret", Type.secret(), "", "Its secret.");

    static final Field<Optional<OAuth1Signer>> FIELD = Field.withDefault(
            "oauth",
            Type.block(ENABLED, CONSUMER_KEY, CONSUMER_SECRET, TOKEN, TOKEN_SECRET)
                    .convert(block -> Optional.of(new OAuth1Signer(
                                    block.get(CONSUMER_KEY),
                                    block.get(CONSUMER_SECRET).reveal(),
                                    block.get(TOKEN).reveal(),
                                    block.get(TOKEN_SECRET).reveal()))
                            .filter(unused -> block.get(ENABLED))),
            "{}",
            "Sign each request by OAuth 1.");

    private final String consumerKey;
    private final String token;
    private final SecretKeySpec key;

    OAuth1Signer(String consumerKey, String consumerSecret, String token, String tokenSecret) {
        this.consumerKey = consumerKey;
        this.token = token;
        this.key = new SecretKeySpec(
                (encoded(consumerSecret) + "&" + encoded(tokenSecret)).getBytes(US_ASCII), "HmacSHA1");
    }

    /** The value of the header {@code Authorization}. */
    String authorize(ClientRequest request) {
        return authorize(
                request,
                Instant.now().getEpochSecond(),
                UUID.randomUUID().toString().replace("-", ""));
    }

    String authorize(ClientRequest request, long seconds, String nonce) {
        Map<String, String> own = new TreeMap<>(Map.of(
                "oauth_consumer_key",
                encoded(consumerKey),
                "oauth_nonce",
                nonce,
                "oauth_signature_method",
                "HMAC-SHA1",
                "oauth_timestamp",
                Long.toString(seconds),
                "oauth_version",
                "1.0"));
        if (!token.isEmpty()) {
            own.put("oauth_token", encoded(token));
        }
        List<Map.Entry<String, String>> signed = new ArrayList<>(own.entrySet());
        addForm(request.url().query(), signed);
        String type = request.headers().getOrDefault("Content-Type", "").toLowerCase(Locale.ROOT);
        if (type.startsWith("application/x-www-form-urlencoded")) {
            addForm(Json.toText(request.body()), signed);
        }
        String parameters = signed.stream()
                .sorted(Map.Entry.<String, String>comparingByKey().thenComparing(Map.Entry.comparingByValue()))
                .map(parameter -> parameter.getKey() + "=" + parameter.getValue())
                .collect(Collectors.joining("&"));
        String base = request.verb() + "&"
                + encoded(request.url().origin() + request.url().path()) + "&" + encoded(parameters);
        own.put("oauth_signature", encoded(signatureOf(base)));
        return own.entrySet().stream()
                .map(parameter -> parameter.getKey() + "=\"" + parameter.getValue() + "\"")
                .collect(Collectors.joining(", ", "OAuth ", ""));
    }

    private String signatureOf(String base) {
        try {
            Mac mac = Mac.getInstance(key.getAlgorithm());
            mac.init(key);
            return Base64.getEncoder().encodeToString(mac.doFinal(base.getBytes(US_ASCII)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has HmacSHA1", e);
        }
    }

    private static void addForm(String form, List<Map.Entry<String, String>> parameters) {
        for (String pair : form.replace("+", "%20").split("&", -1)) {
            if (!pair.isEmpty()) {
                String[] sides = pair.split("=", 2);
                parameters.add(Map.entry(
                        encoded(HttpUrl.unescape(sides[0])),
                        sides.length < 2 ? "" : encoded(HttpUrl.unescape(sides[1]))));
            }
        }
    }

    /** The RFC's escaping differs from that of a form in three characters. */
    private static String encoded(String text) {
        return URLEncoder.encode(HeaderBytes.octets(text), ISO_8859_1)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replace("%7E", "~");
    }
}
