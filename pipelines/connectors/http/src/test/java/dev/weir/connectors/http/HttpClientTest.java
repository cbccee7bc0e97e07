package dev.weir.connectors.http;

import static dev.weir.connectors.http.ScriptedServer.response;
import static dev.weir.connectors.http.ScriptedServer.utf8;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.bloblang.Json;
import dev.weir.connectors.metadata.CredentialMetadata;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the {@code http} processor and the {@code http_client} output put on the wire, and make of what comes back. */
class HttpClientTest {
    private static final String OK = response("200 OK", "done");

    private final ComponentTester tester = new ComponentTester();
    private final List<ScriptedServer> servers = new ArrayList<>();

    @AfterEach
    void stop() throws IOException {
        tester.close();
        for (ScriptedServer server : servers) {
            server.close();
        }
    }

    private ScriptedServer serve(UnaryOperator<String> script) throws IOException {
        servers.add(new ScriptedServer(script));
        return servers.get(servers.size() - 1);
    }

    private List<Message> process(String url, String fields, Message... batch) throws InterruptedException {
        return tester.processor("http: {url: '%s', retries: 0, %s}".formatted(url, fields))
                .process(List.of(batch))
                .get(0);
    }

    private Message process(String url, String fields) throws InterruptedException {
        return process(url, fields, Message.of("sent")).get(0);
    }

    private Throwable write(String url, String fields) {
        Output output = tester.output("http_client: {url: '%s', retries: 0, %s}".formatted(url, fields));
        return catchThrowable(() -> output.write(List.of(Message.of("sent"))));
    }

