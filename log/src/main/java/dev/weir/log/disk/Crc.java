package dev.weir.log.disk;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.CRC32C;

/** CRC32C, the checksum of every stored format. */
public final class Crc {
    private Crc() {}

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
