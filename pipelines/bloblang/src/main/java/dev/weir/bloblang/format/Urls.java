package dev.weir.bloblang.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Quoting;
import dev.weir.bloblang.value.Utf8;
import dev.weir.bloblang.value.Weights;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.DecoderException;
import org.apache.commons.codec.net.PercentCodec;
import org.apache.commons.codec.net.URLCodec;

/** Percent-encoding and the parts of a URL, by Go's rules. */
public final class Urls {
    private static final Pattern PARTS =
            Pattern.compile("(?s)(?:([a-zA-Z][a-zA-Z0-9+.-]*):)?(?://(?:([^/?]*)@)?([^/?]*))?([^?]*)(?:\\?(.*))?");
    private static final Pattern MALFORMED_ESCAPE = Pattern.compile("(?s)%(?!\\p{XDigit}{2}).{0,2}");
    private static final String KEPT_IN_PATHS = "$&+,/:;=@";

    private static final String UNRESERVED = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.~";

    private Urls() {}

    public static String escapeQuery(String text) {
        return escape(text, " ");
    }

    public static String escapeSegment(String text) {
        return escape(text, "$&+:=@");
    }

    public static String unescapeQuery(String text) {
        return unescape(text.replace('+', ' '));
    }

    public static String unescape(String text) {
        try {
            return Utf8.decode(new PercentCodec().decode(Utf8.encode(text)));
        } catch (DecoderException malformed) {
            Matcher escape = MALFORMED_ESCAPE.matcher(text);
            throw new EvaluationFailure("invalid URL escape " + Quoting.excerpt(escape.find() ? escape.group() : text));
        }
    }

    /** A name that repeats gets an array. */
    public static Map<String, Object> form(String query) {
        Map<String, List<String>> all = new HashMap<>();
        MemoryBudget.current()
                .charge(query.length()
                        + (long) (2 * Weights.TEXT + 2 * Weights.FIELD + Weights.ARRAY)
                                * query.chars().filter(next -> next == '&').count());
        for (String pair : query.split("&", -1)) {
            if (!pair.isEmpty()) {
                String[] sides = pair.split("=", 2);
                all.computeIfAbsent(unescapeQuery(sides[0]), unused -> new ArrayList<>())
                        .add(sides.length == 1 ? "" : unescapeQuery(sides[1]));
            }
        }
        Map<String, Object> form = new HashMap<>();
        all.forEach((name, values) -> form.put(name, values.size() == 1 ? values.get(0) : values));
        return form;
    }

    public static Map<String, Object> parse(String url) {
        String[] sides = url.split("#", 2);
        try {
            Map<String, Object> parts = partsOf(sides[0]);
            putEscaped(parts, "fragment", sides.length == 1 ? "" : sides[1], KEPT_IN_PATHS + "?!()*");
            return parts;
        } catch (EvaluationFailure failure) {
            throw new EvaluationFailure("parse " + Quoting.excerpt(sides[0]) + ": " + failure.reason());
        }
    }

    private static Map<String, Object> partsOf(String url) {
        Matcher found = PARTS.matcher(url);
        if (!found.matches() || url.startsWith(":") || url.chars().anyMatch(next -> next < ' ')) {
            throw new EvaluationFailure("it has no scheme before its colon, or has a control character");
        }
        String host = Objects.toString(found.group(3), "");
        if (!host.matches("(\\[[^\\]]*\\]|[^: ]*)(:\\d*)?|[^\\[ ]*:\\d*")) {
            throw new EvaluationFailure("invalid host or port " + Quoting.excerpt(host));
        }
        boolean opaque = found.group(1) != null
                && found.group(3) == null
                && !found.group(4).startsWith("/");
        Map<String, Object> parts = new HashMap<>();
        parts.put("scheme", Objects.toString(found.group(1), "").toLowerCase(Locale.ROOT));
        parts.put("host", unescape(host));
        parts.put("opaque", opaque ? found.group(4) : "");
        parts.put("raw_query", Objects.toString(found.group(5), ""));
        putEscaped(parts, "path", opaque ? "" : found.group(4), KEPT_IN_PATHS);
        if (found.group(2) != null) {
            String[] user = found.group(2).split(":", 2);
            parts.put(
                    "user",
                    user.length == 1
                            ? Map.of("name", unescape(user[0]))
                            : Map.of("name", unescape(user[0]), "password", unescape(user[1])));
        }
        return parts;
    }

    /** The raw form is given only if escaping the plain one would not bring it back. */
    private static void putEscaped(Map<String, Object> parts, String name, String raw, String kept) {
        String plain = unescape(raw);
        parts.put(name, plain);
        parts.put("raw_" + name, escape(plain, kept).equals(raw) ? "" : raw);
    }

    private static String escape(String text, String kept) {
        BitSet safe = new BitSet();
        (UNRESERVED + kept).chars().forEach(safe::set);
        MemoryBudget.current().expect(3L * text.length());
        // The codec writes a space that is safe as a plus, as a query has it.
        return new String(URLCodec.encodeUrl(safe, Utf8.encode(text)), UTF_8);
    }
}
