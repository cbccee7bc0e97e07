package dev.weir.connectors.file;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells from the first rows of a file that the first is a title or a comment, and not the header. */
final class CsvTitles {
    private static final Predicate<String> NUMBER_OR_DATE =
            Pattern.compile("\\s*[-+$€£]?\\d[-\\d.,:/ TZ%]*").asMatchPredicate();

    private CsvTitles() {}

    /** The row that looks like the real header, or null if the first row does. */
    static @Nullable CsvRow headerBelow(List<CsvRow> rows) {
        CsvRow first = rows.get(0);
        int widestAbove = 0;
        for (int i = 1; i < rows.size() - 1; i++) {
            widestAbove = Math.max(widestAbove, rows.get(i - 1).filledWidth());
            CsvRow candidate = rows.get(i);
            List<CsvRow> below = rows.subList(i + 1, rows.size());
            boolean isTable = below.stream()
                    .allMatch(row -> row.cells().size() == candidate.cells().size());
            boolean isWider = candidate.filledWidth() > widestAbove;
            // Columns may be named by years, so names alone cannot be asked for below a spreadsheet's padded title.
            boolean belowPaddedTitle = widestAbove == 1 && first.cells().size() > 1;
            if (isTable && isWider && (belowPaddedTitle || looksLikeNames(filledCells(candidate)))) {
                return candidate;
            } else if (i == 1
                    && (hidesColumns(first, candidate, below) || (isTable && isApart(first, candidate, below)))) {
                return candidate;
            }
        }
        return null;
    }

    /** A title has no delimiter to detect, so a table with semicolons or tabs below it reads as one column. */
    private static boolean hidesColumns(CsvRow first, CsvRow second, List<CsvRow> below) {
        List<String> names = hiddenCells(second);
        return first.cells().size() == 1
                && names.size() > 1
                && looksLikeNames(names)
                && below.stream().allMatch(row -> hiddenCells(row).size() == names.size());
    }

    /** Whether a first row that is not narrower than the second is set apart from it all the same. */
    private static boolean isApart(CsvRow first, CsvRow second, List<CsvRow> below) {
        if (!looksLikeNames(filledCells(second))) {
            return false;
        }
        boolean isComment = first.text().matches("(?i)(#|//)(?!\\s*$|\\s*[,;\t]| of ).*");
        boolean hasWords = first.text().contains(" ");
        boolean gapOnlyAbove =
                second.line() > first.lastLine() + 1 && below.get(0).line() == second.lastLine() + 1;
        boolean isSentence = first.text().contains(", ") && !second.text().contains(", ");
        boolean namesNumbers = IntStream.range(0, second.filledWidth())
                .anyMatch(column -> below.stream()
                        .allMatch(row -> NUMBER_OR_DATE.test(row.cells().get(column))));
        return first.filledWidth() > second.cells().size()
                || (isComment && first.cells().get(0).contains(" "))
                || (namesNumbers && (isComment || isSentence || (hasWords && gapOnlyAbove)));
    }

    private static List<String> hiddenCells(CsvRow row) {
        return List.of(CsvRows.withoutQuoted(row.text()).split("[;\t]", 1000));
    }

    private static List<String> filledCells(CsvRow row) {
        return row.cells().subList(0, row.filledWidth());
    }

    private static boolean looksLikeNames(List<String> cells) {
        return !cells.isEmpty()
                && Set.copyOf(cells).size() == cells.size()
                && cells.stream().noneMatch(NUMBER_OR_DATE.or(String::isBlank));
    }
}
