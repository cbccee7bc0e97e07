package dev.weir.connectors.file;

import dev.weir.pipeline.api.Message;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.Map;

/** Cuts a stream into messages. */
public interface Scanner {
    /** Throws an exception whose message names the line, if the stream is not in this scanner's form. */
    void scan(InputStream in, Sink sink) throws IOException, InterruptedException;

    /** The scanner for a stream of this name, such as a file's path. */
    default Scanner forName(String name) throws IOException {
        return this;
    }

    interface Sink {
        void accept(Message message) throws InterruptedException;
    }

    /** The message with the metadata of its stream, beside that which the scanner gave it. */
    static Message described(Message message, Map<String, Object> metadata) {
        Message described = message.withMetadata(metadata);
        for (Map.Entry<String, Object> own : message.metadata().entrySet()) {
            described = described.withMetadata(own.getKey(), own.getValue());
        }
        return described;
    }

    /** Drops a UTF-8 byte order mark, and refuses UTF-16, whose lines would otherwise be misread in silence. */
    static InputStream withoutByteOrderMark(InputStream source) throws IOException {
        PushbackInputStream in = new PushbackInputStream(source, 3);
        int first = in.read();
        if (first != 0xef && first != 0xff && first != 0xfe) {
            // Reading no further keeps a short first line of a live stream from waiting for the next.
            if (first >= 0) {
                in.unread(first);
            }
            return in;
        }
        byte[] rest = in.readNBytes(2);
        if (first != 0xef && rest.length > 0 && (first ^ Byte.toUnsignedInt(rest[0])) == 1) {
            throw new IOException("it is encoded as UTF-16; save it as UTF-8");
        }
        if (first != 0xef || !Arrays.equals(rest, new byte[] {(byte) 0xbb, (byte) 0xbf})) {
            in.unread(rest);
            in.unread(first);
        }
        return in;
    }
}
