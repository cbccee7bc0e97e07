package dev.weir.pipeline.processors;

import dev.weir.pipeline.api.Context;
import java.io.IOException;
import java.io.InputStream;

/** Bounds how large one message may become when it is decompressed, so that a small one cannot exhaust memory. */
final class Expansion {
    private final int limitBytes;
    private int leftBytes;

    Expansion(Context context) {
        limitBytes = limitBytes(context);
        leftBytes = limitBytes;
    }

    static int limitBytes(Context context) {
        return (int) Math.min(context.byteBudget(), Integer.MAX_VALUE - 16);
    }

    byte[] read(InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(leftBytes + 1);
        if (bytes.length > leftBytes) {
            throw new IOException("the message expands to more than the pipeline's budget of " + limitBytes + " bytes");
        }
        leftBytes -= bytes.length;
        return bytes;
    }
}
