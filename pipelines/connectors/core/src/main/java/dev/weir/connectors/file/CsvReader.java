package dev.weir.connectors.file;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads CSV as people and spreadsheets save it, for the {@code csv} scanner and for {@code weir topic produce}. */
public final class CsvReader {
    /**
     * How a file is to be read.
     *
     * @param delimiter null to take it from the file
     * @param delimiterSetting how the user sets that, for messages
     * @param noTitleSetting how the user says that the first row is the header whatever it looks like, or null if that has been said
     */
    public record Options(
            @Nullable String delimiter,
            String delimiterSetting,
            @Nullable String noTitleSetting,
            boolean hasHeader,
            boolean lazyQuotes) {}

    /** How many rows are looked at for a title before the first is given out. */
    private static final int SAMPLE_ROWS = 30;

    private final CsvRows rows;
    private final Deque<CsvRow> sample = new ArrayDeque<>();
    private @Nullable IOException failureAfterSample;
    private @Nullable CsvRow header;
    private List<String> names = List.of();
    /** The width of the first row if it is wider than the header only by empty cells, or else zero. */
    private int paddedWidth;

    private boolean isFirst = true;

    /** Reads the header. Throws an exception that names the cause if there is none that can be used. */
    public CsvReader(InputStream in, Options options, SizeLimit limit) throws IOException {
        rows = new CsvRows(new CsvLines(Scanner.withoutByteOrderMark(in), limit), options);
        if (options.hasHeader()) {
            readHeader(options.noTitleSetting());
        }
    }

    private void readHeader(@Nullable String noTitleSetting) throws IOException {
        CsvRow first = rows.next();
        while (first != null && first.isBare()) {
            first = rows.next();
        }
        if (first == null) {
            return;
        } else if (first.problem() != null) {
            throw new IOException("line " + first.line() + " " + first.problem());
        }
        header = first;
        names = first.cells().stream().map(String::strip).toList();
        readSample();
        CsvRow below = CsvTitles.headerBelow(
                Stream.concat(Stream.of(first), sample.stream()).toList());
        if (below != null && noTitleSetting != null) {
            throw new IOException(
                    "line %d looks like a title or a comment above the header at line %d; remove what is above the header, or if it is the header, set %s"
                            .formatted(first.line(), below.line(), noTitleSetting));
        }
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!name.isEmpty() && !seen.add(name)) {
                throw new IOException("the header names the column '" + name + "' twice, so one would be lost");
            }
        }
    }

    /** It waits for one row only, so that a live stream is not held back. */
    private void readSample() {
        try {
            while (sample.isEmpty() || (sample.size() < SAMPLE_ROWS && rows.hasBufferedRow())) {
                CsvRow row = rows.next();
                if (row == null) {
                    return;
                } else if (isData(row)) {
                    sample.add(row);
                }
            }
        } catch (IOException failure) {
            failureAfterSample = failure;
        }
    }

    /** The names of the columns, without spaces around them. Empty if there is no header. */
    public List<String> names() {
        return names;
    }

    /** The next row, which may have a problem, or null at the end. Throws if no further row can be read. */
    public @Nullable CsvRow next() throws IOException {
        CsvRow row = sample.poll();
        if (row == null && failureAfterSample != null) {
            throw failureAfterSample;
        }
        while (row == null || !isData(row)) {
            row = rows.next();
            if (row == null) {
                return null;
            }
        }
        return header == null ? row : checked(row, header);
    }

    /** A line of spaces is a row of one cell. */
    private boolean isData(CsvRow row) {
        return names.size() <= 1 || row.cells().size() == 1 || !row.isBare();
    }

    private CsvRow checked(CsvRow row, CsvRow header) {
        int width = row.cells().size();
        boolean first = isFirst;
        isFirst = false;
        boolean padded = width > names.size() && row.filledWidth() <= names.size();
        if (first && padded) {
            paddedWidth = width;
        }
        // An empty cell too many may also mean that a stray delimiter shifted the rest, so it must be so in every row.
        if (paddedWidth > 0 && !(padded && width == paddedWidth)) {
            return row.withProblem("has %d fields, but the first row has %d and the header %d"
                    .formatted(width, paddedWidth, names.size()));
        } else if (paddedWidth == 0 && (width > names.size() || width < header.filledWidth())) {
            String hint =
                    first ? "; if line " + header.line() + " is a title or a comment above the header, remove it" : "";
            return row.withProblem("has %d fields, but the header has %d%s".formatted(width, names.size(), hint));
        }
        int unnamed = 0;
        for (int column = 0; column < Math.min(width, names.size()); column++) {
            unnamed += names.get(column).isEmpty() && !row.cells().get(column).isBlank() ? 1 : 0;
        }
        return unnamed > 1 ? row.withProblem("has values in several columns that the header gives no name") : row;
    }

    /** An object by the header's names, or an array if there is no header. A column with no name is left out where it is empty. */
    public Object valueOf(CsvRow row) {
        if (header == null) {
            return row.cells();
        }
        Map<String, Object> fields = new LinkedHashMap<>();
        for (int column = 0; column < Math.min(row.cells().size(), names.size()); column++) {
            String cell = row.cells().get(column);
            if (!names.get(column).isEmpty() || !cell.isBlank()) {
                fields.put(names.get(column), cell);
            }
        }
        return fields;
    }
}
