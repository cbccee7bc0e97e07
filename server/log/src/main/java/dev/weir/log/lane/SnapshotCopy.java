package dev.weir.log.lane;

import static java.util.Objects.requireNonNull;

import dev.weir.log.checkpoint.CheckpointChanges;
import dev.weir.log.checkpoint.CheckpointStore;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.FileKind;
import dev.weir.log.disk.SealedFile;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.segment.SegmentCopy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Makes a replica's files those of another's {@link LaneSnapshot}, fetching only what its own checkpoint lacks. All is
 * staged and verified first; one file then decides the change, which a restart finishes. Blocks.
 */
public final class SnapshotCopy implements AutoCloseable {
    private static final String DECISION = "install";

    private final LaneSnapshot own;
    private final Disk disk;
    private final LaneFiles files;
    private final JournalIndex index;
    private ByteBuffer records = ByteBuffer.allocate(0);
    private volatile long wantedBytes;
    private volatile long copiedBytes;

    /** Takes over this replica's own snapshot, whose files it builds on. */
    public SnapshotCopy(LaneSnapshot own, JournalIndex index) {
        this.own = own;
        this.index = index;
        disk = own.lane().storage.disk();
        files = own.lane().files;
    }

    public void fetch(SegmentCopy.Source source) throws IOException {
        disk.createDirectories(files.incoming());
        deleteStaged(disk, files);
        ByteArrayOutputStream fetched = new ByteArrayOutputStream();
        for (int before = -1; fetched.size() > before; ) {
            before = fetched.size();
            Channels.newChannel(fetched).write(source.read(LaneSnapshot.RECORDS, before, SegmentCopy.PIECE_BYTES));
        }
        records = ByteBuffer.wrap(fetched.toByteArray());
        // A replica that has been made again takes what is sound from the damaged one, which saves time and disk space.
        Path salvage = files.setAside().segments();
        Map<Boolean, List<SegmentCopy>> bySalvage = SegmentCopy.plan(own.segments(), own.segmentsIn(records)).stream()
                .collect(Collectors.partitioningBy(copy -> copy.isIn(disk, salvage)));
        List<SegmentCopy> copies = requireNonNull(bySalvage.get(false));
        wantedBytes = copies.stream().mapToLong(SegmentCopy::sizeInBytes).sum();
        // A snapshot may be what tells a replica with a full disk that it can delete.
        if (wantedBytes > 0 && !own.lane().storage.space().hasRoomNowFor(wantedBytes)) {
            throw new IOException("the disk has no room for " + wantedBytes + " bytes");
        }
        try {
            stage(copies, source);
            for (SegmentCopy copy : requireNonNull(bySalvage.get(true))) {
                copy.stageFrom(disk, salvage, files.incoming());
            }
            disk.syncDirectory(files.incoming());
        } catch (IOException failure) {
            // The next leader may have the entries, so no other copy need ever come and clear these.
            deleteStaged(disk, files);
            throw failure;
        }
    }

    private void stage(List<SegmentCopy> copies, SegmentCopy.Source source) throws IOException {
        for (SegmentCopy copy : copies) {
            long before = copiedBytes;
            long[] done = {0};
            copy.stage(disk, files.incoming(), (file, position, maxBytes) -> {
                ByteBuffer piece = source.read(file, position, maxBytes);
                done[0] += piece.remaining();
                copiedBytes = before + done[0];
                return piece;
            });
        }
    }

    /** Callable from any thread. */
    public long copiedBytes() {
        return copiedBytes;
    }

    /** Callable from any thread. It is 0 until known. */
    public long wantedBytes() {
        return wantedBytes;
    }

    /** Call it once the replica has closed. From here on, opening the lane gives the snapshot. */
    public void commitInstall() throws IOException {
        SealedFile.write(
                disk,
                files.incoming().resolve(DECISION),
                FileKind.INSTALL,
                Long.BYTES + records.remaining(),
                body -> body.putLong(index.value()).put(records.duplicate()));
    }

    /** Every step can be repeated. */
    static void finishInstalling(Disk disk, LaneFiles files) throws IOException {
        disk.createDirectories(files.incoming());
        if (isInstalling(disk, files)) {
            Path decision = files.incoming().resolve(DECISION);
            ByteBuffer body = SealedFile.read(disk, decision, FileKind.INSTALL);
            SegmentCopy.moveStaged(disk, files.incoming(), files.segments());
            new CheckpointStore(disk, files.checkpoints())
                    .replaceWith(new JournalIndex(body.getLong()), CheckpointChanges.decode(body));
            disk.deleteIfExists(decision);
            disk.syncDirectory(files.incoming());
        }
        deleteStaged(disk, files);
    }

    static boolean isInstalling(Disk disk, LaneFiles files) throws IOException {
        return disk.list(files.incoming()).containsKey(DECISION);
    }

    private static void deleteStaged(Disk disk, LaneFiles files) throws IOException {
        for (String name : disk.list(files.incoming()).keySet()) {
            disk.deleteIfExists(files.incoming().resolve(name));
        }
    }

    @Override
    public void close() {
        own.close();
    }
}
