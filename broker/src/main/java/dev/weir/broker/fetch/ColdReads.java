package dev.weir.broker.fetch;

import dev.weir.log.segment.FileRead;
import dev.weir.log.segment.FileSlice;
import dev.weir.log.segment.Span;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The reads from files that one pass of a worker needs, run in order and within one budget on a reader thread. */
final class ColdReads implements Callable<List<ColdReads.Result>> {
    private final List<Wanted> wanted = new ArrayList<>();
    private final ByteBufAllocator allocator;
    private final int maxBytes;
    private final boolean atLeastOneBatch;

    ColdReads(ByteBufAllocator allocator, int maxBytes, boolean atLeastOneBatch) {
        this.allocator = allocator;
        this.maxBytes = maxBytes;
        this.atLeastOneBatch = atLeastOneBatch;
    }

    void add(Cursor cursor, FileRead read) {
        wanted.add(new Wanted(cursor, read, cursor.room()));
    }

    /** Stops at the first read that the budget cuts short, so the results may be fewer than the reads. */
    @Override
    public List<Result> call() {
        List<Result> results = new ArrayList<>();
        int room = maxBytes;
        for (Wanted next : wanted) {
            try {
                FileSlice slice =
                        next.read().locate(Math.min(room, next.maxBytes()), atLeastOneBatch && room == maxBytes);
                Span span = slice.span();
                boolean outOfRoom = span.cutShort() && room <= next.maxBytes();
                results.add(new Result(next.cursor(), span, pieceOf(slice), outOfRoom, null));
                room -= span.sizeInBytes();
                if (outOfRoom || room <= 0) {
                    break;
                }
            } catch (IOException | RuntimeException | OutOfMemoryError failure) {
                results.add(new Result(next.cursor(), null, null, false, failure));
            }
        }
        return results;
    }

    private @Nullable Piece pieceOf(FileSlice slice) throws IOException {
        if (slice.span().sizeInBytes() > 0) {
            return Piece.of(slice, allocator);
        }
        slice.close();
        return null;
    }

    /** The cursor only rides along: it is not touched off its loop. */
    private record Wanted(Cursor cursor, FileRead read, int maxBytes) {}

    /** Has either a span or a failure. */
    record Result(
            Cursor cursor,
            @Nullable Span span,
            @Nullable Piece piece,
            boolean outOfRoom,
            @Nullable Throwable failure) {

        void release() {
            if (piece != null) {
                piece.release();
            }
        }
    }
}
