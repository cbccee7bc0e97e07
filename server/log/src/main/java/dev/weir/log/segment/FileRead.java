package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.shared.ReferringDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Batches that are in a segment's file. It may be handed to any thread. */
public final class FileRead implements SegmentRead {
    private final SegmentView segment;
    private final long offset;
    private final long limitOffset;
    private final EpochRange epochs;
    private final @Nullable SegmentAudit firstRead;

    /** The audit is for a segment with gaps that has not been read yet. Only its hash can show an offset that has moved within one. */
    FileRead(SegmentView segment, long offset, long limitOffset, EpochRange epochs, @Nullable SegmentAudit firstRead) {
        this.firstRead = firstRead;
        this.epochs = epochs;
        this.segment = segment;
        this.offset = offset;
        this.limitOffset = limitOffset;
    }

    /** The leader epochs that its batches can have. No checksum covers them. */
    public record EpochRange(int first, int last) {}

    /** Whether it waits for the object store. */
    public boolean isRemote() {
        return segment.isRemote();
    }

    /**
     * Chooses the batches that fit, and checks them; with {@code atLeastOne}, the first is taken whatever its size. It stops
     * before a damaged one, and fails if that is the first, or if the segment has been deleted meanwhile. Blocks.
     */
    public FileSlice locate(int maxBytes, boolean atLeastOne) throws IOException {
        return locate(maxBytes, atLeastOne, ByteBuffer::allocate);
    }

    /** Batches that lie in shared files or in the object store cannot be sent from there. They are read once, into a buffer of the size that the function is asked for. */
    public FileSlice locate(int maxBytes, boolean atLeastOne, IntFunction<ByteBuffer> buffers) throws IOException {
        try (segment) {
            SegmentReader reader = segment.reader();
            if (firstRead != null) {
                new HeaderRepair(firstRead, reader.data().handle()).requireSoundOffsets();
            }
            int start = reader.positionOf(offset);
            segment.readAhead(start);
            BatchHeader first = reader.headerAt(start);
            long limit = (long) start + (atLeastOne ? Math.max(maxBytes, first.sizeInBytes()) : maxBytes);
            BatchVerifier verifier = new BatchVerifier(reader.data(), segment, epochs, start, limit);
            boolean needsCopy = segment.isRemote()
                    || ReferringDisk.hasReferences(reader.data().handle());
            ByteBuffer copy = needsCopy && start + first.sizeInBytes() <= limit ? verifier.readAllInto(buffers) : null;
            BatchSpan span = verifier.take(offset, limit, limitOffset);
            return new FileSlice(reader.data().another(), start, span, first.hasGaps(), first.recordCount() == 0, copy);
        }
    }
}
