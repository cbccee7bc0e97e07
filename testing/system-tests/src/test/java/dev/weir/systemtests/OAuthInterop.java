package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.embedded.Weir;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Checkout;
import dev.weir.harness.Clients;
import dev.weir.harness.OidcProvider;
import dev.weir.harness.Program;
import dev.weir.harness.RunningProgram;
import dev.weir.harness.WeirProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stock clients, the command, the HTTP port and pipelines log in with tokens from oauth2-mock-server. */
class OAuthInterop extends SharedBroker {
    /** A brief token's two seconds and the five that the node allows for skew, so the first token is dead after this. */
    private static final int BRIEF_SESSION_SECONDS = 8;

    private Path directory;
    private OidcProvider provider;
    private CliFixture cli;

    @Override
    BrokerProcess prepare(Path home) throws Exception {
        directory = home;
        provider = OidcProvider.start(home);
        System.setProperty("org.apache.kafka.sasl.oauthbearer.allowed.urls", provider.tokenUrl());
        BrokerProcess node = serve(
                home,
                "--set=oidc_issuer=" + provider.issuer(),
                "--set=oidc_audience=weir",
                "--set=oidc_clock_skew_seconds=5",
                "--set=superusers=shop");
        cli = new CliFixture(node);
        return node.reachedBy(node.clients().as("admin", "admin", "PLAIN"));
    }

    private static BrokerProcess serve(Path home, String... options) {
        return WeirProcess.serve(
                WeirProcess.fromClassPath()
                        .withVariable("WEIR_ENABLE_SASL", "true")
                        .withVariable("WEIR_BOOTSTRAP_USER", "admin:admin")
                        // Only commands read it, so a node must not take it for a setting.
                        .withVariable("WEIR_TOKEN", "abc")
                        .withVariable("JAVA_TOOL_OPTIONS", "-Xlog:class+load:file=" + home.resolve("classes")),
                home,
                options);
    }

    @AfterAll
    void stopProvider() throws IOException {
        provider.close();
        assertThat(broker.log()).as("every token begins so").doesNotContain("eyJ");
    }

    private TopicPartition newTopic() throws Exception {
        return broker.clients().createTopic(uniqueName(), 1, Map.of()).get(0);
    }

    /** Kafka's own login, with nothing of Weir's. */
    private Map<String, String> stockLogin(String clientId, String scope) {
        return Map.of(
                "security.protocol", "SASL_PLAINTEXT",
                "sasl.mechanism", "OAUTHBEARER",
                "sasl.jaas.config", "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;",
                "sasl.login.callback.handler.class",
                        "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler",
                "sasl.oauthbearer.token.endpoint.url", provider.tokenUrl(),
                "sasl.oauthbearer.client.credentials.client.id", clientId,
                "sasl.oauthbearer.client.credentials.client.secret", OidcProvider.SECRET,
                "sasl.oauthbearer.scope", scope,
                "sasl.login.refresh.min.period.seconds", "0",
                "sasl.login.refresh.buffer.seconds", "0");
    }

    private String oauth2(String scope) {
        return "oauth2: {enabled: true, token_url: '%s', client_key: shop, client_secret: %s, scopes: [%s]}"
                .formatted(provider.tokenUrl(), OidcProvider.SECRET, scope);
    }

    private RunningProgram runPipeline(String yaml) throws Exception {
        Path config = Files.writeString(
                directory.resolve(uniqueName() + ".yaml"),
                yaml.replace("BROKERS", "['" + broker.bootstrapServers() + "']")
                        + "http: {enabled: false}\nlogger: {level: DEBUG}\n");
        return WeirProcess.fromClassPath().with("run", config.toString()).start(Path.of(config + ".log"));
    }

    private RunningProgram copy(TopicPartition from, TopicPartition to, String scope) throws Exception {
        return runPipeline("""
                input:
                  kafka: {addresses: BROKERS, topics: [%s], consumer_group: %1$s, sasl: {mechanism: OAUTHBEARER, %s}}
                output:
                  redpanda: {seed_brokers: BROKERS, topic: %s, sasl: [{mechanism: OAUTHBEARER, extensions: {trace: '7'}, %2$s}]}
                """.formatted(from.topic(), oauth2(scope), to.topic()));
    }

    private void awaitRecords(TopicPartition partition, List<String> expected, RunningProgram pipeline) {
        await().untilAsserted(() -> assertThat(Topics.read(broker.clients(), partition))
                .as(pipeline.log())
                .isEqualTo(expected));
    }

