package dev.weir.broker.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link FieldWriter} wrote. Every method throws {@link UnreadableRecordException} on bad bytes. */
public final class FieldReader {
    private final String subject;
    private final ByteBuffer in;

    private FieldReader(String subject, byte[] bytes) {
        this.subject = subject;
        this.in = ByteBuffer.wrap(bytes);
    }

    /** Positioned at the record type. */
    public static FieldReader key(String tableName, byte[] key) {
        return new FieldReader(tableName, key);
    }

    /** Positioned after the version, which it checks. */
    public static FieldReader value(String recordName, byte[] value, byte newestVersion) {
        FieldReader reader = new FieldReader(recordName, value);
        int version = Byte.toUnsignedInt(reader.int8());
        if (version > newestVersion) {
            throw reader.fromNewerRelease("version " + version + ", but this release reads up to " + newestVersion);
        }
        return reader;
    }

    public UnreadableRecordException unknown(String field, int value) {
        return fromNewerRelease("the unknown " + field + " " + value);
    }

    public boolean isAtEnd() {
        return !in.hasRemaining();
    }

    public byte int8() {
        return requireRemaining(Byte.BYTES).get();
    }

    public boolean bool() {
        return int8() != 0;
    }

    /** The constant whose code is the next byte. */
    public <T> T oneOf(String field, T[] constants, ToIntFunction<T> codeOf) {
        byte code = int8();
        return Stream.of(constants)
                .filter(each -> codeOf.applyAsInt(each) == code)
                .findFirst()
                .orElseThrow(() -> unknown(field, code));
    }

    public short int16() {
        return requireRemaining(Short.BYTES).getShort();
    }

    public int int32() {
        return requireRemaining(Integer.BYTES).getInt();
    }

    public long int64() {
        return requireRemaining(Long.BYTES).getLong();
    }

    public TopicId topicId() {
        return TopicId.readFrom(requireRemaining(TopicId.BYTES));
    }

    public PartitionId partition() {
        return new PartitionId(topicId(), int32());
    }

    public byte[] bytes() {
        int length = int32();
        requireRemaining(length);
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    public String string() {
        return stringOf(int32());
    }

    public @Nullable String nullableString() {
        int length = int32();
        return length == FieldWriter.NULL_LENGTH ? null : stringOf(length);
    }

    public <T> List<T> list(Function<FieldReader, T> element) {
        int count = int32();
        // No element is empty, so this bounds the allocation.
        requireRemaining(count);
        List<T> elements = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            elements.add(element.apply(this));
        }
        return List.copyOf(elements);
    }

    private String stringOf(int length) {
        int start = requireRemaining(length).position();
        in.position(start + length);
        return new String(in.array(), start, length, UTF_8);
    }

    private ByteBuffer requireRemaining(int bytes) {
        if (bytes < 0 || bytes > in.remaining()) {
            throw new UnreadableRecordException("A stored %s record is damaged: it needs %d bytes at position %d of %d."
                    .formatted(subject, bytes, in.position(), in.limit()));
        }
        return in;
    }

    private UnreadableRecordException fromNewerRelease(String finding) {
        return new UnreadableRecordException(
                "A stored %s record has %s. Run the newer release of Weir that wrote it.".formatted(subject, finding));
    }
}
