package dev.weir.broker.fetch;

import dev.weir.broker.api.RecordParts;
import java.util.ArrayList;
import java.util.List;

/** The record bytes of one partition in one response. */
final class FetchedRecords implements RecordParts {
    private final List<RecordChunk> pieces = new ArrayList<>(0);
    private int sizeInBytes;

    void add(RecordChunk piece) {
        pieces.add(piece);
        sizeInBytes += piece.span().sizeInBytes();
    }

    int firstBatchBytes() {
        return pieces.isEmpty() ? 0 : pieces.get(0).span().firstBatchBytes();
    }

    /** No record here has a lower offset. */
    long firstOffset() {
        return pieces.isEmpty() ? Long.MAX_VALUE : pieces.get(0).span().firstOffset();
    }

    /** Clients ignore a last batch that is cut off. */
    void cutTo(int maxBytes) {
        sizeInBytes = Math.min(sizeInBytes, maxBytes);
    }

    @Override
    public int sizeInBytes() {
        return sizeInBytes;
    }

    @Override
    public void writeTo(RecordParts.Sink sink) {
        int left = sizeInBytes;
        for (int i = 0; left > 0; i++) {
            int length = Math.min(left, pieces.get(i).span().sizeInBytes());
            pieces.get(i).writeTo(sink, length);
            left -= length;
        }
    }

    void release() {
        pieces.forEach(RecordChunk::release);
        pieces.clear();
    }
}
