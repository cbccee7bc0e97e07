package dev.weir.pipeline.processors;

import dev.weir.pipeline.api.Message;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** Benthos's own form of a batch: the number of messages, and then the length and the bytes of each. */
final class BinaryArchive {
    private BinaryArchive() {}

    static void write(List<Message> batch, DataOutput out) throws IOException {
        out.writeInt(batch.size());
        for (Message message : batch) {
            out.writeInt(message.bytes().length);
            out.write(message.bytes());
        }
    }

    /** Each message is the archive with other content. */
    static void read(ByteBuffer in, Message archive, MessageExpansion parts) throws IOException, InterruptedException {
        for (int left = lengthIn(in); left > 0; left--) {
            byte[] part = new byte[lengthIn(in)];
            in.get(part);
            parts.add(archive.withBytes(part));
        }
    }

    private static int lengthIn(ByteBuffer in) throws IOException {
        int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
        if (length < 0 || length > in.remaining()) {
            throw new IOException("the binary archive is cut short");
        }
        return length;
    }
}
