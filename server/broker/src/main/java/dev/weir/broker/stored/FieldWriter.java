package dev.weir.broker.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Builds the key or the value of a stored record. Numbers are big-endian. */
public final class FieldWriter {
    static final int NULL_LENGTH = -1;

    private ByteBuffer out = ByteBuffer.allocate(64);

    private FieldWriter(byte first) {
        out.put(first);
    }

    public static FieldWriter key(byte recordType) {
        return new FieldWriter(recordType);
    }

    public static FieldWriter value(byte version) {
        return new FieldWriter(version);
    }

    public FieldWriter int8(byte value) {
        ensureCapacity(Byte.BYTES).put(value);
        return this;
    }

    public FieldWriter bool(boolean value) {
        return int8((byte) (value ? 1 : 0));
    }

    public FieldWriter int16(short value) {
        ensureCapacity(Short.BYTES).putShort(value);
        return this;
    }

    public FieldWriter int32(int value) {
        ensureCapacity(Integer.BYTES).putInt(value);
        return this;
    }

    public FieldWriter int64(long value) {
        ensureCapacity(Long.BYTES).putLong(value);
        return this;
    }

    public FieldWriter topicId(TopicId id) {
        id.writeTo(ensureCapacity(TopicId.BYTES));
        return this;
    }

    public FieldWriter partition(PartitionId id) {
        return topicId(id.topic()).int32(id.index());
    }

    public FieldWriter bytes(byte[] value) {
        ensureCapacity(Integer.BYTES + value.length).putInt(value.length).put(value);
        return this;
    }

    public FieldWriter string(String value) {
        return bytes(value.getBytes(UTF_8));
    }

    public FieldWriter nullableString(@Nullable String value) {
        return value == null ? int32(NULL_LENGTH) : string(value);
    }

    public <T> FieldWriter list(Collection<T> elements, BiConsumer<FieldWriter, T> element) {
        int32(elements.size());
        elements.forEach(each -> element.accept(this, each));
        return this;
    }

    public byte[] toBytes() {
        byte[] written = new byte[out.position()];
        out.get(0, written);
        return written;
    }

    private ByteBuffer ensureCapacity(int bytes) {
        if (out.remaining() < bytes) {
            int capacity = Math.max(2 * out.capacity(), out.position() + bytes);
            out = ByteBuffer.allocate(capacity).put(out.flip());
        }
        return out;
    }
}