    /** Together, since each has to wait for its first token to die. */
    @Test
    void theJavaClientLibrdkafkaAndAPipelineOutliveTheirTokens() throws Exception {
        TopicPartition byLibrdkafka = newTopic();
        TopicPartition byJava = newTopic();
        TopicPartition copied = newTopic();
        Program python = Program.of(
                        Checkout.root()
                                .resolve("target/clients/python/bin/python")
                                .toString(),
                        Checkout.root()
                                .resolve("testing/system-tests/src/test/clients/oauth.py")
                                .toString())
                .with(
                        broker.bootstrapServers(),
                        byLibrdkafka.topic(),
                        provider.tokenUrl(),
                        OidcProvider.SECRET,
                        "" + BRIEF_SESSION_SECONDS);
        var librdkafka = new FutureTask<>(() -> python.run().orThrow());
        new Thread(librdkafka).start();
        List<String> sent = new ArrayList<>();

        try (RunningProgram pipeline = copy(byJava, copied, "brief");
                var producer = new Clients(broker.bootstrapServers(), stockLogin("shop", "brief")).producer(Map.of())) {
            Callable<RecordMetadata> send = () -> {
                String value = "" + sent.size();
                sent.add(value);
                return producer.send(new ProducerRecord<>(byJava.topic(), value.getBytes(UTF_8)))
                        .get();
            };
            send.call();
            awaitRecords(copied, sent, pipeline);
            long deadNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(BRIEF_SESSION_SECONDS);
            await().pollInSameThread().until(() -> {
                send.call();
                return System.nanoTime() - deadNanos > 0
                        && producer.metrics().values().stream()
                                .anyMatch(
                                        metric -> metric.metricName().name().equals("successful-reauthentication-total")
                                                && (double) metric.metricValue() > 0);
            });

            awaitRecords(copied, sent, pipeline);
            assertThat(pipeline.stop()).isZero();
            assertThat(pipeline.log()).doesNotContain(OidcProvider.SECRET, "eyJ");
        } finally {
            librdkafka.get();
        }
        assertThat(Topics.read(broker.clients(), byLibrdkafka))
                .isEqualTo(Topics.numbers(0, Integer.parseInt(librdkafka.get().strip())));
    }

    @Test
    void aPipelineWaitsOutAProviderThatIsDown() throws Exception {
        TopicPartition from = newTopic();
        TopicPartition to = newTopic();
        Topics.write(broker.clients(), from, "none", List.of("a"));
        provider.setDown(true);

        try (RunningProgram pipeline = copy(from, to, "kafka")) {
            await().untilAsserted(() ->
                    assertThat(pipeline.log()).containsPattern("Cannot connect.*gave no token, but status 503"));
            assertThat(pipeline.log().lines().filter(line -> line.contains("Cannot connect")))
                    .noneMatch(line -> line.contains("Kerberos"));
            provider.setDown(false);

            awaitRecords(to, List.of("a"), pipeline);
        } finally {
            provider.setDown(false);
        }
    }

