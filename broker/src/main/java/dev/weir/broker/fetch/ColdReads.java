package dev.weir.broker.fetch;

import dev.weir.log.segment.FileRead;
import dev.weir.log.segment.FileSlice;
import dev.weir.log.segment.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The reads from files that one pass of a worker needs, run in order and within one budget on a reader thread. */
final class ColdReads implements Callable<List<ColdReads.Result>> {
    /** A few make a full response, and each may wait for a download. */
    private static final int MOST_REMOTE = 4;

    private final List<Wanted> wanted = new ArrayList<>();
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

    void add(Cursor cursor, FileRead read) {
        if (!read.isRemote() || remote++ < MOST_REMOTE) {
            wanted.add(new Wanted(cursor, read, cursor.room()));
        }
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
        for (Wanted next : wanted) {
            if (abandoned) {
                break;
            }
            int room = Math.min(maxBytes - taken, context.responses().room());
            try {
                FileSlice slice = next.read().locate(Math.min(room, next.maxBytes()), atLeastOneBatch && taken == 0);
                Span span = slice.span();
                boolean outOfRoom = span.cutShort() && room <= next.maxBytes();
                results.add(new Result(next.cursor(), span, pieceOf(slice), outOfRoom, null));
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

    private @Nullable Piece pieceOf(FileSlice slice) throws IOException {
        if (slice.span().sizeInBytes() > 0) {
            return Piece.of(slice, context);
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
