package dev.weir.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;

/** An answer. */
public record ConsoleResponse(int status, String contentType, Body body) {
    /** Made a piece at a time, as the client takes it, so that a long one is never whole in memory. */
    public interface Body {
        /** Returns whether there is more. Pieces after the first are made on a worker. */
        boolean writeNext(OutputStream out) throws IOException;
    }

    public static ConsoleResponse text(int status, String line) {
        return of(status, "text/plain; charset=utf-8", line);
    }

    public static ConsoleResponse json(int status, String json) {
        return of(status, "application/json", json);
    }

    public static ConsoleResponse json(int status, Iterator<String> pieces) {
        return new ConsoleResponse(status, "application/json", out -> {
            out.write((pieces.next() + (pieces.hasNext() ? "" : "\n")).getBytes(UTF_8));
            return pieces.hasNext();
        });
    }

    private static ConsoleResponse of(int status, String contentType, String text) {
        return new ConsoleResponse(status, contentType, out -> {
            out.write((text + "\n").getBytes(UTF_8));
            return false;
        });
    }
}
