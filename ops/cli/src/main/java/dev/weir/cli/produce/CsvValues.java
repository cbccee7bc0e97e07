package dev.weir.cli.produce;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Json;
import dev.weir.connectors.file.CsvReader;
import dev.weir.connectors.file.CsvRow;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Each row of a CSV file as a JSON object. */
final class CsvValues implements ValueSource {
    private final CsvReader reader;
    private final @Nullable Consumer<String> skips;
    private long lineNumber;

    /** @param skips is told of each bad row, which is then left out; null to stop at the first */
    CsvValues(CsvReader reader, @Nullable Consumer<String> skips) {
        this.reader = reader;
        this.skips = skips;
    }

    @Override
    public byte @Nullable [] next() throws IOException, BadLine {
        for (CsvRow row = reader.next(); row != null; row = reader.next()) {
            lineNumber = row.line();
            String problem = row.problem();
            if (problem == null) {
                return json(row);
            } else if (skips == null) {
                throw new BadLine("the row " + problem);
            }
            skips.accept((row.lastLine() == lineNumber
                            ? "Line " + lineNumber + " is"
                            : "Lines " + lineNumber + " to " + row.lastLine() + " are")
                    + " left out: the row " + problem);
        }
        return null;
    }

    private byte[] json(CsvRow row) throws BadLine {
        try {
            return Json.write(reader.valueOf(row));
        } catch (BloblangException tooLarge) {
            throw new BadLine(tooLarge.reason());
        }
    }

    @Override
    public long lineNumber() {
        return lineNumber;
    }
}
