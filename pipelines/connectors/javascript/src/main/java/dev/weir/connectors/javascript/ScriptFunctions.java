package dev.weir.connectors.javascript;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** All that a script can do outside its engine, under the names by which {@code driver.js} asks for it. For any thread. */
final class ScriptFunctions {
    /** Reading exactly is several times slower, so the engine does it only for such a text. */
    private static final Pattern LARGE_NUMBER = Pattern.compile("\\d{16}|\\d[eE]\\+?\\d{3}");

    private final ScriptModules modules;
    private final Context context;
    private final long mostResponseBytes;
    private @Nullable HttpClient client;

    ScriptFunctions(ScriptModules modules, Context context, long mostResponseBytes) {
        this.modules = modules;
        this.context = context;
        this.mostResponseBytes = mostResponseBytes;
    }

    static Message change(String name, List<String> arguments, Message message) throws IOException {
        String first = arguments.get(0);
        return switch (name) {
            case "setText" -> message.withText(first);
            case "setJson" -> OriginalJson.replace(message, first, Boolean.parseBoolean(arguments.get(1)));
            case "setMeta" -> message.withMetadata(first, arguments.get(1));
            default -> withMetadataFromJson(message, first, arguments.get(1));
        };
    }

    @Nullable
    Object read(String name, List<String> arguments, Message message) throws IOException, InterruptedException {
        return switch (name) {
            case "text" -> message.text();
            case "json" -> {
                String text = message.text();
                yield Map.of(
                        "text",
                        text,
                        "mayHaveLargeNumbers",
                        LARGE_NUMBER.matcher(text).find());
            }
            case "meta" ->
                message.metadata().containsKey(arguments.get(0))
                        ? Json.toText(message.metadata().get(arguments.get(0)))
                        : null;
            case "resolve" ->
                modules.resolve(arguments.get(0), Path.of(arguments.get(1))).toString();
            case "module" -> ScriptModules.read(Path.of(arguments.get(0)));
            case "fetch" ->
                fetch(arguments.get(0), arguments.get(1), arguments.get(2), arguments.subList(3, arguments.size()));
            default -> {
                context.logger().atLevel(Level.valueOf(name)).log("{}", arguments.get(0));
                yield null;
            }
        };
    }

    String describe(Exception failure) {
        return context.describe(failure);
    }

    private static Message withMetadataFromJson(Message message, String name, String json) {
        Object value;
        try {
            value = Json.parse(Json.toBytes(json));
        } catch (BloblangException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        if (value != null) {
            return message.withMetadata(name, value);
        }
        Map<String, Object> rest = new LinkedHashMap<>(message.metadata());
        rest.remove(name);
        return message.withMetadata(Collections.unmodifiableMap(rest));
    }

    /** The headers are names and values in turn. No error quotes the URL or a header, which may hold a token. */
    private Map<String, Object> fetch(String url, String method, String body, List<String> headers)
            throws IOException, InterruptedException {
        HttpRequest request;
        try {
            HttpRequest.Builder builder = HttpRequest.newBuilder(new URI(url))
                    .method(method, HttpRequest.BodyPublishers.ofByteArray(Json.toBytes(body)));
            for (int i = 0; i < headers.size(); i += 2) {
                builder.header(headers.get(i), headers.get(i + 1));
            }
            request = builder.build();
        } catch (URISyntaxException | IllegalArgumentException quotesIt) {
            throw new IOException("v0_fetch got a URL, a method or a header that HTTP does not allow");
        }
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        try {
            HttpResponse<Void> response = client().send(request, HttpResponse.BodyHandlers.ofByteArrayConsumer(part -> {
                part.ifPresent(received::writeBytes);
                if (received.size() > mostResponseBytes) {
                    throw new IllegalStateException(
                            "the response has over " + mostResponseBytes + " bytes; raise pipeline.max_bytes");
                }
            }));
            return Map.of("status", response.statusCode(), "body", Json.toText(received.toByteArray()));
        } catch (IOException e) {
            throw new IOException("v0_fetch failed at " + request.uri().getHost(), e);
        }
    }

    private synchronized HttpClient client() {
        if (client == null) {
            client =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        }
        return client;
    }
}
