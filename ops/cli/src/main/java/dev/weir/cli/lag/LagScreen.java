package dev.weir.cli.lag;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.terminal.OutputFormat;
import dev.weir.cli.terminal.Printable;
import dev.weir.cli.terminal.Terminal;
import dev.weir.lag.LagReport;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

/** Prints reports in the chosen form. While watching on a terminal, each replaces the one before. */
final class LagScreen {
    private static final String HOME_AND_CLEAR = "\033[H\033[J";
    private static final int USUAL_HEIGHT = 40;

    /** The heading, the note on what is cut off, and the cursor's own line. */
    private static final int SPARE_LINES = 3;

    private final Terminal terminal;
    private final OutputFormat format;
    private final RowGrouping detail;
    private final Sparklines trends = new Sparklines();

    LagScreen(Terminal terminal, OutputFormat format, RowGrouping detail) {
        this.terminal = terminal;
        this.format = format;
        this.detail = detail;
    }

    void print(LagReport report) {
        write(
                format == OutputFormat.JSON
                        ? detail.jsonOf(report)
                        : String.join("\n", new LagTable(detail, null).linesOf(report)));
    }

    void refresh(LagReport report) {
        if (format == OutputFormat.JSON) {
            print(report);
            report.problems().forEach(problem -> terminal.note("weir: " + problem));
        } else {
            Stream<String> problems = report.problems().stream().map(Printable::escape);
            drawFrame(Stream.concat(problems, new LagTable(detail, trends).linesOf(report).stream())
                    .toList());
        }
    }

    /** Takes the place of the figures, so that old ones cannot pass for fresh. */
    void refreshWithFailure(String message) {
        trends.add(List.of());
        if (format == OutputFormat.JSON) {
            terminal.note("weir: " + message);
        } else {
            drawFrame(List.of(Printable.escape(message)));
        }
    }

    private void drawFrame(List<String> lines) {
        String heading = "Lag at " + Instant.now().truncatedTo(ChronoUnit.SECONDS) + "\n";
        if (!terminal.interactive().getAsBoolean()) {
            write(heading + String.join("\n", lines) + "\n");
            return;
        }
        // The worst rows are at the top, and must not scroll away.
        int shown = Math.min(lines.size(), height() - SPARE_LINES);
        String rest = shown < lines.size() ? "\nand " + (lines.size() - shown) + " more" : "";
        write(HOME_AND_CLEAR + heading + String.join("\n", lines.subList(0, shown)) + rest);
    }

    private int height() {
        String lines = terminal.environment().getOrDefault("LINES", "");
        return lines.matches("\\d{2,4}") ? Math.max(SPARE_LINES + 2, Integer.parseInt(lines)) : USUAL_HEIGHT;
    }

    private void write(String text) {
        terminal.write((text + "\n").getBytes(UTF_8));
    }
}
