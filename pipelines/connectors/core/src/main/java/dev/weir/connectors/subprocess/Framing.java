package dev.weir.connectors.subprocess;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.connectors.file.LineScanner;
import dev.weir.connectors.file.Scanner;
import dev.weir.connectors.file.SizeLimit;
import dev.weir.pipeline.api.Message;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** How a message is told from the next one on a program's pipe. */
enum Framing {
    LINES,
    LENGTH_PREFIXED_UINT32_BE,
    NETSTRING;

    void write(byte[] message, OutputStream out) throws IOException {
        switch (this) {
            case LINES -> {
                out.write(message);
                out.write('\n');
            }
            case LENGTH_PREFIXED_UINT32_BE -> {
                out.write(ByteBuffer.allocate(Integer.BYTES)
                        .putInt(message.length)
                        .array());
                out.write(message);
            }
            case NETSTRING -> {
                out.write((message.length + ":").getBytes(UTF_8));
                out.write(message);
                out.write(',');
            }
        }
        out.flush();
    }

    /** Returns at the end of the stream, or throws if that is within a message. */
    void scan(InputStream source, SizeLimit limit, Scanner.Sink sink) throws IOException, InterruptedException {
        if (this == LINES) {
            new LineScanner("", limit, true).scan(source, sink);
            return;
        }
        DataInputStream in = new DataInputStream(source);
        for (int next = in.read(); next >= 0; next = in.read()) {
            long length = 0;
            if (this == LENGTH_PREFIXED_UINT32_BE) {
                length = (long) next << 24 | in.readUnsignedByte() << 16 | in.readUnsignedShort();
            }
            for (; this == NETSTRING && next != ':' && length <= limit.bytes(); next = in.readUnsignedByte()) {
                if (next < '0' || next > '9') {
                    throw new IOException("a netstring must begin with its length and a colon");
                }
                length = 10 * length + next - '0';
            }
            if (length > Math.min(limit.bytes(), Integer.MAX_VALUE - 8)) {
                throw limit.exceededBy("an answer");
            }
            byte[] message = new byte[(int) length];
            in.readFully(message);
            if (this == NETSTRING && in.read() != ',') {
                throw new IOException("a netstring must end with a comma");
            }
            sink.accept(Message.of(message));
        }
    }
}
