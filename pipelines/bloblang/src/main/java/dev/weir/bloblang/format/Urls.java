package dev.weir.bloblang.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Quoting;
import dev.weir.bloblang.value.Utf8;
import dev.weir.bloblang.value.Weights;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Percent-encoding and the parts of a URL, by Go's rules. */
public final class Urls {
    private static final Pattern PARTS =
            Pattern.compile("(?s)(?:([a-zA-Z][a-zA-Z0-9+.-]*):)?(?://(?:([^/?]*)@)?([^/?]*))?([^?]*)(?:\\?(.*))?");
    private static final String KEPT_IN_PATHS = "$&+,/:;=@";

    private Urls() {}

    public static String escapeQuery(String text) {
        return escape(text, " ").replace(' ', '+');
    }

    public static String escapeSegment(String text) {
        return escape(text, "$&+:=@");
    }

    public static String unescapeQuery(String text) {
        return unescape(text.replace('+', ' '));
    }

    public static String unescape(String text) {
        byte[] bytes = Utf8.encode(text);
        int length = 0;
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] != '%') {
                bytes[length++] = bytes[i];
            } else if (i + 2 < bytes.length
                    && HexFormat.isHexDigit(bytes[i + 1])
                    && HexFormat.isHexDigit(bytes[i + 2])) {
                bytes[length++] =
                        (byte) (16 * HexFormat.fromHexDigit(bytes[i + 1]) + HexFormat.fromHexDigit(bytes[i + 2]));
                i += 2;
            } else {
                throw new EvaluationFailure("invalid URL escape "
                        + Quoting.excerpt(new String(bytes, i, Math.min(3, bytes.length - i), UTF_8)));
            }
        }
        return Utf8.decode(Arrays.copyOf(bytes, length));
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
        StringBuilder out = new StringBuilder();
        MemoryBudget budget = MemoryBudget.current();
        for (byte next : Utf8.encode(text)) {
            budget.require(out.length());
            if (next > 0 && (Character.isLetterOrDigit(next) || "-_.~".indexOf(next) >= 0 || kept.indexOf(next) >= 0)) {
                out.append((char) next);
            } else {
                out.append('%').append(HexFormat.of().withUpperCase().toHexDigits(next));
            }
        }
        return out.toString();
    }
}
