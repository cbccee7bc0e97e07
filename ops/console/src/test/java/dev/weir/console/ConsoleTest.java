package dev.weir.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.console.http.AccessPolicy;
import dev.weir.console.http.ClientCredentials;
import dev.weir.console.metrics.MetricFamilies;
import dev.weir.console.source.AccessLevel;
import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagStatus;
import dev.weir.lag.LagSummary;
import dev.weir.lag.LagUnavailableException;
import dev.weir.lag.PartitionProduction;
import dev.weir.lag.json.LagJsonReader;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.Labels;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConsoleTest implements ConsoleSource {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final AccessPolicy OPEN = AccessPolicy.open(List.of("h"), (operation, type, name) -> true);
    private static final String AWKWARD = "a\"} 1\nforged{x=\"\\";

    private final AtomicInteger collecting = new AtomicInteger();
    private final Console console = Console.listen("127.0.0.1", 0, this, OPEN);
    private volatile CompletableFuture<LagReport> report = CompletableFuture.completedFuture(sample());
    private volatile String notReady;
    private volatile boolean partitionSeries = true;

    ConsoleTest() throws IOException {}

    private static LagReport sample() {
        LagSummary behind = new LagSummary(
                Map.of(LagFigure.LAG, FigureValue.estimate(7), LagFigure.TIME_LAG_SECONDS, FigureValue.exact(2.5)),
                LagStatus.STALLED,
                false,
                null);
        return new LagReport(
                List.of(
                        new LagRow("g", "t", 0, 3L, 10L, behind),
                        new LagRow("g", "t", 1, 3L, 10L, behind),
                        new LagRow(AWKWARD, "denied", 0, 3L, null, LagSummary.unknown("access is denied"))),
                List.of(
                        new PartitionProduction("t", 0, 10L, FigureValue.exact(4), null),
                        new PartitionProduction("t", 1, 10L, FigureValue.exact(1), null)),
                List.of());
    }

    @Override
    public Optional<String> whyNotReady() {
        return Optional.ofNullable(notReady);
    }

    @Override
    public LagReport lag() {
        collecting.incrementAndGet();
        if (notReady != null) {
            throw new LagUnavailableException(notReady);
        }
        return report.join();
    }

    @Override
    public List<MultiCollector> collectors() {
        MetricFamilies other = new MetricFamilies();
        other.counter("other", "Help.", Labels.EMPTY, 5);
        return List.of(
                () -> {
                    throw new IllegalStateException("broken");
                },
                other::snapshots);
    }

    @Override
    public boolean hasPartitionSeries() {
        return partitionSeries;
    }

    @Override
    public Map<String, Object> clientConfig(Optional<ClientCredentials.Login> login) {
        throw new LagUnavailableException("there is no cluster");
    }

    @Override
    public AccessLevel access() {
        return AccessLevel.WRITE;
    }

    @Override
    public boolean isNode() {
        return true;
    }

    @AfterEach
    void stop() {
        console.close();
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + console.port() + path))
                .timeout(Duration.ofSeconds(30));
    }

    private HttpResponse<String> get(String path) throws Exception {
        return CLIENT.send(request(path).build(), HttpResponse.BodyHandlers.ofString());
    }

    private String exchange(String requests) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), console.port())) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream().write(requests.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Test
    void lagIsExposedForPartitionsTopicsAndGroups() throws Exception {
        assertThat(get("/metrics").body().lines())
                .contains(
                        "weir_lag_up 1.0",
                        "weir_group_time_lag_seconds{group=\"g\",partition=\"1\",topic=\"t\"} 2.5",
                        "weir_group_estimated{field=\"lag\",group=\"g\",partition=\"1\",topic=\"t\"} 1.0",
                        "weir_group_topic_lag{group=\"g\",topic=\"t\"} 14.0",
                        "weir_group_overall_max_lag{group=\"g\"} 7.0",
                        "weir_group_overall_status{group=\"g\",status=\"stalled\"} 1.0",
                        "# TYPE weir_partition_produced_records_total counter",
                        "weir_partition_production_rate{partition=\"0\",topic=\"t\"} 4.0",
                        "weir_topic_production_rate{topic=\"t\"} 5.0",
                        "other_total 5.0")
                .noneMatch(line -> line.contains("wait_seconds") || line.contains("NaN"));
    }

    @ParameterizedTest
    @CsvSource({"g, t, 0, OK", "h, t, 0, STALLED", "g, u, 0, STALLED", "g, t, 1, STALLED"})
    void aRowTakesNoLabelFromTheOneThatHadItsPlaceInTheLastScrape(
            String group, String topic, int partition, LagStatus status) throws Exception {
        report = CompletableFuture.completedFuture(reportOfOne("g", "t", 0, LagStatus.STALLED));
        get("/metrics");
        report = CompletableFuture.completedFuture(reportOfOne(group, topic, partition, status));

        assertThat(get("/metrics").body().lines())
                .contains(
                        "weir_group_status{group=\"%s\",partition=\"%d\",status=\"%s\",topic=\"%s\"} 1.0"
                                .formatted(group, partition, status.field(), topic),
                        "weir_partition_produced_records_total{partition=\"%d\",topic=\"%s\"} 10.0"
                                .formatted(partition, topic));
    }

    private static LagReport reportOfOne(String group, String topic, int partition, LagStatus status) {
        return new LagReport(
                List.of(new LagRow(group, topic, partition, 3L, 10L, new LagSummary(Map.of(), status, false, null))),
                List.of(new PartitionProduction(topic, partition, 10L, null, null)),
                List.of());
    }

    @Test
    void aNameStaysTextAndAFailedRowHasNoFigures() throws Exception {
        assertThat(get("/metrics").body().lines().filter(line -> line.contains("forged")))
                .hasSize(4)
                .allMatch(line -> line.contains("group=\"a\\\"} 1\\nforged{x=\\\"\\\\\""))
                .allMatch(
                        line -> line.contains("status=\"unknown\"") || line.startsWith("weir_group_committed_offset"));
    }

    @Test
    void partitionSeriesCanBeDropped() throws Exception {
        partitionSeries = false;
        assertThat(get("/metrics").body())
                .contains("weir_group_topic_lag{", "weir_topic_produced_records_total{")
                .doesNotContain("partition=");
    }

    @Test
    void aFailedCollectionShowsNothingOld() throws Exception {
        assertThat(get("/ready").statusCode()).isEqualTo(200);
        assertThat(get("/metrics").body()).contains("weir_group_lag");
        notReady = "no answer";
        assertThat(get("/metrics").body())
                .contains("weir_lag_up 0.0", "other_total")
                .doesNotContain("weir_group");
        assertThat(get("/api/lag"))
                .returns(503, HttpResponse::statusCode)
                .returns("{\"error\":\"no answer\"}\n", HttpResponse::body);
        assertThat(get("/ready")).returns(503, HttpResponse::statusCode).returns("no answer\n", HttpResponse::body);
        assertThat(get("/api/pipelines").statusCode()).isEqualTo(503);
        assertThat(get("/health").statusCode()).isEqualTo(200);
    }

    @Test
    void theApiGivesTheReportOrAPartOfIt() throws Exception {
        assertThat(LagJsonReader.read(get("/api/lag").body())).isEqualTo(sample());
        assertThat(LagJsonReader.read(get("/api/lag?group=g&topic=t").body()).rows())
                .hasSize(2);
        assertThat(get("/api/lag?gruop=g"))
                .returns(400, HttpResponse::statusCode)
                .matches(answer -> answer.body().contains("'gruop'"));
    }

    @Test
    void aLargeAnswerIsCompressedOnRequest() throws Exception {
        var packed = CLIENT.send(
                request("/metrics").header("Accept-Encoding", "br, gzip").build(),
                HttpResponse.BodyHandlers.ofInputStream());
        try (InputStream text = new GZIPInputStream(packed.body())) {
            assertThat(new String(text.readAllBytes(), UTF_8)).contains("weir_lag_up 1.0");
        }
    }

    @Test
    void healthIsAnsweredWhileEveryWorkerIsBusy() throws Exception {
        report = new CompletableFuture<>();
        var scrapes = Stream.generate(
                        () -> CLIENT.sendAsync(request("/metrics").build(), HttpResponse.BodyHandlers.ofString()))
                .limit(6)
                .toList();
        await().until(() -> collecting.get() == 4);
        assertThat(get("/health").statusCode()).isEqualTo(200);
        report.complete(sample());
        assertThat(scrapes).allMatch(scrape -> scrape.join().statusCode() == 200);
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrderAndBadOnesByName() throws Exception {
        String answers = exchange(
                Stream.of("GET /api/lag", "HEAD /health", "GET /nothing", "DELETE /metrics", "GET /api/lag?group=%zz")
                                .map(line -> line + " HTTP/1.1\r\nHost: h\r\n\r\n")
                                .collect(Collectors.joining())
                        + "GET /ready HTTP/1.0\r\n\r\n");
        assertThat(answers.lines().filter(line -> line.startsWith("HTTP/")).map(line -> line.substring(9, 12)))
                .containsExactly("200", "200", "404", "405", "400", "200");
        assertThat(answers.indexOf("\"groups\"")).isBetween(0, answers.indexOf("text/plain"));
        assertThat(exchange("GET /%zz HTTP/1.0\r\n\r\n")).startsWith("HTTP/1.1 400");
        assertThat(exchange("hello there\r\n\r\n")).contains("400", "This port serves HTTP");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thePortIsHeldFromTheStartAndFreeAfterClosing(boolean used) throws Exception {
        assertThatThrownBy(() -> Console.listen("127.0.0.1", console.port(), this, OPEN))
                .hasMessageContaining("in use");
        if (used) {
            get("/health");
        }
        console.close();
        try (Console again = Console.listen("127.0.0.1", console.port(), this, OPEN)) {
            assertThat(again.port()).isEqualTo(console.port());
            assertThat(exchange("GET /health HTTP/1.0\r\n\r\n")).endsWith("OK\n");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        GET /api/lag  | Host: rebound.example:9644                 | 421
        GET /metrics  | Host: localhost.example                    | 421
        GET /health   | Host: rebound.example                      | 200
        GET /api/lag  | Host: LOCALHOST:9644                       | 200
        GET /api/lag  | Host: [::1]:9644                           | 200
        GET /api/lag  | Host: H:80                                 | 200
        POST /api/confirm | Host: h;Origin: https://other.example      | 403
        POST /api/confirm | Host: h;Origin: null                       | 403
        POST /api/confirm | Host: h:1;Origin: http://h:2               | 403
        POST /api/confirm | Host: h;Sec-Fetch-Site: same-site          | 403
        POST /api/confirm | Host: h:1;Origin: http://h:1           | 415
            POST /api/lag | Host: h                                    | 405
            GET /api/groups | Host: rebound.example                    | 421
            POST /api/confirm | Host: h;Sec-Fetch-Site: cross-site     | 403
            POST /api/confirm | Host: h;Content-Type: text/plain       | 415
            POST /api/confirm | Host: x;Content-Type: application/json | 421
            GET /api/confirm | Host: h                                 | 405
            GET /assets/../Console.class | Host: h                     | 400
            GET /assets/Console.class | Host: h                        | 404
        """)
    void aForeignHostAndACrossSiteWriteAreRefused(String line, String headers, int status) throws Exception {
        assertThat(exchange(line + " HTTP/1.1\r\nConnection: close\r\n" + headers.replace(";", "\r\n") + "\r\n\r\n"))
                .startsWith("HTTP/1.1 " + status);
    }

    @Test
    void aFamilyOfManySlicesHasOneHeadingAndEverySeries() throws Exception {
        LagSummary summary = sample().rows().get(1).summary();
        report = CompletableFuture.completedFuture(new LagReport(
                IntStream.range(0, 2500)
                        .mapToObj(index -> new LagRow("g", "t", index, 3L, 10L, summary))
                        .toList(),
                List.of(),
                List.of()));

        List<String> lines = get("/metrics").body().lines().toList();

        assertThat(new HashSet<>(lines)).hasSameSizeAs(lines);
        int heading = lines.indexOf("# TYPE weir_group_end_offset gauge");
        assertThat(lines.subList(heading + 1, heading + 2501))
                .allMatch(line -> line.startsWith("weir_group_end_offset{"));
        assertThat(exchange("GET /metrics HTTP/1.0\r\n\r\n"))
                .doesNotContain("chunked")
                .endsWith("other_total 5.0\n");
    }

    @Test
    void aRequestMayArriveInPieces() throws Exception {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), console.port())) {
            socket.setSoTimeout(10_000);
            socket.getOutputStream().write("GET /hea".getBytes(UTF_8));
            // One selector serves both, so by this answer it has seen the first piece.
            get("/health");
            socket.getOutputStream().write("lth HTTP/1.0\r\n\r\n".getBytes(UTF_8));

            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .endsWith("OK\n");
        }
    }
}
