package dev.weir.connectors.http;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A body as it arrives. Unlike an array that doubles, it never takes more than twice its size. */
final class ResponseBody {
    private static final int BLOCK_BYTES = 64 << 10;

    private final List<byte[]> blocks = new ArrayList<>();
    private final ByteArrayOutputStream tail = new ByteArrayOutputStream();
    private int size;

    void add(byte[] bytes) {
        tail.writeBytes(bytes);
        size += bytes.length;
        if (tail.size() >= BLOCK_BYTES) {
            blocks.add(tail.toByteArray());
            tail.reset();
        }
    }

    int size() {
        return size;
    }

    byte[] join() {
        ByteBuffer whole = ByteBuffer.allocate(size);
        blocks.forEach(whole::put);
        return whole.put(tail.toByteArray()).array();
    }
}
