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
        return new FieldReader(tableName + " record", key);
    }

    /** Positioned after the version, which it checks. */
    public static FieldReader value(String recordName, byte[] value, byte newestVersion) {
        FieldReader reader = new FieldReader(recordName + " record", value);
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
        return holding(Byte.BYTES).get();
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
        return holding(Short.BYTES).getShort();
    }

    public int int32() {
        return holding(Integer.BYTES).getInt();
    }

    public long int64() {
        return holding(Long.BYTES).getLong();
    }

    public TopicId topicId() {
        return TopicId.readFrom(holding(TopicId.BYTES));
    }

    public PartitionId partition() {
        return new PartitionId(topicId(), int32());
    }

    public byte[] bytes() {
        return take(int32());
    }

    public String string() {
        return new String(bytes(), UTF_8);
    }

    public @Nullable String nullableString() {
        int length = int32();
        return length == FieldWriter.NULL_LENGTH ? null : new String(take(length), UTF_8);
    }

    public <T> List<T> list(Function<FieldReader, T> element) {
        int count = int32();
        // No element is empty, so this bounds the allocation.
        holding(count);
        List<T> elements = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            elements.add(element.apply(this));
        }
        return List.copyOf(elements);
    }

    private byte[] take(int length) {
        holding(length);
        byte[] taken = new byte[length];
        in.get(taken);
        return taken;
    }

    private ByteBuffer holding(int bytes) {
        if (bytes < 0 || bytes > in.remaining()) {
            throw new UnreadableRecordException("A stored %s is damaged: it needs %d bytes at position %d of %d."
                    .formatted(subject, bytes, in.position(), in.limit()));
        }
        return in;
    }

    private UnreadableRecordException fromNewerRelease(String finding) {
        return new UnreadableRecordException(
                "A stored %s has %s. Run the newer release of Weir that wrote it.".formatted(subject, finding));
    }
}
