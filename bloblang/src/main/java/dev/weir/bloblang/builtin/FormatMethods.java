package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Section;
import dev.weir.bloblang.format.Csv;
import dev.weir.bloblang.value.Failure;
import dev.weir.bloblang.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
        return s;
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
