package dev.weir.broker.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.Key;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jose4j.json.JsonUtil;
import org.jose4j.jwk.EcJwkGenerator;
import org.jose4j.jwk.JsonWebKey;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.PublicJsonWebKey;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.keys.EllipticCurves;
import org.jose4j.lang.JoseException;

/** An OpenID Connect provider on loopback, which signs whatever a test asks for and can fail. */
final class TestProvider implements AutoCloseable {
    final AtomicInteger keyFetches = new AtomicInteger();
    final PublicJsonWebKey key = newKey("first");
    volatile List<JsonWebKey> published = List.of(key);
    volatile int status = 200;

    /** Requests for keys are answered once it is complete. */
    volatile CompletableFuture<Void> release = CompletableFuture.completedFuture(null);

    private final HttpServer server;

    TestProvider() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext(
                "/.well-known/openid-configuration",
                call -> answer(call, JsonUtil.toJson(Map.of("issuer", issuer(), "jwks_uri", issuer() + "/keys"))));
        server.createContext("/keys", call -> {
            keyFetches.incrementAndGet();
            release.join();
            answer(call, new JsonWebKeySet(published).toJson(JsonWebKey.OutputControlLevel.INCLUDE_SYMMETRIC));
        });
        server.start();
    }

    private void answer(HttpExchange call, String json) throws IOException {
        try (call) {
            call.sendResponseHeaders(status, 0);
            call.getResponseBody().write(json.getBytes(UTF_8));
        }
    }

    String issuer() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    static PublicJsonWebKey newKey(String id) {
        try {
            PublicJsonWebKey key = EcJwkGenerator.generateJwk(EllipticCurves.P256);
            key.setKeyId(id);
            return key;
        } catch (JoseException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The claims of a good token for ada, changed by names and values in turn. A null value removes its claim. */
    Map<String, Object> claims(Object... changes) {
        Map<String, Object> claims = new HashMap<>(Map.of(
                "iss",
                issuer(),
                "aud",
                "weir",
                "sub",
                "ada",
                "exp",
                Instant.now().getEpochSecond() + 3600));
        for (int i = 0; i < changes.length; i += 2) {
            claims.put((String) changes[i], changes[i + 1]);
        }
        claims.values().removeIf(Objects::isNull);
        return claims;
    }

    String token(Object... changes) {
        return sign(key, claims(changes));
    }

    static String sign(PublicJsonWebKey key, Map<String, Object> claims) {
        return sign("ES256", key.getKeyId(), key.getPrivateKey(), claims);
    }

    static String sign(String algorithm, String keyId, Key key, Map<String, Object> claims) {
        var signature = new JsonWebSignature();
        signature.setAlgorithmHeaderValue(algorithm);
        if (keyId != null) {
            signature.setKeyIdHeaderValue(keyId);
        }
        signature.setKey(key);
        signature.setPayload(JsonUtil.toJson(claims));
        try {
            return signature.getCompactSerialization();
        } catch (JoseException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        release.complete(null);
        server.stop(0);
    }
}
