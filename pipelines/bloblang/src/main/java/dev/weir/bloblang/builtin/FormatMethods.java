package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.BuiltinSection;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.format.Csv;
import dev.weir.bloblang.format.Html;
import dev.weir.bloblang.format.Logfmt;
import dev.weir.bloblang.format.Urls;
import dev.weir.bloblang.format.Xml;
import dev.weir.bloblang.format.YamlReader;
import dev.weir.bloblang.format.YamlWriter;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.JsonNumber;
import dev.weir.bloblang.value.JsonReader;
import dev.weir.bloblang.value.JsonWriter;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Values;
import dev.weir.bloblang.value.Weights;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

final class FormatMethods {
    private FormatMethods() {}

    static BuiltinSection section() {
        BuiltinSection s = new BuiltinSection("Formats");
        s.add(
                        "parse_csv",
                        "The rows, as objects if the first is a header and otherwise as arrays.",
                        Param.bool("parse_header_row").or(true),
                        Param.string("delimiter").or(","),
                        Param.bool("lazy_quotes").or(false))
                .example("'id,km\\nak1,9'.parse_csv()", "[{'id':'ak1','km':'9'}]")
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
                .example("['19.90'.parse_json(), '19.90'.parse_json(true)]", "[19.9,19.90]")
                .method((value, args) -> JsonReader.read(Values.bytes(value), args.bool(0)));
        Param indent = Param.string("indent").or("    ");
        Param noIndent = Param.bool("no_indent").or(false);
        s.add(
                        "format_json",
                        "As the bytes of JSON, on one line if the indent is empty.",
                        indent,
                        noIndent,
                        Param.bool("escape_html").or(true))
                .example("[1, 2].format_json(' ').string()", "'[\\n 1,\\n 2\\n]'")
                .method((value, args) -> JsonWriter.formatted(value, args.bool(1) ? "" : args.string(0), args.bool(2)));
        s.add("parse_yaml", "The value of a YAML document.")
                .example("'km: [9, 12]'.parse_yaml()", "{'km':[9,12]}")
                .method((value, args) -> YamlReader.read(Values.string(value)));
        s.add("format_yaml", "As the bytes of YAML.")
                .example("this.format_yaml().string()", "'id: ak1\\nmag: 2.50\\n'")
                .method((value, args) -> YamlWriter.write(value));
        s.add(
                        "parse_xml",
                        "XML as objects, with attributes as `-name`. `cast` reads numbers and booleans.",
                        Param.bool("cast").or(false))
                .example("'<q><km>9</km></q>'.parse_xml(true)", "{'q':{'km':9}}")
                .method((value, args) -> Xml.read(Values.bytes(value), text -> args.bool(0) ? cast(text) : text));
        s.add("format_xml", "As the bytes of XML.", indent, noIndent)
                .example("{'q': {'km': 9}}.format_xml(no_indent: true).string()", "'<q><km>9</km></q>'")
                .method((value, args) -> Xml.write(Values.object(value), args.bool(1) ? null : args.string(0)));
        s.add("parse_url", "The `scheme`, `user`, `host`, `path`, `raw_query` and other parts.")
                .example(
                        "'https://example.org/a?b=1'.parse_url().with('host', 'raw_query')",
                        "{'host':'example.org','raw_query':'b=1'}")
                .method(ofText(Urls::parse));
        s.add("parse_form_url_encoded", "The fields of a form; one that repeats is an array.")
                .example("'a=1&a=2&b=x+y'.parse_form_url_encoded()", "{'a':['1','2'],'b':'x y'}")
                .method(ofText(Urls::form));
        s.add("escape_url_query", "Escaped for a query.")
                .example("'a b&c'.escape_url_query()", "'a+b%26c'")
                .method(ofText(text -> Urls.escapeQuery(text)));
        s.add("unescape_url_query", "The reverse.")
                .example("'a+b%26c'.unescape_url_query()", "'a b&c'")
                .method(ofText(text -> Urls.unescapeQuery(text)));
        s.add("escape_url_path", "Escaped for one segment of a path.")
                .example("'a b/c'.escape_url_path()", "'a%20b%2Fc'")
                .method(ofText(text -> Urls.escapeSegment(text)));
        s.add("unescape_url_path", "The reverse.")
                .example("'a+b%2Fc'.unescape_url_path()", "'a+b/c'")
                .method(ofText(text -> Urls.unescape(text)));
        s.add("escape_html", "With `<`, `>`, `&` and quotes as entities.")
                .example("'a < b'.escape_html()", "'a &lt; b'")
                .method(ofText(text -> Html.escape(text)));
        s.add("unescape_html", "With numeric and named entities resolved.")
                .example("'Jos&eacute; &#38; co'.unescape_html()", "'José & co'")
                .method(ofText(text -> Html.unescape(text)));
        s.add("parse_logfmt", "An object of the strings in `key=value` pairs. A key without a value is true.")
                .example("'level=warn slow'.parse_logfmt()", "{'level':'warn','slow':true}")
                .method((value, args) -> Logfmt.read(Values.string(value)));
        s.add(
                        "strip_html",
                        "HTML without its elements, except those in `preserve`, and without scripts and attributes.",
                        Param.array("preserve").or(List.of()))
                .example("'<p id=a>M <b>2.5</b></p>'.strip_html(['b'])", "'M <b>2.5</b>'")
                .method((value, args) -> Html.strip(
                        Values.string(value),
                        args.array(0).stream().map(Values::string).toList()));
        return s;
    }

    private static BuiltinSection.MethodBody ofText(Function<String, Object> conversion) {
        return (value, args) -> conversion.apply(Values.string(value));
    }

    private static Object cast(String text) {
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return Boolean.valueOf(text);
        }
        try {
            Number number = Coercions.toNumber(text);
            return number instanceof Double && text.matches("-?[\\d.]{1,1000}")
                    ? JsonNumber.floatUnlessRounded(text)
                    : number;
        } catch (EvaluationFailure notANumber) {
            return text;
        }
    }

    private static char delimiter(String text) {
        if (text.length() != 1 || "\"\r\n".contains(text)) {
            throw new EvaluationFailure("the delimiter must be one character, and neither a quote nor a line break");
        }
        return text.charAt(0);
    }

    private static List<Map<String, String>> underHeader(List<List<String>> rows) {
        if (rows.isEmpty()) {
            throw new EvaluationFailure("the CSV has no header row");
        }
        Set<String> names = new HashSet<>();
        for (String name : rows.get(0)) {
            if (!name.isEmpty() && !names.add(name)) {
                throw new EvaluationFailure("the header names the column '" + name + "' twice, so one would be lost");
            }
        }
        List<Map<String, String>> objects = new ArrayList<>();
        for (List<String> row : rows.subList(1, rows.size())) {
            MemoryBudget.current().charge(Weights.OBJECT + (long) Weights.FIELD * row.size());
            Map<String, String> object = new HashMap<>();
            for (int i = 0; i < row.size(); i++) {
                object.put(rows.get(0).get(i), row.get(i));
            }
            objects.add(object);
        }
        return objects;
    }
}
