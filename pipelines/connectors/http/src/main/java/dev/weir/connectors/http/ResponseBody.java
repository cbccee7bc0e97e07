package dev.weir.connectors.http;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A body as it arrives. Unlike an array that doubles, it never takes more than twice its size. */
final class ResponseBody {

    /** A part of this size is worth keeping as it is. */
    private static final int UNCOPIED_BYTES = 4096;

    private final List<byte[]> blocks = new ArrayList<>();
    private final ByteArrayOutputStream tail = new ByteArrayOutputStream();
    private int size;

    /** It may keep the array. */
    void add(byte[] bytes) {
        size += bytes.length;
        if (tail.size() == 0 && bytes.length >= UNCOPIED_BYTES) {
            blocks.add(bytes);
            return;
        }
        tail.writeBytes(bytes);
        if (tail.size() >= UNCOPIED_BYTES) {
            blocks.add(tail.toByteArray());
            tail.reset();
        }
    }

    int size() {
        return size;
    }

    byte[] join() {
        if (blocks.size() == 1 && tail.size() == 0) {
            return blocks.get(0);
        }
        ByteBuffer whole = ByteBuffer.allocate(size);
        blocks.forEach(whole::put);
        return whole.put(tail.toByteArray()).array();
    }
}
