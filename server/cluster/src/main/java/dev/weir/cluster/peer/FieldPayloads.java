package dev.weir.cluster.peer;

import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Bodies that are made of the same fields as stored records. */
public final class FieldPayloads {
    private static final byte VERSION = 0;

    private FieldPayloads() {}

    public static PeerPayload write(Consumer<FieldWriter> fields) {
        FieldWriter out = FieldWriter.value(VERSION);
        fields.accept(out);
        return PeerPayload.of(out.toBytes());
    }

    public static FieldReader read(ByteBuffer body) {
        byte[] bytes = new byte[body.remaining()];
        body.get(body.position(), bytes);
        return FieldReader.value("peer call", bytes, VERSION);
    }

    public static byte flag(boolean value) {
        return (byte) (value ? 1 : 0);
    }

    public static byte[] bytesOf(int size, Consumer<ByteBuffer> writer) {
        ByteBuffer bytes = ByteBuffer.allocate(size);
        writer.accept(bytes);
        return bytes.array();
    }

    public static <K, V> Map<K, V> mapOf(List<Map.Entry<K, V>> entries) {
        return entries.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
