package dev.weir.console.http;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;

/** Keeps a web page on another site from using the operator's browser against this port. */
final class BrowserChecks {
    /** No site can own a name of these forms. */
    private static final Pattern ADDRESS = Pattern.compile("\\d+(\\.\\d+){3}|\\[.*]");

    private BrowserChecks() {}

    /** A site can point its own name at this port, and then counts as the same origin. Its name gives it away. */
    static boolean isForeignHost(HttpFields headers, List<String> allowed) {
        String host = requireNonNullElse(headers.get(HttpHeader.HOST), "localhost")
                .toLowerCase(Locale.ROOT)
                .replaceFirst(":\\d*$", "");
        return !(host.equals("localhost")
                || ADDRESS.matcher(host).matches()
                || allowed.stream().anyMatch(name -> name.equals("*") || name.equalsIgnoreCase(host)));
    }

    /** These types are all that a page can send to another site without asking it first. */
    static boolean mayBeForm(HttpFields headers) {
        return requireNonNullElse(headers.get(HttpHeader.CONTENT_TYPE), "")
                .toLowerCase(Locale.ROOT)
                .matches("|(text/plain|multipart/form-data|application/x-www-form-urlencoded).*");
    }

    /** Browsers say where a request comes from. Other clients do not, and cannot be tricked into sending one. */
    static boolean isCrossSite(HttpFields headers) {
        String site = headers.get("sec-fetch-site");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String origin = headers.get(HttpHeader.ORIGIN);
        return origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(headers.get(HttpHeader.HOST));
    }
}
