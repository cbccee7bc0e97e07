package dev.weir.connectors.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Type;
import java.net.ConnectException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The URL of a message broker, read as leniently as Go reads one. Nothing here quotes it, since it may hold a password or a token.
 *
 * @param path without its first slash
 */
public record ServerUrl(
        String scheme,
        Optional<String> user,
        Optional<String> password,
        String host,
        int port,
        String path,
        Map<String, String> query) {
    private static final Pattern FORM = Pattern.compile(
            "(?s)(?:(?<scheme>\\w+)://)?(?:(?<user>[^:/?#]*)(?::(?<password>[^/?#]*))?@)?"
                    + "(?<host>\\[[\\p{XDigit}:.]+]|[\\w.-]*)(?::(?<port>\\d{1,5}))?(?:/(?<path>[^?#@]*))?(?:\\?(?<query>[^#@]*))?");

    /** Opens a connection to one server. */
    public interface Dialer<T> {
        T dial(ServerUrl url) throws Exception;
    }

    /**
     * For a string that may hold several URLs, with commas between them.
     *
     * @param plainScheme that of a URL which names none
     * @param portsByScheme every scheme that is allowed, with its usual port
     */
    public static Type<List<ServerUrl>> type(String plainScheme, Map<String, Integer> portsByScheme) {
        return Type.string().convert(text -> parseAll(List.of(text), plainScheme, portsByScheme));
    }

    /** For a list of such strings. */
    public static Type<List<ServerUrl>> listType(String plainScheme, Map<String, Integer> portsByScheme) {
        return Type.listOf(Type.string()).convert(texts -> parseAll(texts, plainScheme, portsByScheme));
    }

    /** Tries each in turn, and otherwise says why each failed. */
    public static <T> T dialFirst(List<ServerUrl> urls, Context context, Dialer<T> dialer)
            throws ConnectException, InterruptedException {
        List<String> failures = new ArrayList<>();
        for (ServerUrl url : urls) {
            try {
                return dialer.dial(url);
            } catch (InterruptedException e) {
                throw e;
            } catch (Exception e) {
                failures.add(url + ": " + context.describe(e));
            }
        }
        throw new ConnectException(String.join("; ", failures));
    }

    public static String addresses(List<ServerUrl> urls) {
        return urls.stream().map(ServerUrl::toString).collect(Collectors.joining(","));
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }

    private static List<ServerUrl> parseAll(
            List<String> texts, String plainScheme, Map<String, Integer> portsByScheme) {
        List<ServerUrl> urls = texts.stream()
                .flatMap(text -> Stream.of(text.split(",", -1)))
                .filter(text -> !text.isBlank())
                .map(text -> parse(text.strip(), plainScheme, portsByScheme))
                .toList();
        if (urls.isEmpty()) {
            throw new IllegalArgumentException("give at least one URL");
        }
        return urls;
    }

    private static ServerUrl parse(String text, String plainScheme, Map<String, Integer> portsByScheme) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("a URL must look like " + plainScheme
                    + "://user:password@host:port, and a comma, /, ? or # in a password must be escaped, as in %2F");
        }
        String scheme = requireNonNullElse(parts.group("scheme"), plainScheme).toLowerCase(Locale.ROOT);
        Integer usualPort = portsByScheme.get(scheme);
        if (usualPort == null) {
            throw new IllegalArgumentException(
                    "the scheme of a URL must be one of " + String.join(", ", new TreeMap<>(portsByScheme).keySet()));
        }
        int port = parts.group("port") == null ? usualPort : Integer.parseInt(parts.group("port"));
        if (port < 1 || port > 65_535) {
            throw new IllegalArgumentException("a port must be from 1 to 65535");
        }
        Map<String, String> query = Stream.of(
                        requireNonNullElse(parts.group("query"), "").split("&", -1))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(
                        pair -> pair[0], pair -> pair.length > 1 ? unescape(pair[1]) : "", (first, later) -> first));
        return new ServerUrl(
                scheme,
                Optional.ofNullable(parts.group("user")).map(ServerUrl::unescape),
                Optional.ofNullable(parts.group("password")).map(ServerUrl::unescape),
                parts.group("host").isEmpty() ? "localhost" : parts.group("host"),
                port,
                unescape(requireNonNullElse(parts.group("path"), "")),
                query);
    }

    /** A plus sign, and a percent sign that starts no escape, stand for themselves. */
    private static String unescape(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }
}
