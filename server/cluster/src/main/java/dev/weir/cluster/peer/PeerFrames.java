package dev.weir.cluster.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** A frame is its length, a kind, the number of its call, and a body. The kind is a {@link PeerCall} or an answer's. */
final class PeerFrames {
    static final byte REPLY = 0;
    static final byte REFUSAL = 1;

    /** Before its hello is accepted, a caller cannot make a node set memory aside. */
    static final int MAX_HELLO_BYTES = 64 * 1024;

    private static final int MAX_BYTES = 512 * 1024 * 1024;
    private static final int HEADER_BYTES = Integer.BYTES + 1 + Long.BYTES;

    private PeerFrames() {}

    static ByteBuf encode(ByteBufAllocator allocator, byte kind, long number, PeerPayload body) {
        int size = body.size();
        ByteBuf frame = allocator.directBuffer(HEADER_BYTES + size);
        frame.writeInt(HEADER_BYTES - Integer.BYTES + size).writeByte(kind).writeLong(number);
        body.writeTo(frame.nioBuffer(HEADER_BYTES, size));
        return frame.writerIndex(HEADER_BYTES + size);
    }

    static PeerPayload text(String text) {
        return PeerPayload.of(text.getBytes(UTF_8));
    }

    /** Cuts a connection's bytes into frames, which are valid only while they are being received. */
    abstract static class Reader extends ByteToMessageDecoder {
        abstract boolean isTrusted();

        abstract void received(ChannelHandlerContext context, byte kind, long number, ByteBuffer body);

        @Override
        protected final void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) throws IOException {
            while (in.readableBytes() >= HEADER_BYTES) {
                int start = in.readerIndex();
                int size = in.getInt(start) - (HEADER_BYTES - Integer.BYTES);
                if (size < 0 || size > (isTrusted() ? MAX_BYTES : MAX_HELLO_BYTES)) {
                    in.skipBytes(in.readableBytes());
                    throw new IOException("what it sent is not Weir's peer protocol");
                }
                if (in.readableBytes() < HEADER_BYTES + size) {
                    return;
                }
                in.skipBytes(HEADER_BYTES + size);
                received(
                        context,
                        in.getByte(start + Integer.BYTES),
                        in.getLong(start + Integer.BYTES + 1),
                        in.nioBuffer(start + HEADER_BYTES, size));
            }
        }
    }
}
