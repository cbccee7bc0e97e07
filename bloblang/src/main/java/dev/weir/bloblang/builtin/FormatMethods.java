package dev.weir.bloblang.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Section;
import dev.weir.bloblang.format.Csv;
import dev.weir.bloblang.format.Html;
import dev.weir.bloblang.format.Urls;
import dev.weir.bloblang.format.Xml;
import dev.weir.bloblang.format.Yaml;
import dev.weir.bloblang.value.Failure;
import dev.weir.bloblang.value.JsonReader;
import dev.weir.bloblang.value.JsonWriter;
import dev.weir.bloblang.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

final class FormatMethods {
    private FormatMethods() {}

    static Section section() {
        Section s = new Section("Formats");
        s.add(
                        "parse_csv",
                        "The rows, as objects if the first is a header and otherwise as arrays.",
                        Param.bool("parse_header_row").or(true),
                        Param.string("delimiter").or(","),
                        Param.bool("lazy_quotes").or(false))
                .prepared(args -> {
                    char delimiter = delimiter(args.string(1));
                    return value -> {
                        List<List<String>> rows = Csv.rows(Values.string(value), delimiter, args.bool(2));
                        return args.bool(0) ? underHeader(rows) : rows;
                    };
                });
        s.add(
                        "parse_json",
                        "The value of a JSON text. Integers keep every digit, and with `use_number` so do other numbers.",
                        Param.bool("use_number").or(false))
                .method((value, args) -> JsonReader.read(Values.bytes(value), args.bool(0)));
        Param indent = Param.string("indent").or("    ");
        Param noIndent = Param.bool("no_indent").or(false);
        s.add(
                        "format_json",
                        "As the bytes of JSON.",
                        indent,
                        noIndent,
                        Param.bool("escape_html").or(true))
                .method((value, args) -> {
                    byte[] json = args.bool(1) ? JsonWriter.compact(value) : JsonWriter.indented(value, args.string(0));
                    return args.bool(2) ? safeInHtml(json) : json;
                });
        s.add("parse_yaml", "The value of a YAML document.").method((value, args) -> Yaml.read(Values.string(value)));
        s.add("format_yaml", "As the bytes of YAML.").method((value, args) -> Yaml.write(value));
        s.add(
                        "parse_xml",
                        "XML as objects, with attributes as `-name`. `cast` reads numbers and booleans.",
                        Param.bool("cast").or(false))
                .method((value, args) -> Xml.read(Values.bytes(value), text -> args.bool(0) ? cast(text) : text));
        s.add("format_xml", "As the bytes of XML.", indent, noIndent)
                .method((value, args) -> Xml.write(Values.object(value), args.bool(1) ? null : args.string(0)));
        s.add("parse_url", "The `scheme`, `user`, `host`, `path`, `raw_query` and other parts.")
                .method(ofText(Urls::parse));
        s.add("parse_form_url_encoded", "The fields of a form; one that repeats is an array.")
                .method(ofText(Urls::form));
        s.add("escape_url_query", "Escaped for a query.").method(ofText(text -> Urls.escapeQuery(text)));
        s.add("unescape_url_query", "The reverse.").method(ofText(text -> Urls.unescapeQuery(text)));
        s.add("escape_url_path", "Escaped for one segment of a path.").method(ofText(text -> Urls.escapeSegment(text)));
        s.add("unescape_url_path", "The reverse.").method(ofText(text -> Urls.unescape(text)));
        s.add("escape_html", "With `<`, `>`, `&` and quotes as entities.").method(ofText(text -> Html.escape(text)));
        s.add("unescape_html", "With numeric entities, and the named ones of HTML 4, resolved.")
                .method(ofText(text -> Html.unescape(text)));
        return s;
    }

    private static Section.MethodBody ofText(Function<String, Object> conversion) {
        return (value, args) -> conversion.apply(Values.string(value));
    }

    /** These characters occur only inside strings. */
    private static byte[] safeInHtml(byte[] json) {
        return new String(json, UTF_8)
                .replace("&", "\\u0026")
                .replace("<", "\\u003c")
                .replace(">", "\\u003e")
                .getBytes(UTF_8);
    }

    private static Object cast(String text) {
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return Boolean.valueOf(text);
        }
        try {
            return Coercions.toNumber(text);
        } catch (Failure notANumber) {
            return text;
        }
    }

    private static char delimiter(String text) {
        if (text.length() != 1 || "\"\r\n".contains(text)) {
            throw new Failure("the delimiter must be one character, and neither a quote nor a line break");
        }
        return text.charAt(0);
    }

    private static List<Map<String, String>> underHeader(List<List<String>> rows) {
        if (rows.isEmpty()) {
            throw new Failure("the CSV has no header row");
        }
        List<Map<String, String>> objects = new ArrayList<>();
        for (List<String> row : rows.subList(1, rows.size())) {
            Map<String, String> object = new HashMap<>();
            for (int i = 0; i < row.size(); i++) {
                object.put(rows.get(0).get(i), row.get(i));
            }
            objects.add(object);
        }
        return objects;
    }
}
