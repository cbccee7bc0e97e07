package dev.weir.console.http;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.NetUtil;
import java.util.List;
import java.util.Locale;

/** Keeps a web page on another site from using the operator's browser against this port. */
final class BrowserChecks {
    private BrowserChecks() {}

    /** A site can point its own name at this port, and then counts as the same origin. Its name gives it away. */
    static boolean isForeignHost(HttpHeaders headers, List<String> allowed) {
        String host = headers.get(HttpHeaderNames.HOST, "localhost")
                .toLowerCase(Locale.ROOT)
                .replaceFirst(":\\d*$", "");
        return !(host.equals("localhost")
                || NetUtil.isValidIpV4Address(host)
                || NetUtil.isValidIpV6Address(host)
                || allowed.stream().anyMatch(name -> name.equals("*") || name.equalsIgnoreCase(host)));
    }

    /** Browsers say where a request comes from. Other clients do not, and cannot be tricked into sending one. */
    static boolean isCrossSite(HttpHeaders headers) {
        String site = headers.get("sec-fetch-site");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String origin = headers.get(HttpHeaderNames.ORIGIN);
        return origin != null
                && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(headers.get(HttpHeaderNames.HOST));
    }
}
