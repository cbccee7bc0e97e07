package dev.weir.connectors.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.bloblang.Json;
import dev.weir.connectors.metadata.MetadataFilter;
import dev.weir.pipeline.api.Message;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Header values are bytes. Jetty holds one in each character, and messages hold them as Bloblang's strings do. */
final class HeaderBytes {
    private static final Pattern NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Pattern CONTROL = Pattern.compile("[\\x00-\\x08\\x0a-\\x1f\\x7f]");

    /** These describe one connection or one body, so metadata that has them from another must not set them. */
    private static final Set<String> FRAMING =
            Set.of("connection", "content-length", "expect", "host", "keep-alive", "transfer-encoding", "upgrade");

    private HeaderBytes() {}

    /** By name in any case, each with its value as {@link #octets}. */
    static Map<String, String> empty() {
        return new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    }

    /** Throws {@link IllegalArgumentException}, which does not quote the value, if HTTP cannot carry it. */
    static void put(Map<String, String> headers, String name, Object value) {
        String octets = octets(value);
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + name + "' cannot name a header");
        } else if (CONTROL.matcher(octets).find()) {
            throw new IllegalArgumentException("the header '" + name + "' has a line break or a control character");
        }
        headers.put(name, octets);
    }

    static void putMetadata(Map<String, String> headers, MetadataFilter filter, Message message) {
        filter.forEach(message, (name, value) -> {
            if (!FRAMING.contains(name.toLowerCase(Locale.ROOT))) {
                put(headers, name, value);
            }
        });
    }

    static String octets(Object value) {
        return new String(Json.toBytes(value), ISO_8859_1);
    }

    static String text(String octets) {
        return Json.toText(octets.getBytes(ISO_8859_1));
    }
}
