package dev.weir.connectors.http;

import static dev.weir.connectors.http.ScriptedServer.response;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignedRequestsTest {
    private static final String OAUTH = "oauth: {enabled: true, consumer_key: me, consumer_secret: hush-hush}";

    private final ComponentTester tester = new ComponentTester();

    @AfterEach
    void stop() {
        tester.close();
    }

    private static String found(String regex, String text) {
        Matcher matcher = Pattern.compile(regex).matcher(text);
        assertThat(matcher.find()).as(text).isTrue();
        return matcher.group(1);
    }

    private static ClientRequest request(String verb, String url, String type, String body) {
        return new ClientRequest(
                verb, HttpUrl.parse(url), Map.of("Content-Type", type), body.getBytes(UTF_8), Set.of());
    }

    private void send(String url, String fields) throws InterruptedException {
        assertThat(tester.processor("http: {url: '%s', retries: 0, timeout: 1m, %s}".formatted(url, fields))
                        .process(List.of(Message.of("sent")))
                        .get(0)
                        .get(0)
                        .error())
                .isNull();
    }

    /** The figures are those of appendix A.5 of OAuth Core 1.0. Nothing is sent. */
    @ParameterizedTest
    @CsvSource({
        "?file=vacation.jpg&size=original, text/plain, size=ignored",
        "?file=%76acation.jpg, application/x-www-form-urlencoded; charset=utf-8, size=original"
    })
    void anOAuthSignatureCoversTheQueryAndAForm(String query, String type, String body) {
        assertThat(new OAuth1Signer("dpf43f3p2l4k3l03", "kd94hf93k423kf44", "nnch734d00sl2jdk", "pfkkdhi9sl3r4s00")
                        .authorize(
                                request("GET", "http://photos.example.net:80/photos" + query, type, body),
                                1191242096,
                                "kllo9940pd9333jh"))
                .startsWith("OAuth ")
                .contains("oauth_signature=\"tR3%2BTy81lMeYAr%2FFid0kMTYa%2FWM%3D\"");
    }

    @Test
    void aRedirectIsSignedAnewUnlessItLeavesTheServer() throws Exception {
        try (ScriptedServer other = new ScriptedServer(request -> response("200 OK", ""));
                ScriptedServer first = new ScriptedServer(request ->
                        response("307 Go", "", "Location: " + (request.startsWith("POST /a") ? "/b" : other.url())))) {
            send(first.url() + "/a", OAUTH);

            String second = first.requests.get(1);
            assertThat(second)
                    .contains(new OAuth1Signer("me", "hush-hush", "", "")
                            .authorize(
                                    request("POST", first.url() + "/b", "", ""),
                                    Long.parseLong(found("oauth_timestamp=\"(\\d+)", second)),
                                    found("oauth_nonce=\"(\\w+)", second)));
            assertThat(first.requests.get(0))
                    .contains("oauth_signature=")
                    .doesNotContain(found("oauth_nonce=\"(\\w+)", second));
            assertThat(other.requests).singleElement().asString().doesNotContainIgnoringCase("oauth");
        }
    }

    @ParameterizedTest
    @CsvSource({"RS256, RSA, SHA256withRSA, ''", "RS512, RSA, SHA512withRSA, 'RSA '", "EdDSA, Ed25519, Ed25519, ''"})
    void aJwtHasItsClaimsAndASignatureThatVerifies(
            String method, String family, String algorithm, String form, @TempDir Path folder) throws Exception {
        KeyPair keys = KeyPairGenerator.getInstance(family).generateKeyPair();
        byte[] der = keys.getPrivate().getEncoded();
        // A key in PKCS #1 is what follows these bytes of one in PKCS #8.
        int wrapping = form.isEmpty() ? 0 : 26;
        Path file = Files.writeString(
                folder.resolve("key"),
                "-----BEGIN %sPRIVATE KEY-----\n%s\n-----END %1$sPRIVATE KEY-----\n"
                        .formatted(
                                form,
                                Base64.getMimeEncoder().encodeToString(Arrays.copyOfRange(der, wrapping, der.length))));
        String jwt =
                "jwt: {enabled: true, signing_method: %s, private_key_file: '%s', headers: {kid: k}, claims: {exp: 7, aud: [a], sub: '7'}}";
        try (ScriptedServer server = new ScriptedServer(request -> response("200 OK", ""))) {
            send(server.url(), jwt.formatted(method, file));

            String[] parts = found("Authorization: Bearer (\\S+)", server.requests.get(0))
                    .split("\\.", -1);
            assertThat(Base64.getUrlDecoder().decode(parts[0]))
                    .asString(UTF_8)
                    .isEqualTo("{\"alg\":\"" + method + "\",\"kid\":\"k\",\"typ\":\"JWT\"}");
            assertThat(Base64.getUrlDecoder().decode(parts[1]))
                    .asString(UTF_8)
                    .isEqualTo("{\"aud\":[\"a\"],\"exp\":7,\"sub\":\"7\"}");
            Signature check = Signature.getInstance(algorithm);
            check.initVerify(keys.getPublic());
            check.update((parts[0] + "." + parts[1]).getBytes(UTF_8));
            assertThat(check.verify(Base64.getUrlDecoder().decode(parts[2]))).isTrue();
            assertThatThrownBy(() -> send(server.url(), jwt.formatted(family.equals("RSA") ? "EdDSA" : "RS256", file)))
                    .hasStackTraceContaining("holds no unencrypted");
        }
    }

    @Test
    void aWebSocketSignsItsOpeningRequest() throws Exception {
        try (ScriptedServer server = new ScriptedServer(request -> response("403 No", ""))) {
            assertThatThrownBy(() -> tester.output("websocket: {url: '%s', %s}"
                                    .formatted(server.url().replace("http", "ws"), OAUTH))
                            .connect())
                    .hasStackTraceContaining("403");
            assertThat(server.requests.get(0)).contains("Authorization: OAuth oauth_consumer_key=\"me\"");
        }
    }

    @ParameterizedTest
    @CsvSource({"http://me:hush-hush@127.0.0.1:1", "https://127.0.0.1:1"})
    void aWebSocketRefusesAProxyThatItWouldMisuse(String proxy) {
        assertThatThrownBy(
                        () -> tester.output("websocket: {url: 'ws://127.0.0.1:1', proxy_url: '%s'}".formatted(proxy)))
                .hasMessageContaining("proxy without a login")
                .hasMessageNotContaining("hush");
    }
}
