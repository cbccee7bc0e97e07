package dev.weir.bloblang.format;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MappingLimits;
import dev.weir.bloblang.value.MemoryBudget;
import java.util.List;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.parser.Parser;
import org.jsoup.safety.Safelist;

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

    /** What is left is still HTML: the text, escaped, and the kept elements without their attributes. */
    public static String strip(String html, List<String> kept) {
        // The parser makes several objects of each few characters.
        MemoryBudget.current().require(40.0 * html.length());
        Document.OutputSettings asItWas = new Document.OutputSettings().prettyPrint(false);
        try {
            return Jsoup.clean(html, "", new Safelist().addTags(kept.toArray(String[]::new)), asItWas);
        } catch (IllegalArgumentException e) {
            throw new EvaluationFailure("these elements cannot be kept: " + e.getMessage());
        }
    }

    public static String unescape(String text) {
        return Parser.unescapeEntities(text, false);
    }
}
