package dev.weir.broker.net;

import dev.weir.broker.api.RecordParts;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.FileRegion;
import io.netty.util.ReferenceCounted;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.MessageSizeAccumulator;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.protocol.Writable;
import org.apache.kafka.common.record.internal.BaseRecords;

/** Encodes a response as buffers and file regions, so that record bytes are not copied again. */
final class ResponseWriter implements Writable, RecordParts.Sink {
    /** Below this, copying costs less than a separate buffer. */
    private static final int INLINE_BYTES = 4 * 1024;

    private final List<ReferenceCounted> parts = new ArrayList<>(1);
    private final ByteBuf out;

    private ResponseWriter(ByteBuf out) {
        this.out = out;
    }

    /** The caller writes or releases each part. */
    static List<ReferenceCounted> encode(
            ByteBufAllocator allocator, ApiKeys api, short version, int correlationId, ApiMessage body) {
        ResponseHeaderData header = new ResponseHeaderData().setCorrelationId(correlationId);
        short headerVersion = api.responseHeaderVersion(version);
        ObjectSerializationCache cache = new ObjectSerializationCache();
        MessageSizeAccumulator size = new MessageSizeAccumulator();
        header.addSize(size, cache, headerVersion);
        body.addSize(size, cache, version);

        int recordBytes = size.totalSize() - size.sizeExcludingZeroCopy();
        int capacity = Integer.BYTES + size.sizeExcludingZeroCopy() + Math.min(recordBytes, 4 * INLINE_BYTES);
        ResponseWriter writer = new ResponseWriter(allocator.directBuffer(capacity));
        try {
            writer.writeInt(size.totalSize());
            header.write(writer, cache, headerVersion);
            body.write(writer, cache, version);
            writer.endPart();
            return writer.parts;
        } catch (RuntimeException | OutOfMemoryError failure) {
            writer.parts.forEach(ReferenceCounted::release);
            throw failure;
        } finally {
            writer.out.release();
        }
    }

    /** A failure has no form here, so the client sees only that its connection is closed. */
    static List<ReferenceCounted> encodeBareToken(SaslAuthenticateResponseData response) {
        byte[] token = response.authBytes();
        return response.errorCode() == Errors.NONE.code()
                ? List.of(Unpooled.buffer().writeInt(token.length).writeBytes(token))
                : List.of();
    }

    private void endPart() {
        if (out.isReadable()) {
            // Unlike a retained slice, a plain one stays right when the buffer grows and moves.
            parts.add(out.readSlice(out.readableBytes()).retain());
        }
    }

    @Override
    public void writeRecords(BaseRecords records) {
        if (records instanceof RecordParts recordParts) {
            recordParts.writeTo(this);
        } else {
            Writable.super.writeRecords(records);
        }
    }

    @Override
    public void bytes(ByteBuf buffer, int length) {
        if (length <= INLINE_BYTES) {
            out.writeBytes(buffer, buffer.readerIndex(), length);
        } else {
            endPart();
            parts.add(buffer.retainedSlice(buffer.readerIndex(), length));
        }
    }

    @Override
    public void file(FileRegion region) {
        endPart();
        parts.add(region);
    }

    @Override
    public void writeByte(byte value) {
        out.writeByte(value);
    }

    @Override
    public void writeShort(short value) {
        out.writeShort(value);
    }

    @Override
    public void writeInt(int value) {
        out.writeInt(value);
    }

    @Override
    public void writeLong(long value) {
        out.writeLong(value);
    }

    @Override
    public void writeDouble(double value) {
        out.writeDouble(value);
    }

    @Override
    public void writeByteArray(byte[] bytes) {
        out.writeBytes(bytes);
    }

    @Override
    public void writeByteBuffer(ByteBuffer bytes) {
        out.writeBytes(bytes.duplicate());
    }

    @Override
    public void writeUnsignedVarint(int value) {
        writeUnsignedVarlong(Integer.toUnsignedLong(value));
    }

    @Override
    public void writeVarint(int value) {
        writeVarlong(value);
    }

    @Override
    public void writeVarlong(long value) {
        writeUnsignedVarlong((value << 1) ^ (value >> 63));
    }

    private void writeUnsignedVarlong(long value) {
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            out.writeByte((int) (rest & 0x7f) | 0x80);
        }
        out.writeByte((int) rest);
    }
}
