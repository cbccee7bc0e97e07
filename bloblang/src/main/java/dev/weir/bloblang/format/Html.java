package dev.weir.bloblang.format;

import dev.weir.bloblang.value.Failure;
import org.apache.commons.text.StringEscapeUtils;

public final class Html {
    private Html() {}

    /** The five characters that Go escapes, in its spelling. */
    public static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&#34;")
                .replace("'", "&#39;");
    }

    public static String unescape(String text) {
        try {
            return StringEscapeUtils.unescapeHtml4(text.replace("&apos;", "'"));
        } catch (IllegalArgumentException e) {
            throw new Failure("a numeric entity names no character");
        }
    }
}
