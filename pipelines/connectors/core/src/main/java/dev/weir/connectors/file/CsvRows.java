package dev.weir.connectors.file;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Message;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Cuts a stream into rows of cells. Its first line shows how the cells are delimited. */
final class CsvRows {
    /** Excel reads the delimiter from such a line, and pads it like any other row when it saves the file again. */
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=(.)\"?[,;\\t ]*");

    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"");
    /** The library has no way to read quotes that are out of place as Go does. */
    private static final Mapping LAZILY =
            Mapping.compile("root = content().parse_csv(false, @delimiter, true).index(0)");

    private final CsvLines lines;
    private final CsvReader.Options options;
    private String delimiter = ",";
    private CSVFormat format = CSVFormat.DEFAULT;
    private @Nullable Iterator<CSVRecord> parser;
    private boolean started;

    CsvRows(CsvLines lines, CsvReader.Options options) {
        this.lines = lines;
        this.options = options;
    }

    /** Null at the end of the input. */
    @Nullable
    CsvRow next() throws IOException {
        if (!lines.nextRow()) {
            return null;
        }
        return started ? parse() : first();
    }

    boolean hasBufferedRow() {
        return lines.hasBufferedLine();
    }

    private @Nullable CsvRow first() throws IOException {
        started = true;
        Matcher separatorLine = SEPARATOR_LINE.matcher(lines.rowText());
        boolean declared = separatorLine.matches();
        boolean more = !declared || lines.nextRow();
        while (more && options.hasHeader() && lines.rowText().isBlank()) {
            more = lines.nextRow();
        }
        if (!more) {
            return null;
        }
        String chosen = options.delimiter();
        delimiter = chosen != null
                ? chosen
                : declared ? separatorLine.group(1) : options.hasHeader() ? delimiterOfHeader() : ",";
        lines.countCellsAt(delimiter.charAt(0));
        try {
            format = CSVFormat.DEFAULT
                    .builder()
                    .setDelimiter(delimiter)
                    .setIgnoreEmptyLines(false)
                    .setIgnoreSurroundingSpaces(isSpaced())
                    .get();
        } catch (IllegalArgumentException unusable) {
            throw new IOException("'" + delimiter + "' cannot be the delimiter", unusable);
        }
        return parse();
    }

    private String delimiterOfHeader() throws IOException {
        // A name in quotes may run over several lines, and hide the first delimiter.
        if (lines.rowText().startsWith("\"") && lines.rowText().indexOf('"', 1) < 0) {
            lines.readLine();
        }
        String header = withoutQuoted(lines.rowText());
        List<String> found = Stream.of(",", ";", "\t").filter(header::contains).toList();
        if (found.size() > 1) {
            throw new IOException(
                    "line %d has more than one of comma, semicolon and tab; if it is the header, set %s, and if it is a title, remove it"
                            .formatted(lines.rowLine(), options.delimiterSetting()));
        }
        return found.isEmpty() ? (header.contains("|") ? "|" : ",") : found.get(0);
    }

    /** Spaces around cells are layout only in a file whose first row has them: after one delimiter of a header, or after all of any other. */
    private boolean isSpaced() {
        String text = withoutQuoted(lines.rowText());
        boolean any = text.contains(delimiter + " ");
        return any && (options.hasHeader() || !text.replace(delimiter + " ", "").contains(delimiter));
    }

    /** Each quoted stretch becomes a letter. */
    static String withoutQuoted(String text) {
        return QUOTED.matcher(text).replaceAll("q");
    }

    private CsvRow parse() throws IOException {
        List<String> cells;
        String problem = null;
        try {
            if (parser == null) {
                parser = CSVParser.parse(lines, format).iterator();
            }
            cells = parser.next().toList();
        } catch (UncheckedIOException failure) {
            if (!(failure.getCause() instanceof CSVException)) {
                throw failure.getCause();
            }
            parser = null;
            cells = lazily();
            if (!options.lazyQuotes() || cells.isEmpty()) {
                problem = String.valueOf(failure.getCause().getMessage()).contains("EOF")
                        ? "opens a quote that is never closed"
                        : "has text after a closing quote";
            }
        }
        return new CsvRow(
                lines.rowLine(),
                lines.rowText(),
                lines.withCarriageReturns(cells),
                lines.rowIsUtf8() ? problem : "is not UTF-8; save the file as CSV in UTF-8");
    }

    private List<String> lazily() {
        Message row = Message.of(Json.toBytes(lines.rowText()), Map.of("delimiter", delimiter));
        try {
            return LAZILY.query(List.of(row), 0) instanceof List<?> cells
                    ? cells.stream().map(Json::toText).toList()
                    : List.of();
        } catch (BloblangException unreadable) {
            return List.of();
        }
    }
}