    private static String gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (GZIPOutputStream zip = new GZIPOutputStream(out)) {
            zip.write(bytes);
        }
        return out.toString(ISO_8859_1);
    }

    private static boolean tellsOfAnOutage(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof ConnectException || cause instanceof SocketTimeoutException);
    }

    @Test
    void headersKeepTheirBytesBothWays() throws Exception {
        ScriptedServer server = serve(request -> response(
                "200 OK",
                "",
                "X-City: " + utf8("Zürich 東京 à"),
                "X-Raw: \u00c8\u00ff",
                "Content-Type: TEXT/Plain",
                "X-Two: 1",
                "x-two: 2"));
        Map<String, Object> metadata = Map.of("key", new byte[] {'k', (byte) 0xc8}, "city", "Zürich 東京");

        Message answer = process(
                        server.url(),
                        "headers: {X-City: '${! @city }'}, metadata: {include_prefixes: [key]}, extract_headers: {include_patterns: ['.*']}",
                        Message.of(new byte[0], metadata))
                .get(0);

        assertThat(server.requests.get(0)).contains("X-City: " + utf8("Zürich 東京") + "\r\n", "key: k\u00c8\r\n");
        assertThat(answer.metadata())
                .containsAllEntriesOf(
                        Map.of("x-city", "Zürich 東京 à", "content-type", "TEXT/Plain", "x-two", List.of("1", "2")));
        assertThat(Json.toBytes(answer.metadata().get("x-raw"))).containsExactly(0xc8, 0xff);
    }

    @Test
    void aLineBreakInAHeaderIsRefusedAndNothingIsSent() throws Exception {
        ScriptedServer server = serve(request -> OK);

        Message answer = process(server.url(), "headers: {X-A: '${! content() }'}", Message.of("a\r\nX-B: secret"))
                .get(0);

        assertThat(answer.error()).contains("'X-A' has a line break").doesNotContain("secret");
        assertThat(server.requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "?q=a|{b}[c] 5%&r=%41+;/?q=a%7C%7Bb%7D%5Bc%5D%205%25&r=%41+",
                "/ü/a%2Fb//c#top;/%C3%BC/a%2Fb//c",
                "//a/b?c;//a/b?c",
                "/${! \"c8\".decode(\"hex\") }?k=${! \"c9\".decode(\"hex\") };/%C8?k=%C9"
            })
    void aUrlIsEscapedOnceAndKeepsItsBytes(String written, String sent) throws Exception {
        ScriptedServer server = serve(request -> OK);

        assertThat(process(server.url() + written, "").error()).isNull();
        assertThat(server.requests.get(0)).startsWith("POST " + sent + " HTTP/1.1\r\n");
    }

    @Test
    void aProxyGetsItsCredentialsAndAHostWithAnUnderscore() throws Exception {
        ScriptedServer proxy = serve(request -> OK);

        Message answer = process(
                "http://my_service:8080/a?b=1",
                "proxy_url: '%s'".formatted(proxy.url().replace("//", "//u:p%40@")));

        assertThat(answer.error()).isNull();
        assertThat(proxy.requests.get(0))
                .startsWith("POST http://my_service:8080/a?b=1 ")
                .contains("Host: my_service:8080\r\n", "Proxy-Authorization: Basic dTpwQA==\r\n");
    }

    @ParameterizedTest
    @CsvSource({"429 Too Many Requests, 429", "401 Unauthorized, 401", "407 Proxy Authentication Required, 407"})
    void anErrorGivesItsStatusHeadersAndBenthossWords(String status, long code) throws Exception {
        ScriptedServer server = serve(request -> response(status, "slow\ndown", "Retry-After: 7"));

        Message answer = process(server.url(), "extract_headers: {include_prefixes: [retry-]}");

        assertThat(answer.text()).isEqualTo("sent");
        assertThat(answer.metadata()).isEqualTo(Map.of("http_status_code", code, "retry-after", "7"));
        assertThat(answer.error())
                .isEqualTo("HTTP request returned unexpected response code (%d): %s, Error: slowdown"
                        .formatted(code, status));
    }

    @Test
    void gzipIsDecodedUnlessTheConfigAskedForIt() throws Exception {
        String zipped = gzip("plain".getBytes(UTF_8));
        ScriptedServer server =
                serve(request -> response("200 OK", zipped, "Content-Encoding: gzip", "Set-Cookie: a=b"));

        Message answer = process(
                        server.url(),
                        "extract_headers: {include_prefixes: [content-enc]}",
                        Message.of("1"),
                        Message.of("2"))
                .get(0);

        assertThat(answer.text()).isEqualTo("plain");
        assertThat(answer.metadata()).containsOnlyKeys("http_status_code");
        assertThat(server.requests.get(1)).contains("Accept-Encoding: gzip\r\n").doesNotContain("Cookie");
        assertThat(process(server.url(), "headers: {Accept-Encoding: gzip}").bytes())
                .isEqualTo(zipped.getBytes(ISO_8859_1));
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 12})
    void aGzipResponseThatIsCutShortIsAnError(int missingBytes) throws Exception {
        String zipped = gzip("a longer text, which is plain".getBytes(UTF_8));
        ScriptedServer server = serve(request ->
                response("200 OK", zipped.substring(0, zipped.length() - missingBytes), "Content-Encoding: gzip"));

        Message answer = process(server.url(), "");

        assertThat(answer.text()).isEqualTo("sent");
        assertThat(answer.error()).contains("not whole gzip");
    }

    @Test
    void whatABatchsResponsesExpandToIsBounded() throws Exception {
        String zipped = gzip(new byte[40 << 20]);
        ScriptedServer server = serve(request -> response("200 OK", zipped, "Content-Encoding: gzip"));

        List<Message> answers = process(server.url(), "timeout: 1m", Message.of("1"), Message.of("2"));

        assertThat(answers.get(0).bytes().length).isEqualTo(40 << 20);
        assertThat(answers.get(1).text()).isEqualTo("2");
        assertThat(answers.get(1).error()).contains("larger than pipeline.max_bytes");
        assertThat(write(server.url(), "")).isNull();
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 302, 303})
    void anOutputRefusesARedirectThatWouldDropTheBodyAndAProcessorFollowsIt(int status) throws Exception {
        ScriptedServer server = serve(
                request -> request.contains(" /a/old ") ? response(status + " Moved", "", "Location: new?x=|") : OK);

        assertThat(write(server.url() + "/a/old", "")).hasStackTraceContaining("follows only 307 and 308");
        assertThat(write(server.url() + "/a/old", "follow_redirects: false")).isNotNull();
        assertThat(write(server.url() + "/a/old", "successful_on: [%d]".formatted(status)))
                .isNull();
        assertThat(server.requests).hasSize(3).allMatch(request -> request.startsWith("POST /a/old "));

        assertThat(process(server.url() + "/a/old", "").text()).isEqualTo("done");
        assertThat(server.requests.get(4)).startsWith("GET /a/new?x=%7C ").doesNotContain("sent", "Content-");
        Message unfollowed = process(server.url() + "/a/old", "follow_redirects: false");
        assertThat(unfollowed.error()).isNull();
        assertThat(unfollowed.metadata()).containsEntry("http_status_code", (long) status);
    }

    @ParameterizedTest
    @ValueSource(ints = {307, 308})
    void onlyTheSameHostGetsCredentialsAfterARedirect(int status) throws Exception {
        ScriptedServer other = serve(request -> OK);
        ScriptedServer server = serve(request -> response(
                status + " Moved", "", "Location: " + (request.contains(" /old ") ? "/new" : other.url() + "/last")));

        assertThat(
                        write(
                                server.url().replace("//", "//u:p@") + "/old",
                                "headers: {Cookie: a=S3CRET, Proxy-Authorization: S3CRET, X-Api-Key: S3CRET, Host: first, X-Author: me}"))
                .isNull();

        assertThat(server.requests.get(1))
                .contains("Authorization: Basic dTpw", "Cookie: a=S3CRET", "X-Api-Key: S3CRET", "Host: first");
        assertThat(other.requests.get(0))
                .startsWith("POST /last ")
                .contains("X-Author: me")
                .doesNotContain("S3CRET", "Authorization", "first")
                .endsWith("\r\n\r\nsent");
    }

    @Test
    void aSendersCredentialsGoOnlyWhereTheyAreNamed() throws Exception {
        ScriptedServer other = serve(request -> OK);
        ScriptedServer server = serve(request -> response("307 Moved", "", "Location: " + other.url()));
        Message message = new CredentialMetadata(Map.of("Authorization", "BEARER", "sid", "COOKIE"))
                .mark(Message.of(new byte[0], Map.of("authorization", "BEARER", "sid", "COOKIE", "net", "ak")));

        process(server.url(), "metadata: {include_patterns: ['^[a-z-]+$']}", message);
        process(server.url(), "metadata: {include_prefixes: [sid, net]}", message);

        assertThat(server.requests.get(0)).contains("net: ak").doesNotContain("BEARER", "COOKIE");
        assertThat(server.requests.get(1)).contains("sid: COOKIE");
        assertThat(other.requests.get(1)).contains("net: ak").doesNotContain("COOKIE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HTTP/1.1 503 Busy\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"})
    void aFallbackPassesByAServerThatOnlyTakesConnections(String answer) throws Exception {
        ScriptedServer dead = serve(request -> answer);
        try (Pipeline pipeline =
                PipelineConfig.fromText("""
    input: {generate: {count: 20, interval: '', mapping: root = counter()}}
    pipeline: {ordering: partition}
    output: {fallback: [http_client: {url: '%s', retries: 1, retry_period: 500ms}, drop: {}]}""".formatted(dead.url())).load().start()) {
            while (pipeline.count("output_sent") < 20) {
                Thread.sleep(10);
            }
        }

        assertThat(dead.requests)
                .as("two tries of two messages, and not of all twenty")
                .hasSizeBetween(4, 8);
    }

    @Test
    void redirectsEnd() throws Exception {
        ScriptedServer server = serve(request -> response("307 Again", "", "Location: ?again"));

        assertThat(process(server.url() + "/a/b", "").error()).contains("more than 10 times");
        assertThat(server.requests).hasSize(11).last().asString().startsWith("POST /a/b?again ");
    }

    @Test
    void onlyAServerThatEveryMessageNeedsCanBeDown() throws Exception {
        ScriptedServer dead = serve(request -> OK);
        dead.close();
        ScriptedServer silent = serve(request -> null);
        ScriptedServer failing = serve(request -> response("500 Broken", ""));
        ScriptedServer redirecting = serve(request -> response("307 Moved", "", "Location: " + dead.url()));

        assertThat(tellsOfAnOutage(write(dead.url() + "/${! content() }", ""))).isTrue();
        assertThat(tellsOfAnOutage(write(silent.url(), "timeout: 100ms"))).isTrue();
        assertThat(tellsOfAnOutage(write(serve(request -> "").url(), ""))).isTrue();
        assertThat(tellsOfAnOutage(
                        write(serve(request -> response("503 Busy", "")).url(), "")))
                .isTrue();
        for (String url : List.of(failing.url(), redirecting.url(), "${! \"%s\" }".formatted(dead.url()))) {
            assertThat(write(url, "")).as(url).isNotNull().matches(failure -> !tellsOfAnOutage(failure));
        }
    }

    @Test
    void aFallbackPassesADeadServerByAndComesBackToIt() throws Exception {
        ScriptedServer dead = serve(request -> OK);
        dead.close();
        try (Pipeline pipeline =
                PipelineConfig.fromText("""
                input: {generate: {interval: 5ms, mapping: root = counter()}}
                pipeline: {ordering: partition}
                output: {fallback: [http_client: {url: '%s'}, drop: {}]}""".formatted(dead.url())).load().start()) {
            while (pipeline.count("output_sent") < 20) {
                Thread.sleep(10);
            }
            assertThat(pipeline.count("output_error"))
                    .as("the writes that found it dead")
                    .isBetween(1L, 3L);

            try (ScriptedServer back = new ScriptedServer(URI.create(dead.url()).getPort(), request -> OK)) {
                while (back.requests.isEmpty()) {
                    Thread.sleep(10);
                }
                assertThat(back.requests.get(0)).startsWith("POST / ");
            }
        }
    }

    @Test
    void eachPartHasItsOwnTypeAndMetadataAndPayloadReplacesThemAll() throws Exception {
        ScriptedServer server = serve(request -> OK);
        Message[] batch = {
            Message.of("a".getBytes(UTF_8), Map.of("t", "x/a")), Message.of("b".getBytes(UTF_8), Map.of("t", "x/b"))
        };
        String fields =
                "batch_as_multipart: true, headers: {Content-Type: '${! @t }'}, metadata: {include_prefixes: [t]}";

        process(server.url(), fields, batch);
        process(server.url(), fields + ", payload: 'n=${! batch_size() }'", batch);
        write(
                server.url(),
                "multipart: [{content_type: x/c, content_disposition: 'form-data; name=f', body: '<${! content() }>'}]");

        assertThat(server.requests.get(0))
                .contains(
                        "Content-Type: multipart/form-data; boundary=",
                        "Content-Type: x/a\r\nt: x/a\r\n\r\na\r\n",
                        "Content-Type: x/b\r\nt: x/b\r\n\r\nb\r\n");
        assertThat(server.requests.get(1)).contains("Content-Type: x/a").endsWith("\r\n\r\nn=2");
        assertThat(server.requests.get(2))
                .contains("Content-Disposition: form-data; name=f\r\nContent-Type: x/c\r\n\r\n<sent>\r\n");
    }

    @Test
    void aMultipartResponseWithoutPartsDropsNothing() throws Exception {
        ScriptedServer server =
                serve(request -> response("200 OK", "--b--\r\n", "Content-Type: multipart/mixed; boundary=b"));

        Message answer = process(server.url(), "");

        assertThat(answer.text()).isEqualTo("sent");
        assertThat(answer.error()).contains("no parts");
    }

    @Test
    void eachAttemptIsComputedAnewAndAHeaderBeatsTheUrlsUser() throws Exception {
        ScriptedServer server = serve(request -> request.contains("/1 ") ? response("500 No", "") : OK);

        tester.output("http_client: {url: '%s/${! counter() }', retry_period: 1ms, headers: {Authorization: Bearer t}}"
                        .formatted(server.url().replace("//", "//u:p@")))
                .write(List.of(Message.of("")));

        assertThat(server.requests.get(1))
                .startsWith("POST /2 ")
                .contains(
                        "Authorization: Bearer t\r\n",
                        "Content-Type: application/octet-stream\r\n",
                        "Content-Length: 0\r\n");
    }
}
