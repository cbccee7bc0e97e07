package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FileKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.OptionalLong;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Finds and puts right a batch's base offset or leader epoch, which only the segment's content hash covers. Each step of that
 * hash can be undone, so running it from both ends gives the value that any one field must have. Blocks.
 */
final class HeaderRepair {
    private final SegmentAudit audit;
    private final SegmentFile name;
    private final DiskFile file;
    private final SegmentCheck check;

    HeaderRepair(SegmentAudit audit, DiskFile file) {
        this.audit = audit;
        this.file = file;
        name = audit.segment.data;
        check = new SegmentCheck(name.path(), file, FileKind.HEADER_BYTES, audit.extent.dataBytes());
    }

    /** Throws if every batch passes its checksum but the hash differs. Other damage is left to the read that meets it. */
    void requireSoundOffsets() throws IOException {
        OptionalLong hash = hashOfSoundBatches(position -> {});
        if (hash.isPresent() && hash.getAsLong() != audit.contentHash) {
            throw name.damage(FileKind.HEADER_BYTES, "a batch has another offset or epoch than it was written with");
        }
        name.offsetsChecked = true;
    }

    private OptionalLong hashOfSoundBatches(IntConsumer positions) throws IOException {
        long hash = 0;
        for (int position = FileKind.HEADER_BYTES; position < audit.extent.dataBytes(); ) {
            BatchHeader batch = check.soundHeaderAt(position);
            if (batch == null) {
                return OptionalLong.empty();
            }
            positions.accept(position);
            hash = Segment.hashAfter(hash, batch);
            position += batch.sizeInBytes();
        }
        return OptionalLong.of(hash);
    }

    /** Does nothing unless one such field is all that is wrong. */
    void run() throws IOException {
        IntStream.Builder found = IntStream.builder();
        long actual = hashOfSoundBatches(found).orElse(audit.contentHash);
        long wanted = audit.contentHash;
        int[] positions = found.build().toArray();
        BatchHeader batch = new BatchHeader(ByteBuffer.allocate(BatchHeader.BYTES), 0);
        for (int number = positions.length - 1; number >= 0 && actual != wanted; number--) {
            file.read(batch.bytes().clear(), positions[number]);
            long actualBetween = Segment.unmix(actual, Segment.epochAndCrcOf(batch));
            long wantedBetween = Segment.unmix(wanted, Segment.epochAndCrcOf(batch));
            actual = Segment.unmix(actualBetween, batch.baseOffset());
            long offset = Segment.unmix(wantedBetween, actual);
            long epochAndCrc = Segment.unmix(wanted, actualBetween);
            boolean isOffset = offset >= audit.segment.baseOffset() && offset < audit.endOffset();
            if (isOffset || (int) epochAndCrc == batch.crc()) {
                batch.place(
                        isOffset ? offset : batch.baseOffset(),
                        isOffset ? batch.leaderEpoch() : (int) (epochAndCrc >> 32));
                file.write(batch.bytes().clear(), positions[number]);
                return;
            }
            wanted = Segment.unmix(wantedBetween, batch.baseOffset());
        }
    }
}
