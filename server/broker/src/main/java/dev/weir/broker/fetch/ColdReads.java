package dev.weir.broker.fetch;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.batch.BatchRemainder;
import dev.weir.log.segment.BatchSpan;
import dev.weir.log.segment.FileRead;
import dev.weir.log.segment.FileSlice;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The reads that one pass of a worker cannot do on its loop, run in order and within one budget on a reader thread. */
final class ColdReads implements Callable<List<ColdReads.Result>> {
    /** A few make a full response, and each may wait for a download. */
    private static final int MOST_REMOTE = 4;

    private final List<PendingRead> wanted = new ArrayList<>();
    private final FetchContext context;
    private final int maxBytes;
    private final boolean atLeastOneBatch;
    private int remote;
    private volatile boolean abandoned;

    ColdReads(FetchContext context, int maxBytes, boolean atLeastOneBatch) {
        this.context = context;
        this.maxBytes = maxBytes;
        this.atLeastOneBatch = atLeastOneBatch;
    }

    void add(PartitionCursor cursor, FileRead read) {
        if (!read.isRemote() || remote++ < MOST_REMOTE) {
            long offset = cursor.nextOffset();
            long startOffset = cursor.startOffset();
            Read fromFile = (room, atLeastOne) -> readFile(read, room, atLeastOne, offset, startOffset);
            wanted.add(new PendingRead(cursor, fromFile, cursor.remainingBytes()));
        }
    }

    /** For a batch in memory that holds deleted records. Taking them out may mean decompressing it. */
    void add(PartitionCursor cursor, BatchHeader cut) {
        long offset = cursor.nextOffset();
        Read fromMemory = (room, atLeastOne) -> atLeastOne || cut.sizeInBytes() <= room
                ? remainderOf(cut, offset)
                : new ReadResult(new BatchSpan(0, cut.sizeInBytes(), offset, offset, true), null);
        wanted.add(new PendingRead(cursor, fromMemory, cursor.remainingBytes()));
    }

    boolean isRemote() {
        return remote > 0;
    }

    /** The reads that have not begun are left out. */
    void abandon() {
        abandoned = true;
    }

    boolean isAbandoned() {
        return abandoned;
    }

    /** Stops at the first read that the budget cuts short, so the results may be fewer than the reads. */
    @Override
    public List<Result> call() {
        List<Result> results = new ArrayList<>();
        int taken = 0;
        for (PendingRead next : wanted) {
            if (abandoned) {
                break;
            }
            int room = Math.min(maxBytes - taken, context.responses().availableBytes());
            try {
                ReadResult read = next.read().upTo(Math.min(room, next.maxBytes()), atLeastOneBatch && taken == 0);
                BatchSpan span = read.span();
                boolean outOfRoom = span.cutShort() && room <= next.maxBytes();
                results.add(new Result(next.cursor(), span, read.piece(), outOfRoom, null));
                taken += span.sizeInBytes();
                if (outOfRoom || taken >= maxBytes) {
                    break;
                }
            } catch (IOException | RuntimeException | OutOfMemoryError failure) {
                results.add(new Result(next.cursor(), null, null, false, failure));
            }
        }
        return results;
    }

    private ReadResult readFile(FileRead read, int room, boolean atLeastOne, long offset, long startOffset)
            throws IOException {
        List<ByteBuf> lent = new ArrayList<>(1);
        try {
            FileSlice slice = read.locate(room, atLeastOne, size -> {
                lent.add(context.buffers().take(size));
                return lent.get(0).nioBuffer(0, size);
            });
            return readSlice(slice, slice.isBuffered() ? lent.get(0) : null, offset, startOffset);
        } finally {
            lent.forEach(ByteBuf::release);
        }
    }

    /** Takes ownership of the slice. */
    private ReadResult readSlice(FileSlice slice, @Nullable ByteBuf buffered, long offset, long startOffset)
            throws IOException {
        BatchSpan span = slice.span();
        // After compaction, the batch that spans an offset may have no record from there on.
        boolean isCut = span.firstOffset() < (slice.beginsWithGaps() ? offset : startOffset);
        if (slice.hasRecords() && !isCut) {
            return new ReadResult(span, RecordChunk.of(slice, buffered, context));
        }
        try (slice) {
            return slice.hasRecords()
                    ? remainderOf(slice.firstBatch(), offset)
                    : new ReadResult(new BatchSpan(0, 0, offset, span.nextOffset(), span.cutShort()), null);
        }
    }

    private ReadResult remainderOf(BatchHeader batch, long offset) throws IOException {
        BatchHeader remainder = BatchRemainder.of(batch, offset);
        int size = remainder == null ? 0 : remainder.sizeInBytes();
        BatchSpan span = new BatchSpan(size, size, offset, batch.lastOffset() + 1, false);
        return new ReadResult(span, remainder == null ? null : RecordChunk.of(remainder, span, context));
    }

    private interface Read {
        ReadResult upTo(int maxBytes, boolean atLeastOne) throws IOException;
    }

    private record ReadResult(BatchSpan span, @Nullable RecordChunk piece) {}

    /** The cursor only rides along: it is not touched off its loop. */
    private record PendingRead(PartitionCursor cursor, Read read, int maxBytes) {}

    /** Has either a span or a failure. */
    record Result(
            PartitionCursor cursor,
            @Nullable BatchSpan span,
            @Nullable RecordChunk piece,
            boolean outOfRoom,
            @Nullable Throwable failure) {

        void release() {
            if (piece != null) {
                piece.release();
            }
        }
    }
}
