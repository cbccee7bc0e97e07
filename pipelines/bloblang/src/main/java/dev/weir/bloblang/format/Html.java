package dev.weir.bloblang.format;

import dev.weir.bloblang.value.MappingLimits;
import org.jsoup.parser.Parser;

public final class Html {
    private Html() {}

    /** The five characters that Go escapes, in its spelling. */
    public static String escape(String text) {
        MappingLimits.checkTextLength(text.length()
                + 4.0 * text.chars().filter(next -> "&<>\"'".indexOf(next) >= 0).count());
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&#34;")
                .replace("'", "&#39;");
    }

    public static String unescape(String text) {
        return Parser.unescapeEntities(text, false);
    }
}
