package dev.weir.broker.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.broker.access.oidc.TokenVerdict;
import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jose4j.json.JsonUtil;
import org.jose4j.jwk.JsonWebKey;
import org.jose4j.jwk.OctJwkGenerator;
import org.jose4j.jwk.PublicJsonWebKey;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokenLoginTest {
    private static final String UNKNOWN_KEY = "no key of the provider has signed";

    private final TestProvider provider = new TestProvider();

    @TempDir
    Path dataDir;

    private TestBroker broker;

    private void start(String... more) {
        Stream<String> always = Stream.of(
                "enable_sasl=true",
                "bootstrap_user=admin:admin",
                "oidc_issuer=" + provider.issuer(),
                "oidc_audience=other,weir");
        broker =
                TestBroker.start(dataDir, Stream.concat(always, Stream.of(more)).toArray(String[]::new));
    }

    @AfterEach
    void stop() {
        try (provider) {
            if (broker != null) {
                broker.close();
            }
        }
    }

    private static Errors handshake(RawClient client, String mechanism) {
        return Errors.forCode(
                client.call(new SaslHandshakeRequestData().setMechanism(mechanism), 1, SaslHandshakeResponseData.class)
                        .errorCode());
    }

    private static void begin(RawClient client, String message) {
        assertThat(handshake(client, "OAUTHBEARER")).isEqualTo(Errors.NONE);
        client.send(new SaslAuthenticateRequestData().setAuthBytes(message.getBytes(UTF_8)), 2);
    }

    private static String message(String token) {
        return "n,,\1auth=Bearer " + token + "\1\1";
    }

    private static SaslAuthenticateResponseData logIn(RawClient client, String token) {
        begin(client, message(token));
        return client.receive(SaslAuthenticateResponseData.class);
    }

    /** Empty if the token logs in. */
    private String refusalOf(String token) {
        return answerTo(message(token));
    }

    private String answerTo(String message) {
        RawClient client = broker.connect();
        begin(client, message);
        var response = client.receive(SaslAuthenticateResponseData.class);
        if (response.errorCode() == 0) {
            return "";
        }
        assertThat(response.errorCode()).isEqualTo(Errors.SASL_AUTHENTICATION_FAILED.code());
        assertThat(client.isClosedByBroker()).isTrue();
        return response.errorMessage();
    }

    private static List<String> topicsSeenBy(RawClient client) {
        return client.call(new MetadataRequestData().setTopics(null), 12, MetadataResponseData.class).topics().stream()
                .filter(topic -> !topic.isInternal())
                .map(MetadataResponseData.MetadataResponseTopic::name)
                .toList();
    }

    private static long inSeconds(long seconds) {
        return Instant.now().getEpochSecond() + seconds;
    }

    @Test
    void eachClaimIsCheckedAndARefusalNamesIt() {
        start();

        assertThat(List.of(
                        provider.token(),
                        provider.token("aud", List.of("billing", "weir")),
                        provider.token("nbf", inSeconds(20)),
                        provider.token("exp", inSeconds(1000L * 365 * 86_400)),
                        provider.token("groups", "g".repeat(11_000))))
                .allSatisfy(token -> assertThat(refusalOf(token)).isEmpty());
        Map.of(
                        provider.token("iss", provider.issuer() + "/"), "issuer",
                        provider.token("iss", null), "issuer",
                        provider.token("aud", "billing"), "audience",
                        provider.token("aud", null), "audience",
                        provider.token("exp", inSeconds(-31)), "has expired",
                        provider.token("exp", null), "no expiry",
                        provider.token("nbf", inSeconds(600)), "not valid yet",
                        provider.token("sub", null), "claim 'sub'",
                        provider.token("sub", "ada\nINFO forged"), "claim 'sub'",
                        provider.token("sub", "admin"), "only by password")
                .forEach((token, reason) -> assertThat(refusalOf(token))
                        .contains(reason)
                        .doesNotContain(token.substring(token.lastIndexOf('.'))));
    }

    @Test
    void onlyAPrivateKeyOfTheProviderSigns() {
        JsonWebKey shared = OctJwkGenerator.generateJwk(256);
        shared.setKeyId("shared");
        PublicJsonWebKey second = TestProvider.newKey("second");
        provider.published = List.of(provider.key, shared, second);
        start();
        Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
        String claims = base64.encodeToString(JsonUtil.toJson(provider.claims()).getBytes(UTF_8));

        assertThat(refusalOf(TestProvider.sign("ES256", null, second.getPrivateKey(), provider.claims())))
                .as("a token need not name its key")
                .isEmpty();
        assertThat(refusalOf(TestProvider.sign(TestProvider.newKey("first"), provider.claims("aud", "billing"))))
                .as("a forger learns nothing of the claims")
                .contains(UNKNOWN_KEY);
        assertThat(List.of(
                        base64.encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8)) + "." + claims + ".",
                        TestProvider.sign("HS256", "shared", shared.getKey(), provider.claims()),
                        base64.encodeToString("[".repeat(9000).getBytes(UTF_8)) + "." + claims + ".AAAA",
                        "opaque"))
                .allSatisfy(token -> assertThat(refusalOf(token)).contains("not a JSON Web Token"));
        assertThat(answerTo("n,a=ada,\1auth=Bearer " + provider.token() + "\1trace=7\1\1"))
                .isEmpty();
        assertThat(answerTo("n,a=admin,\1auth=Bearer " + provider.token() + "\1\1"))
                .contains("only as its token's user");
        assertThat(answerTo("\0ada\0ada")).contains("not of the form");
    }

    @Test
    void theChosenClaimNamesTheUserOfAclsAndNeedsNoStoredUser() {
        start("oidc_user_claim=https://example.com/name");
        broker.createTopic("hers", 1);
        broker.createTopic("his", 1);
        broker.setAcls("ALLOW User:grace DESCRIBE TOPIC hers", "ALLOW User:ada DESCRIBE TOPIC his");
        RawClient client = broker.connect();

        logIn(client, provider.token("https://example.com/name", "grace"));

        assertThat(topicsSeenBy(client)).containsExactly("hers");
        assertThat(refusalOf(provider.token("https://example.com/name", List.of("grace"))))
                .contains("no name in the claim");
    }

    @Test
    void aNodeWithoutPasswordsStartsOnlyIfSomebodyCanAdministerIt() {
        assertThatThrownBy(() -> start("bootstrap_user=")).hasMessageContaining("name a token's user in superusers");
        start("bootstrap_user=", "superusers=ada");

        assertThat(refusalOf(provider.token())).isEmpty();
    }

    @Test
    void aNewKeyWorksAtOnceAndAWithdrawnOneStops() {
        start();
        assertThat(refusalOf(provider.token())).isEmpty();
        PublicJsonWebKey next = TestProvider.newKey("next");

        provider.published = List.of(next);

        assertThat(refusalOf(TestProvider.sign(next, provider.claims()))).isEmpty();
        assertThat(refusalOf(provider.token())).contains(UNKNOWN_KEY);
    }

    @Test
    void aWithdrawnKeyStopsEvenIfNobodyUsesANewOne() {
        start("oidc_keys_refresh_ms=1000", "oidc_jwks_url=" + provider.issuer() + "/keys");
        assertThat(refusalOf(provider.token())).isEmpty();

        provider.published = List.of();

        await().atMost(Duration.ofSeconds(60))
                .until(() -> refusalOf(provider.token()).contains(UNKNOWN_KEY));
    }

    @Test
    void aFloodOfUnknownKeysCostsTheProviderOneFetchASecond() {
        long startNanos = System.nanoTime();
        start();
        String token = TestProvider.sign(TestProvider.newKey("stranger"), provider.claims());

        List<CompletableFuture<TokenVerdict>> verdicts = IntStream.range(0, 300)
                .mapToObj(i -> broker.broker().access().verifyToken(token, System.currentTimeMillis()))
                .toList();

        assertThat(verdicts).map(TestBroker::get).hasOnlyElementsOfType(TokenVerdict.Refused.class);
        assertThat(provider.keyFetches)
                .hasValueBetween(1, 1 + (int) TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos));
    }

    @Test
    void aProviderThatHangsHoldsUpOnlyTheTokensThatNeedIt() {
        start("shards=1");
        assertThat(refusalOf(provider.token())).isEmpty();
        broker.connectAs("admin");
        PublicJsonWebKey next = TestProvider.newKey("next");
        provider.published = List.of(provider.key, next);
        provider.release = new CompletableFuture<>();
        int fetches = provider.keyFetches.get();
        RawClient waiting = broker.connect();
        begin(waiting, message(TestProvider.sign(next, provider.claims())));
        await().atMost(Duration.ofSeconds(60)).until(() -> provider.keyFetches.get() > fetches);

        assertThat(topicsSeenBy(broker.connectAs("admin"))).isEmpty();
        assertThat(refusalOf(provider.token())).isEmpty();
        provider.release.complete(null);

        assertThat(waiting.receive(SaslAuthenticateResponseData.class).errorCode())
                .as("it was still waiting, so the others did not queue behind its fetch")
                .isZero();
    }

    @Test
    void whileTheProviderFailsKnownKeysHoldAndOtherTokensAreNotRefusedForGood() {
        start();
        assertThat(refusalOf(provider.token())).isEmpty();
        PublicJsonWebKey next = TestProvider.newKey("next");
        provider.published = List.of(next);
        provider.status = 500;
        RawClient early = broker.connect();

        begin(early, message(TestProvider.sign(next, provider.claims())));

        assertThat(early.isClosedByBroker()).as("closed with no answer").isTrue();
        assertThat(refusalOf(provider.token())).isEmpty();
        provider.status = 200;
        assertThat(refusalOf(TestProvider.sign(next, provider.claims()))).isEmpty();
    }

    @Test
    void aDiscoveryDocumentOfAnotherIssuerGivesNoKeys() {
        String other = provider.issuer() + "/";
        start("oidc_issuer=" + other);

        assertThat(TestBroker.get(
                        broker.broker().access().verifyToken(provider.token("iss", other), System.currentTimeMillis())))
                .isInstanceOf(TokenVerdict.Undecided.class);
        assertThat(provider.keyFetches).hasValue(0);
    }

    @Test
    void aSessionEndsWithItsTokenUnlessItsClientLogsInAgain() {
        start();
        assertThat(refusalOf(provider.token())).isEmpty();
        broker.stopClock();
        // Within the allowance for skew, which leaves it at most a second.
        String brief = provider.token("exp", broker.now().getEpochSecond() - 29);
        RawClient careless = broker.connect();
        RawClient careful = broker.connect();
        assertThat(logIn(careless, brief).sessionLifetimeMs()).isBetween(1L, 1000L);
        assertThat(logIn(careful, brief).sessionLifetimeMs()).isBetween(1L, 1000L);
        long startNanos = System.nanoTime();

        assertThat(logIn(careful, brief).errorCode()).isZero();
        assertThat(logIn(careful, provider.token()).sessionLifetimeMs()).isBetween(3_500_000L, 3_700_000L);

        assertThat(Duration.ofNanos(System.nanoTime() - startNanos))
                .as("logins are a second apart")
                .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
        assertThat(topicsSeenBy(careful)).isEmpty();
        careless.send(new MetadataRequestData(), 12);
        assertThat(careless.isClosedByBroker()).isTrue();
    }

    @Test
    void reauthenticationKeepsTheUserAndTheMechanism() {
        start("kafka_sasl_max_reauth_ms=600000");
        List<RawClient> clients = Stream.generate(broker::connect).limit(3).toList();
        assertThat(clients)
                .map(client -> logIn(client, provider.token()).sessionLifetimeMs())
                .containsOnly(600_000L);

        assertThat(logIn(clients.get(0), provider.token("sub", "grace")).errorMessage())
                .contains("cannot change its user");
        assertThat(logIn(clients.get(1), provider.token("aud", "billing")).errorMessage())
                .contains("audience");
        assertThat(handshake(clients.get(2), "PLAIN")).isEqualTo(Errors.UNSUPPORTED_SASL_MECHANISM);
        assertThat(clients).allMatch(RawClient::isClosedByBroker);
    }
}
