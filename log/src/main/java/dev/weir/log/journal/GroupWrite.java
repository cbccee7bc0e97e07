package dev.weir.log.journal;

import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Callable;

/** One group commit, run in the background. */
record GroupWrite(
        Disk disk, Staging.Group group, FilePool.Placement placement, int previousCrc, long syncedIndex, long lastIndex)
        implements Callable<Integer> {

    /** Returns the CRC of the last frame. */
    @Override
    public Integer call() throws IOException {
        if (placement.retired() != null) {
            placement.retired().close();
        }
        DiskFile file = placement.target().handle();
        long salt = placement.target().file().salt();
        long position = placement.position();
        int crc = previousCrc;
        for (ByteBuffer block : group.blocks) {
            for (int at = 0; at < block.position(); at += Frame.sizeFor(Frame.payloadBytes(block, at))) {
                crc = Frame.seal(block, at, salt, crc, syncedIndex);
            }
            file.write(block.slice(0, block.position()), position);
            position += block.position();
        }
        if (group.needsSync) {
            for (JournalFile earlier : placement.alsoSync()) {
                try (DiskFile reopened = disk.open(earlier.path())) {
                    reopened.sync();
                }
            }
            file.sync();
        }
        return crc;
    }
}
