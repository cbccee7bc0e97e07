package dev.weir.connectors.file;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a CSV file.
 *
 * @param line where it begins, counted from 1
 * @param text as it stands in the file
 * @param problem why it cannot be read, in which case the cells are a guess
 */
public record CsvRow(
        long line,
        String text,
        List<String> cells,
        @Nullable String problem) {
    /** The number of cells, without the empty ones at its end. */
    int filledWidth() {
        int width = cells.size();
        while (width > 0 && cells.get(width - 1).isBlank()) {
            width--;
        }
        return width;
    }

    /** Whether it has no value in any cell, as a spreadsheet saves an empty row. */
    boolean isBare() {
        return filledWidth() == 0 && text.indexOf('"') < 0;
    }

    public long lastLine() {
        return line + text.chars().filter(next -> next == '\n').count();
    }

    CsvRow withProblem(String reason) {
        return problem == null ? new CsvRow(line, text, cells, reason) : this;
    }
}
