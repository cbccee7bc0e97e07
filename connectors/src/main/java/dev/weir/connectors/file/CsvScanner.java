package dev.weir.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.pipeline.api.Message;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** One message for each row: an object by the header's names, or an array if there is no header. All values are text. */
record CsvScanner(String delimiter, boolean hasHeader, boolean lazyQuotes, boolean flagsBadRows, SizeLimit limit)
        implements Scanner {

    @Override
    public void scan(InputStream in, Sink sink) throws IOException, InterruptedException {
        CSVFormat format = CSVFormat.DEFAULT
                .builder()
                .setDelimiter(delimiter)
                .setTrailingData(lazyQuotes)
                .setLenientEof(lazyQuotes)
                .get();
        BoundedRows rows = new BoundedRows(Scanner.withoutByteOrderMark(in), limit);
        Reader text = new InputStreamReader(rows, UTF_8.newDecoder());
        CSVParser parser = CSVParser.parse(text, format);
        List<String> header = null;
        long row = 0;
        try {
            for (CSVRecord record : parser) {
                rows.endedAt(parser.getCurrentLineNumber());
                List<String> values = record.toList();
                if (values.size() == 1 && values.get(0).isBlank()) {
                    continue;
                }
                if (hasHeader && header == null) {
                    header = checked(values);
                } else {
                    sink.accept(messageOf(header, values, parser.getCurrentLineNumber())
                            .withMetadata("csv_row", row++));
                }
            }
        } catch (UncheckedIOException failure) {
            throw failure.getCause() instanceof CharacterCodingException
                    ? new IOException("it is not UTF-8; save it as UTF-8", failure)
                    : failure.getCause();
        }
    }

    private List<String> checked(List<String> header) throws IOException {
        Set<String> seen = new HashSet<>();
        for (String name : header) {
            if (!seen.add(name)) {
                throw new IOException("the header names the column '" + name + "' twice, so one would be lost");
            }
        }
        if (header.size() == 1 && delimiter.equals(",") && header.get(0).matches(".*[;\t|].*")) {
            throw new IOException("the header has no comma but has another separator; set custom_delimiter");
        }
        return header;
    }

    private Message messageOf(@Nullable List<String> header, List<String> values, long line) throws IOException {
        Message empty = Message.of(new byte[0]);
        if (header == null) {
            return empty.withStructured(values);
        }
        if (values.size() != header.size()) {
            String reason =
                    "line %d has %d fields, but the header has %d".formatted(line, values.size(), header.size());
            if (!flagsBadRows) {
                throw new IOException(reason);
            }
            return empty.withStructured(values).withError(reason);
        }
        Map<String, Object> fields = new LinkedHashMap<>();
        for (int column = 0; column < header.size(); column++) {
            fields.put(header.get(column), values.get(column));
        }
        return empty.withStructured(fields);
    }

    /** Fails once too much has been read for one row, as when a quote is never closed. The parser has no limit of its own. */
    private static final class BoundedRows extends FilterInputStream {
        /** The decoder and the parser read ahead by less than this, so no row within the limit is refused. */
        private static final int SLACK_BYTES = 64 * 1024;

        private final SizeLimit limit;
        private long bytesSinceRow;
        private long lastLine;

        BoundedRows(InputStream in, SizeLimit limit) {
            super(in);
            this.limit = limit;
        }

        void endedAt(long line) {
            lastLine = line;
            bytesSinceRow = 0;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (bytesSinceRow > limit.bytes() + SLACK_BYTES) {
                throw limit.exceededBy("the row that begins at line " + (lastLine + 1));
            }
            int read = super.read(into, offset, length);
            bytesSinceRow += Math.max(0, read);
            return read;
        }
    }
}
