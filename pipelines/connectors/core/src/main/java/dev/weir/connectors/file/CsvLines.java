package dev.weir.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Hands a CSV parser one line at a time, so that it never reads ahead. The text of each row is then known, its size can
 * be bounded, and after a bad row a new parser can go on from the next line. The parser sees LF for every line break.
 */
final class CsvLines extends Reader {
    /** Each cell is an object on the heap, so a row of tiny cells takes many times its length. */
    private static final int MAX_CELLS = 1_000_000;

    private final InputStream in;
    private final SizeLimit limit;
    private final byte[] buffer = new byte[64 << 10];
    private int start;
    private int end;
    private boolean endedInCarriageReturn;
    private long nextLine = 1;

    private final StringBuilder row = new StringBuilder();
    private int handedOut;
    private long rowLine;
    private long rowBytes;
    private long rowCells;
    private boolean rowIsUtf8;
    private char delimiter = ',';
    /** Which of the line breaks inside the row were a CR alone. */
    private final BitSet carriageReturns = new BitSet();

    private boolean rowsEndInCarriageReturn;

    CsvLines(InputStream in, SizeLimit limit) {
        this.in = in;
        this.limit = limit;
    }

    void countCellsAt(char first) throws IOException {
        delimiter = first;
        rowCells = 0;
        countCells(row);
    }

    /** Drops the current row, and reads the first line of the next that is not empty. False at the end of the input. */
    boolean nextRow() throws IOException {
        do {
            row.setLength(0);
            handedOut = 0;
            rowLine = nextLine;
            rowBytes = 0;
            rowCells = 0;
            rowIsUtf8 = true;
            carriageReturns.clear();
            if (!readLine()) {
                return false;
            }
        } while (row.length() == 1);
        return true;
    }

    /** As far as it has been read, and without its last line break. */
    String rowText() {
        return row.substring(0, row.length() - 1);
    }

    /** Where lines do not end in a CR alone, one inside a cell is data. CRLF inside a cell stays LF, as in Go. */
    List<String> withCarriageReturns(List<String> cells) {
        if (carriageReturns.isEmpty()) {
            return cells;
        }
        List<String> restored = new ArrayList<>();
        int lineBreak = 0;
        for (String cell : cells) {
            StringBuilder text = new StringBuilder(cell);
            for (int at = cell.indexOf('\n'); at >= 0; at = cell.indexOf('\n', at + 1)) {
                text.setCharAt(at, carriageReturns.get(lineBreak++) ? '\r' : '\n');
            }
            restored.add(text.toString());
        }
        return restored;
    }

    long rowLine() {
        return rowLine;
    }

    boolean rowIsUtf8() {
        return rowIsUtf8;
    }

    /** Whether another line has begun to arrive. The last of a file may have no line break. */
    boolean hasBufferedLine() {
        return IntStream.range(start, end).anyMatch(at -> !isLineBreak(buffer[at]));
    }

    /** Adds a line to the row. False at the end of the input. */
    boolean readLine() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        boolean complete = false;
        while (!complete && fill()) {
            if (endedInCarriageReturn && buffer[start] == '\n') {
                start++;
            } else if (endedInCarriageReturn && row.isEmpty()) {
                rowsEndInCarriageReturn = true;
            } else if (endedInCarriageReturn && !rowsEndInCarriageReturn) {
                carriageReturns.set((int) (nextLine - rowLine - 1));
            }
            int from = start;
            while (start < end && !isLineBreak(buffer[start])) {
                start++;
            }
            line.write(buffer, from, start - from);
            if (rowBytes + line.size() > limit.bytes()) {
                throw limit.exceededBy("the row that begins at line " + rowLine);
            }
            complete = start < end;
            endedInCarriageReturn = complete && buffer[start++] == '\r';
        }
        if (!complete && line.size() == 0) {
            return false;
        }
        String text = line.toString(UTF_8);
        if (text.indexOf('\uFFFD') >= 0 && !Arrays.equals(text.getBytes(UTF_8), line.toByteArray())) {
            rowIsUtf8 = false;
            text = Json.toText(line.toByteArray());
        }
        countCells(text);
        row.append(text).append('\n');
        rowBytes += line.size() + 1L;
        nextLine++;
        return true;
    }

    private void countCells(CharSequence text) throws IOException {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) == delimiter && ++rowCells == MAX_CELLS) {
                throw new IOException("the row that begins at line " + rowLine + " has a million delimiters or more");
            }
        }
    }

    private static boolean isLineBreak(byte next) {
        return next == '\n' || next == '\r';
    }

    private boolean fill() throws IOException {
        if (start == end) {
            start = 0;
            end = Math.max(0, in.read(buffer, 0, buffer.length));
        }
        return start < end;
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        if (handedOut == row.length() && !readLine()) {
            return -1;
        }
        int count = Math.min(length, row.length() - handedOut);
        row.getChars(handedOut, handedOut + count, into, offset);
        handedOut += count;
        return count;
    }

    /** The source belongs to the caller. */
    @Override
    public void close() {}
}
