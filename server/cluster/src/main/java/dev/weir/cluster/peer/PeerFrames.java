package dev.weir.cluster.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import java.io.IOException;

/** A frame is its length, a kind, the number of its call, and a body. The kind is a {@link PeerCall} or an answer's. */
public final class PeerFrames {
    static final byte REPLY = 0;
    static final byte REFUSAL = 1;

    /** Before its hello is accepted, a caller cannot make a node set memory aside. */
    static final int MAX_HELLO_BYTES = 64 * 1024;

    private static final int MAX_BYTES = 512 * 1024 * 1024;
    private static final int HEADER_BYTES = Integer.BYTES + 1 + Long.BYTES;

    private PeerFrames() {}

    static ByteBuf encode(PeerTransport transport, byte kind, long number, PeerPayload body) {
        int size = body.size();
        ByteBuf frame = transport.allocate(HEADER_BYTES + size);
        frame.writeInt(HEADER_BYTES - Integer.BYTES + size).writeByte(kind).writeLong(number);
        body.writeTo(frame.nioBuffer(HEADER_BYTES, size));
        return frame.writerIndex(HEADER_BYTES + size);
    }

    static PeerPayload text(String text) {
        return PeerPayload.of(text.getBytes(UTF_8));
    }

    /** Passes on every whole frame, and leaves the rest of the bytes unread. */
    public static void decode(ByteBuf in, PeerTransport.Receiver receiver) throws IOException {
        while (in.readableBytes() >= HEADER_BYTES) {
            int start = in.readerIndex();
            int size = in.getInt(start) - (HEADER_BYTES - Integer.BYTES);
            if (size < 0 || size > (receiver.isTrusted() ? MAX_BYTES : MAX_HELLO_BYTES)) {
                in.skipBytes(in.readableBytes());
                throw new IOException("what it sent is not Weir's peer protocol");
            }
            if (in.readableBytes() < HEADER_BYTES + size) {
                return;
            }
            in.skipBytes(HEADER_BYTES + size);
            receiver.received(
                    in.getByte(start + Integer.BYTES),
                    in.getLong(start + Integer.BYTES + 1),
                    in.nioBuffer(start + HEADER_BYTES, size));
        }
    }
}
