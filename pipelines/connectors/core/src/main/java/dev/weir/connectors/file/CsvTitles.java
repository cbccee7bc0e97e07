package dev.weir.connectors.file;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells from the first rows of a file that the first is a title or a comment, and not the header. */
final class CsvTitles {
    private static final Pattern NUMBER_OR_DATE = Pattern.compile("\\s*[-+$€£]?\\d[-\\d.,:/ TZ%]*");

    private CsvTitles() {}

    /** The row that looks like the real header, or null if the first row does. */
    static @Nullable CsvRow headerBelow(List<CsvRow> rows) {
        int widestAbove = 0;
        for (int i = 1; i < rows.size() - 1; i++) {
            widestAbove = Math.max(widestAbove, rows.get(i - 1).filledWidth());
            CsvRow candidate = rows.get(i);
            List<CsvRow> below = rows.subList(i + 1, rows.size());
            boolean headsTheRest = looksLikeNames(candidate.cells().subList(0, candidate.filledWidth()))
                    && below.stream()
                            .allMatch(row ->
                                    row.cells().size() == candidate.cells().size());
            if (headsTheRest
                    && (candidate.filledWidth() > widestAbove
                            || (i == 1 && isApart(rows.get(0), candidate, below.get(0))))) {
                return candidate;
            }
        }
        return null;
    }

    /** Whether a first row that is not narrower than the second is set apart from it all the same. */
    private static boolean isApart(CsvRow first, CsvRow second, CsvRow third) {
        if (first.filledWidth() > second.cells().size()) {
            return true;
        } else if (first.text().matches("(#|//).*")
                && !first.cells().get(0).strip().equals("#")
                && first.cells().get(0).contains(" ")) {
            return true;
        }
        // A title has no delimiter to detect, so a table with semicolons or tabs below it reads as one column.
        List<String> names = cellsByAnyDelimiter(second);
        List<String> values = cellsByAnyDelimiter(third);
        boolean hidesColumns = names.size() > second.cells().size()
                && names.size() == values.size()
                && second.cells().size() == 1;
        boolean gapOnlyAbove = linesBetween(first, second) > 0 && linesBetween(second, third) == 0;
        return (hidesColumns || gapOnlyAbove)
                && looksLikeNames(names)
                && values.stream().anyMatch(NUMBER_OR_DATE.asMatchPredicate());
    }

    private static List<String> cellsByAnyDelimiter(CsvRow row) {
        return row.cells().size() == 1
                ? List.of(row.cells().get(0).split("[;\t]", 1000))
                : row.cells().subList(0, row.filledWidth());
    }

    private static long linesBetween(CsvRow upper, CsvRow lower) {
        return lower.line() - upper.line() - upper.text().lines().count();
    }

    private static boolean looksLikeNames(List<String> cells) {
        return !cells.isEmpty()
                && Set.copyOf(cells).size() == cells.size()
                && cells.stream()
                        .noneMatch(cell ->
                                cell.isBlank() || NUMBER_OR_DATE.matcher(cell).matches());
    }
}
