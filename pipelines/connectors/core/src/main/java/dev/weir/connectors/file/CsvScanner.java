package dev.weir.connectors.file;

import dev.weir.pipeline.api.Message;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One message for each row: an object by the header's names, or an array if there is no header. All values are text.
 *
 * @param expectedNames empty to accept any header
 * @param expectedWidth zero to accept rows of any number of fields that fits the header
 */
record CsvScanner(
        CsvReader.Options options, boolean flagsBadRows, List<String> expectedNames, int expectedWidth, SizeLimit limit)
        implements Scanner {
    static CsvScanner withHeader(@Nullable String delimiter, SizeLimit limit) {
        return new CsvScanner(
                new CsvReader.Options(delimiter, "the codec csv:X", "expected_headers in a csv scanner", true, false),
                false,
                List.of(),
                0,
                limit);
    }

    @Override
    public void scan(InputStream in, Sink sink) throws IOException, InterruptedException {
        CsvReader reader = new CsvReader(in, options, limit);
        if (!expectedNames.isEmpty() && !reader.names().isEmpty() && !expectedNames.equals(reader.names())) {
            throw new IOException("the header is " + reader.names() + ", but expected_headers is " + expectedNames);
        }
        long index = 0;
        for (CsvRow row = reader.next(); row != null; row = reader.next()) {
            Message message =
                    Message.of(new byte[0]).withStructured(reader.valueOf(row)).withMetadata("csv_row", index++);
            String problem = problemOf(row);
            if (problem != null && !flagsBadRows) {
                throw new IOException(problem);
            }
            sink.accept(
                    problem == null
                            ? message
                            : message.withMetadata("csv_text", row.text()).withError(problem));
        }
    }

    private @Nullable String problemOf(CsvRow row) {
        int width = row.cells().size();
        String problem = expectedWidth == 0 || width == expectedWidth
                ? row.problem()
                : row.withProblem("has " + width + " fields, but expected_number_of_fields is " + expectedWidth)
                        .problem();
        return problem == null ? null : "line " + row.line() + " " + problem;
    }
}
