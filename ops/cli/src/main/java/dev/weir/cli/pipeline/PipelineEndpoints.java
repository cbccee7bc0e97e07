package dev.weir.cli.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.connectors.http.HttpListeners;
import dev.weir.http.HttpReply;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.host.ProcessSettings;
import dev.weir.pipeline.metrics.MetricsMapping;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;

/** {@code /ping}, {@code /ready} and {@code /metrics} of one pipeline, also under the root path. */
final class PipelineEndpoints implements Closeable {

    private final List<MetricsMapping> mappings;
    private final List<Closeable> routes = new ArrayList<>();
    private final List<Pipeline> started = new CopyOnWriteArrayList<>();

    /** Listens before the pipeline starts, so that a port in use is found before any record is read. */
    PipelineEndpoints(ProcessSettings settings) throws IOException {
        mappings = settings.metricsMappings();
        ProcessSettings.Http http = settings.http();
        if (!http.enabled()) {
            return;
        }
        for (String root : new TreeSet<>(List.of("", http.rootPath().replaceFirst("/$", "")))) {
            routes.add(HttpListeners.serve(
                    http.address(), root + "/ping", () -> HttpReply.of(200, HttpReply.TEXT, "pong".getBytes(UTF_8))));
            routes.add(HttpListeners.serve(http.address(), root + "/ready", this::ready));
            if (settings.servesMetrics()) {
                routes.add(HttpListeners.serve(http.address(), root + "/metrics", this::metrics));
            }
        }
    }

    void watch(Pipeline pipeline) {
        started.add(pipeline);
    }

    private HttpReply ready() {
        return started.stream().anyMatch(Pipeline::isReady)
                ? HttpReply.of(200, HttpReply.TEXT, "OK".getBytes(UTF_8))
                : HttpReply.of(503, HttpReply.TEXT, "an input or output is not connected".getBytes(UTF_8));
    }

    private HttpReply metrics() {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create()
                    .write(text, Pipeline.metricsOf(() -> started, mappings).collect());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return HttpReply.of(200, PrometheusTextFormatWriter.CONTENT_TYPE, text.toByteArray());
    }

    @Override
    public void close() throws IOException {
        for (Closeable route : routes) {
            route.close();
        }
    }
}
