package dev.weir.console;

import static java.util.Objects.requireNonNull;

import dev.weir.console.http.ConsoleResponse;
import dev.weir.console.http.ConsoleRoute;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The console's page, scripts and styles, from the class path. */
final class WebFiles {
    private static final Pattern ASSET = Pattern.compile("/assets/((?:[a-z-]+/)?[a-z-]+\\.(?:js|css|svg))");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml");

    private WebFiles() {}

    /** Guarded, so that the browser asks for the password before anything is drawn. */
    static ConsoleRoute page() {
        return new ConsoleRoute(ConsoleRoute.Kind.FIGURES, request -> read("index.html"));
    }

    static @Nullable ConsoleRoute asset(String path) {
        Matcher asset = ASSET.matcher(path);
        return asset.matches() ? new ConsoleRoute(ConsoleRoute.Kind.FILE, request -> read(asset.group(1))) : null;
    }

    private static ConsoleResponse read(String name) {
        try (InputStream file = WebFiles.class.getResourceAsStream("web/" + name)) {
            if (file == null) {
                return ConsoleResponse.text(404, "There is no such file");
            }
            byte[] bytes = file.readAllBytes();
            return new ConsoleResponse(
                    200, requireNonNull(TYPES.get(name.substring(name.lastIndexOf('.') + 1))), out -> {
                        out.write(bytes);
                        return false;
                    });
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
