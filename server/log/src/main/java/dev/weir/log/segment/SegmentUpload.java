package dev.weir.log.segment;

import static dev.weir.log.Invariants.invariant;

import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.disk.FileKind;
import java.io.IOException;
import java.util.function.BooleanSupplier;

/** Sends a closed segment, all of which is in its files, to the archive. It may be handed to any thread. */
public final class SegmentUpload {
    private final FileCache files;
    private final Segment segment;
    private final ArchivedObject object;
    private final int dataBytes;

    public SegmentUpload(SegmentStore store, Segment segment, int term) {
        invariant(!segment.isGathering(), "a segment is uploaded before it is written");
        this.segment = segment;
        files = store.files();
        object = segment.objectOf(term);
        dataBytes = segment.extent().dataBytes();
    }

    /** Every replica will drop its own copy for this one, so nothing damaged may go. Blocks. */
    public void run(SegmentArchive archive, BooleanSupplier cancelled) throws IOException {
        try (FileCache.Lease data = files.lease(segment.data);
                FileCache.Lease index = files.lease(segment.index)) {
            new SegmentCheck(segment.data.path(), data.handle(), FileKind.HEADER_BYTES, dataBytes)
                    .verifyBatches(0, object.contentHash());
            new SegmentCheck(
                            segment.index.path(),
                            index.handle(),
                            FileKind.HEADER_BYTES,
                            object.contentBytes() - dataBytes)
                    .verifyRows();
            SegmentArchive.Content content = (into, position) -> {
                int fromData = (int) Math.max(0, Math.min(into.remaining(), dataBytes - position));
                data.read(into.slice(into.position(), fromData), position);
                if (into.position(into.position() + fromData).hasRemaining()) {
                    index.read(into, position + fromData - dataBytes);
                }
            };
            archive.upload(object, content, cancelled);
        }
    }
}
