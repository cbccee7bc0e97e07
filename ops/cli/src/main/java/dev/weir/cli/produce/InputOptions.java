package dev.weir.cli.produce;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.connectors.file.CsvReader;
import dev.weir.connectors.file.SizeLimit;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how the input is cut into values. */
final class InputOptions {
    enum Form {
        LINES,
        CSV
    }

    @Option(
            names = "--input",
            paramLabel = "FORM",
            description = "lines, or csv for a JSON object per row (default: csv for a file named *.csv or *.tsv).")
    @Nullable
    Form form;

    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            description = "Of CSV input (default: the comma, semicolon or tab that the header has).")
    @Nullable
    String delimiter;

    @Option(
            names = "--continue-on-error",
            description = "Report and leave out each CSV row that cannot be read, and end with exit code 1.")
    boolean continuesOnError;

    @Option(names = "--no-title", description = "Take the first CSV row for the header, even if it looks like a title.")
    boolean hasNoTitle;

    void check(Path file) {
        if (!isCsv(file) && (delimiter != null || continuesOnError || hasNoTitle)) {
            throw CommandFailure.usage("--delimiter, --no-title and --continue-on-error are for CSV; add --input csv");
        } else if (delimiter != null && !delimiter.matches("[^\"\r\n]|\\\\t")) {
            throw CommandFailure.usage("--delimiter cannot be '" + delimiter + "'; expected one character, or \\t");
        }
    }

    /** @param skips is told of each row that is left out */
    ValueSource open(Path file, InputStream in, int maxBytes, Consumer<String> skips) throws IOException {
        if (!isCsv(file)) {
            return new LineReader(in, maxBytes);
        }
        var options = new CsvReader.Options(
                "\\t".equals(delimiter) ? "\t" : delimiter,
                "--delimiter",
                hasNoTitle ? null : "--no-title",
                true,
                false);
        return new CsvValues(
                new CsvReader(in, options, new SizeLimit(maxBytes, null)), continuesOnError ? skips : null);
    }

    boolean isCsv(Path file) {
        return form == null ? file.toString().matches("(?is).*\\.[ct]sv") : form == Form.CSV;
    }
}
