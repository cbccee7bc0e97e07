package dev.weir.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** A whole answer. */
public record Response(int status, String contentType, ByteBuffer body) {
    public static Response text(int status, String line) {
        return of(status, "text/plain; charset=utf-8", line);
    }

    public static Response json(int status, String json) {
        return of(status, "application/json", json);
    }

    private static Response of(int status, String contentType, String text) {
        return new Response(status, contentType, ByteBuffer.wrap((text + "\n").getBytes(UTF_8)));
    }
}
