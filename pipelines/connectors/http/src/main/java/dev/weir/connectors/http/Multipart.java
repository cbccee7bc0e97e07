package dev.weir.connectors.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.MultiPart;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;

/** A batch as one body of several parts (RFC 2046). */
final class Multipart {
    /** An empty part costs its sender a few bytes, and us a whole message. */
    private static final int MAX_PARTS = 100_000;

    private static final Pattern QUOTED_PRINTABLE = Pattern.compile("=(?:(\\p{XDigit}{2})|[ \\t]*\\r?\\n)");

    private final String boundary = UUID.randomUUID().toString();
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();

    /** Returns the body alone if the content type is not multipart. */
    static List<byte[]> split(@Nullable String contentType, byte[] body) throws IOException {
        if (contentType == null || !contentType.toLowerCase(Locale.ROOT).startsWith("multipart/")) {
            return List.of(body);
        }
        Map<String, String> parameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        HttpField.getValueParameters(contentType, parameters);
        String boundary = parameters.get("boundary");
        if (boundary == null || boundary.isBlank()) {
            throw new IOException("the multipart content type has no boundary");
        }
        Parts parts = new Parts();
        MultiPart.Parser parser = new MultiPart.Parser(boundary, parts);
        parser.setMaxParts(MAX_PARTS);
        parser.parse(Content.Chunk.from(ByteBuffer.wrap(body), true));
        if (!parts.complete) {
            throw new IOException("the multipart body cannot be read", parts.failure);
        }
        return parts.found;
    }

    /** The headers are as {@link HeaderBytes} keeps them. */
    void add(Map<String, String> headers, byte[] content) {
        write("--" + boundary + "\r\n");
        headers.forEach((name, value) -> write(name + ": " + value + "\r\n"));
        write("\r\n");
        body.writeBytes(content);
        write("\r\n");
    }

    /** Returns the body, and sets its content type among the headers that go with it. */
    byte[] finish(Map<String, String> headers) {
        write("--" + boundary + "--\r\n");
        headers.put("Content-Type", "multipart/form-data; boundary=" + boundary);
        return body.toByteArray();
    }

    private void write(String octets) {
        body.writeBytes(octets.getBytes(ISO_8859_1));
    }

    private static final class Parts implements MultiPart.Parser.Listener {
        private final List<byte[]> found = new ArrayList<>();
        private final ByteArrayOutputStream content = new ByteArrayOutputStream();
        private boolean quotedPrintable;
        private boolean complete;
        private @Nullable Throwable failure;

        @Override
        public void onPartHeader(String name, String value) {
            quotedPrintable |=
                    name.equalsIgnoreCase("Content-Transfer-Encoding") && value.equalsIgnoreCase("quoted-printable");
        }

        @Override
        public void onPartContent(Content.Chunk chunk) {
            content.writeBytes(BufferUtil.toArray(chunk.getByteBuffer()));
        }

        @Override
        public void onPartEnd() {
            found.add(quotedPrintable ? unquote(content.toString(ISO_8859_1)) : content.toByteArray());
            content.reset();
            quotedPrintable = false;
        }

        @Override
        public void onComplete() {
            complete = true;
        }

        @Override
        public void onFailure(Throwable cause) {
            failure = cause;
        }

        /** Go decodes this transfer encoding, and no other. */
        private static byte[] unquote(String octets) {
            return QUOTED_PRINTABLE
                    .matcher(octets)
                    .replaceAll(escape -> escape.group(1) == null
                            ? ""
                            : Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))))
                    .getBytes(ISO_8859_1);
        }
    }
}
