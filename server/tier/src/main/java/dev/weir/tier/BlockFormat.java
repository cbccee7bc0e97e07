package dev.weir.tier;

import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.tier.store.ObjectStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * The form of an object: its content in blocks, each followed by a checksum that also covers the segment's hash and the
 * block's number. So any range can be checked by itself, and no block passes for another.
 */
final class BlockFormat {
    static final int STORED_BYTES = 1024 * 1024;
    static final int CONTENT_BYTES = STORED_BYTES - Integer.BYTES;

    private BlockFormat() {}

    static int countOf(ArchivedObject object) {
        return (int) ((object.contentBytes() + CONTENT_BYTES - 1) / CONTENT_BYTES);
    }

    static long storedBytesOf(ArchivedObject object) {
        return object.contentBytes() + (long) countOf(object) * Integer.BYTES;
    }

    static int contentBytesOf(ArchivedObject object, int block) {
        return (int) Math.min(CONTENT_BYTES, object.contentBytes() - (long) block * CONTENT_BYTES);
    }

    /** The array holds the block as it is stored. */
    static boolean isSound(ArchivedObject object, int block, byte[] stored) {
        return ByteBuffer.wrap(stored).getInt(contentBytesOf(object, block)) == checksumOf(object, block, stored);
    }

    private static int checksumOf(ArchivedObject object, int block, byte[] content) {
        CRC32C crc = new CRC32C();
        crc.update(ByteBuffer.allocate(Long.BYTES + Integer.BYTES)
                .putLong(object.contentHash())
                .putInt(block)
                .flip());
        crc.update(content, 0, contentBytesOf(object, block));
        return (int) crc.getValue();
    }

    /** For one thread. It encodes as it is read, and holds one block. */
    static final class Encoding implements ObjectStore.Body {
        private final ArchivedObject object;
        private final SegmentArchive.Content content;
        private final byte[] held;
        private int heldBlock = -1;

        Encoding(ArchivedObject object, SegmentArchive.Content content) {
            this.object = object;
            this.content = content;
            held = new byte[(int) Math.min(STORED_BYTES, size())];
        }

        @Override
        public long size() {
            return storedBytesOf(object);
        }

        @Override
        public InputStream open(long position, long length) {
            return new InputStream() {
                private long next = position;

                @Override
                public int read() throws IOException {
                    byte[] one = new byte[1];
                    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
                }

                @Override
                public int read(byte[] into, int from, int wanted) throws IOException {
                    long left = position + length - next;
                    if (left == 0) {
                        return wanted == 0 ? 0 : -1;
                    }
                    hold((int) (next / STORED_BYTES));
                    int within = (int) (next % STORED_BYTES);
                    int count = (int) Math.min(Math.min(wanted, left), STORED_BYTES - within);
                    System.arraycopy(held, within, into, from, count);
                    next += count;
                    return count;
                }
            };
        }

        private void hold(int block) throws IOException {
            if (block != heldBlock) {
                heldBlock = -1;
                int length = contentBytesOf(object, block);
                content.read(ByteBuffer.wrap(held, 0, length), (long) block * CONTENT_BYTES);
                ByteBuffer.wrap(held).putInt(length, checksumOf(object, block, held));
                heldBlock = block;
            }
        }
    }
}
