package dev.weir.log.journal;

import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FileKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Callable;

/**
 * One group commit, run in the background.
 *
 * @param previousTerm of the entry before the group, or 0 if that is not known
 */
record GroupWrite(
        Disk disk,
        FrameStaging.Group group,
        JournalFilePool.Placement placement,
        int previousCrc,
        int previousTerm,
        long syncedIndex,
        long lastIndex)
        implements Callable<Integer> {
    /** Returns the CRC of the last frame. */
    @Override
    public Integer call() throws IOException {
        if (placement.retired() != null) {
            placement.retired().close();
        }
        JournalManifest manifest = placement.manifest();
        manifest.beforeWriting(placement.target().file(), syncedIndex, previousTerm);
        DiskFile file = placement.target().handle();
        long salt = placement.target().file().salt();
        long position = placement.position();
        // A file's first frame says which entry it follows, so that a lost file cannot bring back those that it
        // superseded.
        int crc = position == FileKind.HEADER_BYTES ? previousTerm : previousCrc;
        for (ByteBuffer block : group.blocks) {
            for (int at = 0; at < block.position(); at += JournalFrame.sizeFor(JournalFrame.payloadBytes(block, at))) {
                crc = JournalFrame.seal(block, at, salt, crc, syncedIndex);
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
            manifest.synced(lastIndex, group.lastTerm == 0 ? previousTerm : group.lastTerm);
        }
        if (group.lastTerm == 0) {
            // A mark alone is written when the journal pauses or stops, so nobody waits for this.
            manifest.sync();
        }
        return crc;
    }
}
