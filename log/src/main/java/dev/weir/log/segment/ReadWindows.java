package dev.weir.log.segment;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Two buffers that one thread lends to all its searches, so that thousands of them leave no garbage. */
public final class ReadWindows {
    final Window data = new Window();
    final Window index = new Window();

    static final class Window {
        /** A buffer for a larger batch is not kept. */
        private static final int MOST_KEPT_BYTES = 256 * 1024;

        private ByteBuffer buffer = ByteBuffer.allocate(0);
        private @Nullable Object borrower;

        /** Ends the last loan. */
        ByteBuffer lendTo(Object next, int length) {
            borrower = next;
            if (length > MOST_KEPT_BYTES) {
                return ByteBuffer.allocate(length);
            }
            if (buffer.capacity() < length) {
                buffer = ByteBuffer.allocate(Math.min(2 * length, MOST_KEPT_BYTES));
            }
            return buffer.slice(0, length);
        }

        @SuppressWarnings("ReferenceEquality") // A borrower is one object.
        boolean isLentTo(Object asker) {
            return borrower == asker;
        }
    }
}
