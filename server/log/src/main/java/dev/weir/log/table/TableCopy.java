package dev.weir.log.table;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** The entries of a lane's table, apart from the lane. */
public final class TableCopy {
    private final Map<ByteBuffer, byte[]> entries = new LinkedHashMap<>();

    public void put(byte[] key, byte[] value) {
        entries.put(ByteBuffer.wrap(key), value);
    }

    public void apply(TableChange change) {
        entries.compute(ByteBuffer.wrap(change.key()), (key, before) -> change.value());
    }

    public void forEach(BiConsumer<byte[], byte[]> visitor) {
        entries.forEach((key, value) -> visitor.accept(bytesOf(key), value));
    }

    private static byte[] bytesOf(ByteBuffer key) {
        byte[] bytes = new byte[key.remaining()];
        key.get(0, bytes);
        return bytes;
    }
}
