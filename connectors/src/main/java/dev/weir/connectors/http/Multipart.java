package dev.weir.connectors.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.pipeline.api.Message;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A batch as one body of several parts (RFC 2046). */
final class Multipart {
    private static final Pattern BOUNDARY =
            Pattern.compile("(?i)multipart/[^;]+;.*?boundary=(?:\"([^\"]+)\"|([^;\\s]+)).*");

    private Multipart() {}

    /** Returns the body alone if the content type is not multipart. */
    static List<byte[]> split(String contentType, byte[] body) throws IOException {
        Matcher type = BOUNDARY.matcher(contentType);
        if (!type.matches()) {
            return List.of(body);
        }
        String delimiter = "\r\n--" + (type.group(1) != null ? type.group(1) : type.group(2));
        // This encoding maps each byte to one character and back.
        String text = "\r\n" + new String(body, StandardCharsets.ISO_8859_1);
        List<byte[]> parts = new ArrayList<>();
        for (int at = text.indexOf(delimiter); at < 0 || !text.startsWith("--", at + delimiter.length()); ) {
            int next = at < 0 ? -1 : text.indexOf(delimiter, at + delimiter.length());
            int headersEnd = text.indexOf("\r\n\r\n", at + delimiter.length());
            if (next < 0 || headersEnd < 0 || headersEnd > next) {
                throw new IOException("the multipart body is malformed or cut short");
            }
            parts.add(text.substring(Math.min(headersEnd + 4, next), next).getBytes(StandardCharsets.ISO_8859_1));
            at = next;
        }
        return parts;
    }

    static Body join(List<Message> parts, String partType) {
        String boundary = UUID.randomUUID().toString();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (Message part : parts) {
            out.writeBytes(("--" + boundary + "\r\nContent-Type: " + partType + "\r\n\r\n").getBytes(UTF_8));
            out.writeBytes(part.bytes());
            out.writeBytes("\r\n".getBytes(UTF_8));
        }
        out.writeBytes(("--" + boundary + "--\r\n").getBytes(UTF_8));
        return new Body("multipart/form-data; boundary=" + boundary, out.toByteArray());
    }

    @SuppressWarnings("ArrayRecordComponent") // A carrier that is never compared.
    record Body(String contentType, byte[] bytes) {}
}
