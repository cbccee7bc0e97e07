package dev.weir.log.segment;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What one thread lends to all its searches, so that thousands of them leave no garbage: a window on a data file, one on an
 * index, and room for copies of unwritten batches. A borrower keeps its file open for as long as it has the window.
 */
public final class ReadWindows implements AutoCloseable {
    private static final int MOST_KEPT_COPY_BYTES = 4 * 1024 * 1024;

    private final FileCache.Pass pass = new FileCache.Pass();

    final Window data = new Window(pass);
    final Window index = new Window(pass);

    private ByteBuffer copies = ByteBuffer.allocate(0);

    /** The room is the caller's until {@link #close}. */
    ByteBuffer roomForCopy(int length) {
        if (length > MOST_KEPT_COPY_BYTES) {
            return ByteBuffer.allocate(length);
        }
        if (copies.remaining() < length) {
            copies = ByteBuffer.allocate(Math.min(2 * Math.max(length, copies.capacity()), MOST_KEPT_COPY_BYTES));
        }
        ByteBuffer room = copies.slice(copies.position(), length);
        copies.position(copies.position() + length);
        return room;
    }

    /** Ends every search that has borrowed from it. New ones may follow. */
    @Override
    public void close() {
        data.passTo(null);
        index.passTo(null);
        copies.clear();
    }

    interface Borrower {
        void release();
    }

    static final class Window {
        /** A buffer for a larger batch is not kept. */
        private static final int MOST_KEPT_BYTES = 256 * 1024;

        final FileCache.Pass pass;

        private ByteBuffer buffer = ByteBuffer.allocate(0);
        private @Nullable Borrower borrower;

        private Window(FileCache.Pass pass) {
            this.pass = pass;
        }

        /** Ends the last loan. */
        ByteBuffer lendTo(Borrower next, int length) {
            passTo(next);
            if (length > MOST_KEPT_BYTES) {
                return ByteBuffer.allocate(length);
            }
            if (buffer.capacity() < length) {
                buffer = ByteBuffer.allocate(Math.min(2 * length, MOST_KEPT_BYTES));
            }
            return buffer.slice(0, length);
        }

        private void passTo(@Nullable Borrower next) {
            if (borrower != null && !isLentTo(next)) {
                borrower.release();
            }
            borrower = next;
        }

        @SuppressWarnings("ReferenceEquality") // A borrower is one object.
        boolean isLentTo(@Nullable Borrower asker) {
            return borrower == asker;
        }
    }
}
