package dev.weir.pipeline.processors;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Finds where one XML document ends and the next begins. A parser would refuse the second. */
final class XmlDocuments {
    private static final Map<String, String> ENDS = Map.of("<!--", "-->", "<![CDATA[", "]]>", "<?", "?>");

    private XmlDocuments() {}

    /** What is malformed is left in a document, for its parser to report. */
    static List<String> split(String text) {
        List<String> documents = new ArrayList<>();
        int start = 0;
        int depth = 0;
        for (int at = text.indexOf('<'); at >= 0; ) {
            int end = endOfMarkup(text, at);
            if (!text.startsWith("<!", at) && !text.startsWith("<?", at)) {
                depth += text.startsWith("</", at) ? -1 : text.startsWith("/>", end - 2) ? 0 : 1;
                if (depth == 0) {
                    documents.add(text.substring(start, end));
                    start = end;
                }
            }
            at = text.indexOf('<', end);
        }
        if (depth != 0 || (documents.isEmpty() && !text.isBlank())) {
            documents.add(text.substring(start));
        }
        return documents;
    }

    private static int endOfMarkup(String text, int start) {
        for (Map.Entry<String, String> kind : ENDS.entrySet()) {
            if (text.startsWith(kind.getKey(), start)) {
                int end = text.indexOf(kind.getValue(), start);
                return end < 0 ? text.length() : end + kind.getValue().length();
            }
        }
        char quote = 0;
        for (int at = start; at < text.length(); at++) {
            char next = text.charAt(at);
            if (quote == 0 && next == '>') {
                return at + 1;
            } else if (next == quote || (quote == 0 && (next == '"' || next == '\''))) {
                quote = quote == 0 ? next : 0;
            }
        }
        return text.length();
    }
}
