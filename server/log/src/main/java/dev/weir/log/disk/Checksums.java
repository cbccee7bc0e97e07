package dev.weir.log.disk;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.CRC32C;

/** CRC32C, the checksum of every stored format. */
public final class Checksums {
    private static final int REFLECTED_POLYNOMIAL = 0x82f63b78;

    private Checksums() {}

    /**
     * Flips the one bit that makes the bytes match the checksum, and returns whether there is one. Other damage passes for
     * such a bit with a chance of the number of bits in 2^32.
     */
    public static boolean correctOneBit(ByteBuffer bytes, int expected) {
        int syndrome = of(bytes, 0, bytes.limit()) ^ expected;
        // The checksum is linear, so each bit changes it by an amount that depends only on its distance from the end.
        int change = 1;
        for (long bit = 8L * bytes.limit() - 1; bit >= 0; bit--) {
            change = (change >>> 1) ^ (-(change & 1) & REFLECTED_POLYNOMIAL);
            if (change == syndrome) {
                int at = (int) (bit / 8);
                bytes.put(at, (byte) (bytes.get(at) ^ (1 << (bit % 8))));
                return true;
            }
        }
        return false;
    }

    public static int of(ByteBuffer bytes, int from, int length) {
        CRC32C crc = new CRC32C();
        if (bytes.hasArray()) {
            crc.update(
                    bytes.array(),
                    bytes.arrayOffset() + Objects.checkFromIndexSize(from, length, bytes.limit()),
                    length);
        } else {
            crc.update(bytes.slice(from, length));
        }
        return (int) crc.getValue();
    }
}
