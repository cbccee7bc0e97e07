package dev.weir.console;

import static java.util.Objects.requireNonNull;

import dev.weir.console.http.ConsoleRoute;
import dev.weir.http.HttpReply;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;

/** The console's page, scripts and styles, from the class path. */
final class WebFiles {
    private static final String ASSETS = "/assets/{name:(?:[a-z-]+/)?[a-z-]+\\.(?:js|css|svg)}";
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml");

    private WebFiles() {}

    /** The page is guarded, so that the browser asks for the password before anything is drawn. */
    static Map<String, ConsoleRoute> routes() {
        return Map.of(
                "/",
                new ConsoleRoute(ConsoleRoute.Kind.FIGURES, request -> read("index.html")),
                ASSETS,
                new ConsoleRoute(
                        ConsoleRoute.Kind.FILE,
                        request -> read(requireNonNull(request.parameters().get("name")))));
    }

    private static HttpReply read(String name) {
        try (InputStream file = WebFiles.class.getResourceAsStream("web/" + name)) {
            if (file == null) {
                return HttpReply.line(404, "There is no such file");
            }
            return HttpReply.of(
                    200, requireNonNull(TYPES.get(name.substring(name.lastIndexOf('.') + 1))), file.readAllBytes());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
