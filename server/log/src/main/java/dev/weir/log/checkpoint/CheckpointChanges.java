package dev.weir.log.checkpoint;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Records to set or remove, by key. A later change to a key replaces an earlier one. */
public final class CheckpointChanges {
    private static final int REMOVED = -1;

    private final Map<ByteBuffer, Optional<byte[]>> byKey = new LinkedHashMap<>();

    public void put(byte[] key, byte[] value) {
        byKey.put(ByteBuffer.wrap(key), Optional.of(value));
    }

    public void remove(byte[] key) {
        byKey.put(ByteBuffer.wrap(key), Optional.empty());
    }

    /** Visits the records that are set, with buffers that the visitor may consume. */
    public void forEachRecord(Visitor visitor) throws IOException {
        for (Map.Entry<ByteBuffer, Optional<byte[]>> change : byKey.entrySet()) {
            if (change.getValue().isPresent()) {
                visitor.visit(
                        change.getKey().duplicate(),
                        ByteBuffer.wrap(change.getValue().get()));
            }
        }
    }

    /** Null unless the record is set. */
    public @Nullable ByteBuffer get(byte[] key) {
        return byKey.getOrDefault(ByteBuffer.wrap(key), Optional.empty())
                .map(ByteBuffer::wrap)
                .orElse(null);
    }

    public ByteBuffer encode() {
        ByteBuffer out = ByteBuffer.allocate(sizeInBytes());
        writeTo(out);
        return out.flip();
    }

    public static CheckpointChanges decode(ByteBuffer encoded) {
        CheckpointChanges changes = new CheckpointChanges();
        changes.readFrom(encoded.duplicate());
        return changes;
    }

    void addAll(CheckpointChanges later) {
        byKey.putAll(later.byKey);
    }

    void dropRemovals() {
        byKey.values().removeIf(Optional::isEmpty);
    }

    int sizeInBytes() {
        long bytes = 0;
        for (Map.Entry<ByteBuffer, Optional<byte[]>> change : byKey.entrySet()) {
            bytes += 2L * Integer.BYTES + change.getKey().remaining();
            bytes += change.getValue().map(value -> value.length).orElse(0);
        }
        return Math.toIntExact(bytes);
    }

    void writeTo(ByteBuffer out) {
        byKey.forEach((key, value) -> {
            out.putInt(key.remaining()).put(key.duplicate());
            value.ifPresentOrElse(bytes -> out.putInt(bytes.length).put(bytes), () -> out.putInt(REMOVED));
        });
    }

    void readFrom(ByteBuffer in) {
        while (in.hasRemaining()) {
            byte[] key = new byte[in.getInt()];
            int valueBytes = in.get(key).getInt();
            if (valueBytes == REMOVED) {
                remove(key);
            } else {
                byte[] value = new byte[valueBytes];
                in.get(value);
                put(key, value);
            }
        }
    }

    /** Takes one record. */
    public interface Visitor {
        void visit(ByteBuffer key, ByteBuffer value) throws IOException;
    }
}