    @Test
    void aPipelineTakesAFixedTokenOrOneFromACache() throws Exception {
        TopicPartition from = newTopic();
        TopicPartition to = newTopic();
        Topics.write(broker.clients(), from, "none", List.of("a"));

        try (RunningProgram pipeline =
                runPipeline("""
                input:
                  kafka_franz: {seed_brokers: BROKERS, topics: [%s], consumer_group: %1$s, sasl: [{mechanism: OAUTHBEARER, token: %s}]}
                output:
                  kafka: {addresses: BROKERS, topic: %s, sasl: {mechanism: OAUTHBEARER, token_cache: tokens, token_key: k}}
                cache_resources: [{label: tokens, memory: {init_values: {k: %2$s}}}]
                """.formatted(from.topic(), provider.token("shop", "weir"), to.topic()))) {
            awaitRecords(to, List.of("a"), pipeline);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ES256", "EdDSA", "PS384"})
    void aNewKeyReplacesTheOld(String algorithm) throws Exception {
        String old = provider.token("shop", "weir");
        cli.out("topic list --token %s", old);

        provider.rotate(algorithm);

        cli.out("topic list --token %s", provider.token("shop", "weir"));
        assertThat(cli.failure("topic list --token %s", old)).contains("no key of the provider has signed the token");
        // Kafka's client cannot read every kind of token that a node can.
        provider.rotate("RS256");
    }

    @Test
    void theJavaClientIsToldWhyItIsRefused() {
        try (Admin admin = new Clients(broker.bootstrapServers(), stockLogin("admin", "kafka")).admin()) {
            assertThatThrownBy(admin.listTopics().names()::get)
                    .hasCauseInstanceOf(SaslAuthenticationException.class)
                    .hasMessageContaining("logs in only by password");
        }
    }

    @Test
    void theCommandTakesATokenInEachWay() throws Exception {
        String topic = uniqueName();
        String token = provider.token("shop", "weir");
        String grant = " --token-url %s --user shop --password ".formatted(provider.tokenUrl());
        Path saved = Files.writeString(directory.resolve("token"), "\uFEFF" + token + "\r\n");
        Path properties = Files.write(
                directory.resolve("client.properties"),
                stockLogin("shop", "kafka").entrySet().stream()
                        .map(Object::toString)
                        .toList());
        Program process =
                WeirProcess.fromClassPath().with("topic", "list", "--timeout=60", "-b", broker.bootstrapServers());

        cli.out("topic create " + topic + grant + OidcProvider.SECRET);
        cli.piping("a\n").out("topic produce %s --token-file %s", topic, saved);

        assertThat(cli.out("topic consume %s --count 1 --token %s", topic, token))
                .contains("a");
        assertThat(process.withVariable("WEIR_TOKEN", token).run().orThrow()).contains(topic);
        assertThat(process.with("--client-config", properties.toString()).run().orThrow())
                .contains(topic);
        assertThat(cli.failure("topic create other --token %s", provider.token("guest", "weir")))
                .contains("needs CREATE");
        assertThat(cli.failure("topic list" + grant + OidcProvider.SECRET + " --token-param audience=billing"))
                .contains("audience");
        assertThat(cli.failure("topic list" + grant + "wrong")).contains("Cannot log in", "401: invalid_client");
        assertThat(cli.failure("topic list --token-file %s", properties))
                .contains("give the token alone")
                .doesNotContain(OidcProvider.SECRET);
    }

    @Test
    void theHttpPortHoldsATokensUserToItsAcls() throws Exception {
        TopicPartition open = newTopic();
        String hidden = newTopic().topic();
        Topics.write(broker.clients(), open, "none", List.of("a"));
        cli.out("acl create --allow ada -o read --topic %s --user admin --password admin", open.topic());
        String url = WeirProcess.httpUrl(broker);
        var ada = new ConsoleClient(url, provider.token("ada", "weir"));

        assertThat(ada.get("session").get("user").asText()).isEqualTo("ada");
        assertThat(ada.get("topics").findValuesAsText("topic")).containsExactly(open.topic());
        assertThat(ada.get("records?topic=" + open.topic()).findValuesAsText("text"))
                .containsExactly("a");
        assertThat(ada.refusal("records?topic=" + hidden)).startsWith("403");
        assertThat(new ConsoleClient(url, provider.token("ada", "billing")).refusal("topics"))
                .startsWith("401")
                .contains("audience");
        assertThat(new ConsoleClient(url, "x".repeat(16_000)).refusal("topics")).startsWith("401");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void keysComeOnlyFromAServerThatIsTrusted(boolean trusted) throws Exception {
        try (Weir weir = Weir.builder()
                .http("127.0.0.1:0")
                .set("shards", "1")
                .set("enable_sasl", "true")
                .set("superusers", "shop")
                .set("oidc_issuer", provider.issuer())
                .set("oidc_audience", "weir")
                .set("oidc_jwks_url", provider.tlsUrl() + "/jwks")
                .set("oidc_ca_file", trusted ? provider.identity().certificate().toString() : "")
                .start()) {
            assertThat(new ConsoleClient(weir.httpUrl(), provider.token("shop", "weir")).refusal("session"))
                    .startsWith(trusted ? "200" : "503");
        }
    }

    @Test
    void aNodeWithoutAProviderLoadsNothingOfTheTokenLibrary(@TempDir Path home) throws Exception {
        cli.out("topic list --token %s", provider.token("shop", "weir"));
        try (BrokerProcess plain = serve(home)) {
            plain.start();

            assertThat(new CliFixture(plain).failure("topic list --token abc")).contains("OAUTHBEARER", "not enabled");
            await().ignoreExceptions()
                    .untilAsserted(
                            () -> assertThat(new ConsoleClient(WeirProcess.httpUrl(plain), "abc").refusal("topics"))
                                    .startsWith("401")
                                    .contains("oidc_issuer is not set"));
            assertThat(plain.stop()).isZero();
        }
        assertThat(Files.readString(home.resolve("classes")))
                .contains("SaslAuthenticator")
                .doesNotContain("jose4j");
        assertThat(Files.readString(directory.resolve("classes"))).contains("jose4j");
    }
}
