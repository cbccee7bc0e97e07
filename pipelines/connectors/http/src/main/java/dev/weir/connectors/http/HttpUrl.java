package dev.weir.connectors.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.net.IDN;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An HTTP URL, read as leniently as Go reads one. No message here quotes it, since it may hold a password or a token.
 *
 * @param host may have an underscore, as names of containers often do and {@link URI} does not allow
 * @param target the path and the query, with all that a strict server would refuse escaped
 */
record HttpUrl(String scheme, Optional<String> userInfo, String host, int port, String target) {
    private static final Pattern FORM = Pattern.compile(
            "(?is)(https?)://(?:([^/?#]*)@)?(\\[[0-9a-f:.]+]|[^/?#:]+)(?::(\\d{0,5}))?([/?][^#]*)?(?:#.*)?");
    private static final Pattern HOST = Pattern.compile("[\\w.-]+|\\[[0-9a-f:.]+]");
    private static final Pattern ILLEGAL = Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%-]|%(?!\\p{XDigit}{2})");

    /** Throws {@link IllegalArgumentException}. */
    static HttpUrl parse(String url) {
        Matcher parts = FORM.matcher(url.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("the URL must start with http:// or https:// and a host");
        }
        String scheme = parts.group(1).toLowerCase(Locale.ROOT);
        String host = IDN.toASCII(parts.group(3)).toLowerCase(Locale.ROOT);
        String digits = requireNonNullElse(parts.group(4), "");
        int port = digits.isEmpty() ? usualPort(scheme) : Integer.parseInt(digits);
        if (!HOST.matcher(host).matches() || port < 1 || port > 65_535) {
            throw new IllegalArgumentException("the URL's host or port is malformed");
        }
        String target = escape(requireNonNullElse(parts.group(5), ""));
        return new HttpUrl(
                scheme,
                Optional.ofNullable(parts.group(2)).map(HttpUrl::unescape),
                host,
                port,
                target.startsWith("/") ? target : "/" + target);
    }

    /** Where a {@code Location} header leads from here. */
    HttpUrl resolve(String location) {
        if (location.matches("(?s)[a-zA-Z][a-zA-Z0-9+.-]*:.*")) {
            return parse(location);
        } else if (location.startsWith("//")) {
            return parse(scheme + ":" + location);
        }
        String relative = escape(location.replaceFirst("(?s)#.*", ""));
        // URI would drop the last segment before a bare query.
        URI next = URI.create("http://host" + target).resolve(relative.startsWith("?") ? path() + relative : relative);
        String query = next.getRawQuery() == null ? "" : "?" + next.getRawQuery();
        return new HttpUrl(scheme, Optional.empty(), host, port, next.getRawPath() + query);
    }

    boolean isSecure() {
        return scheme.equals("https");
    }

    boolean hasUsualPort() {
        return port == usualPort(scheme);
    }

    String origin() {
        return scheme + "://" + host + (hasUsualPort() ? "" : ":" + port);
    }

    String query() {
        return target.substring(Math.min(target.length(), path().length() + 1));
    }

    @Override
    public String toString() {
        return origin();
    }

    /** Decodes each {@code %XX} to its byte, whether or not the bytes are UTF-8. */
    static String unescape(String text) {
        String escapedOnly = escape(text).replace("+", "%2B");
        return HeaderBytes.text(URLDecoder.decode(escapedOnly, ISO_8859_1));
    }

    String path() {
        return target.replaceFirst("\\?.*", "");
    }

    private static String escape(String text) {
        return ILLEGAL.matcher(HeaderBytes.octets(text))
                .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
    }

    private static int usualPort(String scheme) {
        return scheme.equals("https") ? 443 : 80;
    }
}
