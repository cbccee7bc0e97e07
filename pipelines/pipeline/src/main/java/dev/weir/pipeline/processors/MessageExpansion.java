package dev.weir.pipeline.processors;

import dev.weir.bloblang.compression.Codecs;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.ProcessingAttempt;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** What one message expands to. It is counted as it grows, so that small messages cannot exhaust memory. */
final class MessageExpansion {

    /** The objects around a message that has not yet reached an output. */
    private static final int MESSAGE_BYTES = 128;

    private final ProcessingAttempt attempt = ProcessingAttempt.current();
    private final long expandedBefore = attempt.expandedBytes();
    private final List<Message> messages = new ArrayList<>();
    private int leftBytes;

    MessageExpansion(Context context) {
        leftBytes = (int) Math.min(context.byteBudget(), Integer.MAX_VALUE - 16);
    }

    byte[] decompress(Codecs.Algorithm algorithm, byte[] bytes) throws IOException, InterruptedException {
        return counted(Codecs.decompress(algorithm, bytes, leftBytes));
    }

    byte[] read(InputStream in) throws IOException, InterruptedException {
        return counted(Codecs.readAll(in, leftBytes));
    }

    void add(Message message) throws IOException, InterruptedException {
        grow(MESSAGE_BYTES);
        messages.add(message);
    }

    List<Message> messages() {
        return messages;
    }

    private byte[] counted(byte[] plain) throws IOException, InterruptedException {
        leftBytes -= plain.length;
        grow(plain.length);
        return plain;
    }

    private void grow(long bytes) throws IOException, InterruptedException {
        try {
            attempt.expand(bytes);
        } catch (IOException tooLarge) {
            // The rest of the batch can use what this message gives up.
            attempt.settleAt(expandedBefore);
            throw tooLarge;
        }
    }
}
