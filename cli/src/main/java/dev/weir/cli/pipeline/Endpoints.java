package dev.weir.cli.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.weir.connectors.http.HttpListeners;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.host.ProcessSettings;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;

/** {@code /ping}, {@code /ready} and {@code /metrics} of one pipeline, also under the root path. */
final class Endpoints implements Closeable {
    private static final String TEXT = "text/plain; charset=utf-8";

    private final List<Closeable> routes = new ArrayList<>();
    private final List<Pipeline> started = new CopyOnWriteArrayList<>();

    /** Listens before the pipeline starts, so that a port in use is found before any record is read. */
    Endpoints(ProcessSettings settings) throws IOException {
        ProcessSettings.Http http = settings.http();
        if (!http.enabled()) {
            return;
        }
        for (String root : new TreeSet<>(List.of("", http.rootPath().replaceFirst("/$", "")))) {
            routes.add(HttpListeners.serve(http.address(), root + "/ping", request -> send(request, 200, "pong")));
            routes.add(HttpListeners.serve(http.address(), root + "/ready", this::ready));
            if (settings.servesMetrics()) {
                routes.add(HttpListeners.serve(http.address(), root + "/metrics", this::metrics));
            }
        }
    }

    void watch(Pipeline pipeline) {
        started.add(pipeline);
    }

    private void ready(HttpExchange request) throws IOException {
        boolean ready = started.stream().anyMatch(Pipeline::isReady);
        send(request, ready ? 200 : 503, ready ? "OK" : "an input or output is not connected");
    }

    private void metrics(HttpExchange request) throws IOException {
        try (request) {
            request.getResponseHeaders().set("Content-Type", PrometheusTextFormatWriter.CONTENT_TYPE);
            request.sendResponseHeaders(200, 0);
            PrometheusTextFormatWriter.create()
                    .write(
                            request.getResponseBody(),
                            Pipeline.metricsOf(() -> started).collect());
        }
    }

    private static void send(HttpExchange request, int status, String text) throws IOException {
        try (request) {
            byte[] body = text.getBytes(UTF_8);
            request.getResponseHeaders().set("Content-Type", TEXT);
            request.sendResponseHeaders(status, body.length);
            request.getResponseBody().write(body);
        }
    }

    @Override
    public void close() throws IOException {
        for (Closeable route : routes) {
            route.close();
        }
    }
}
