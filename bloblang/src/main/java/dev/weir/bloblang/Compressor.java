package dev.weir.bloblang;

import dev.weir.bloblang.format.Codecs;
import dev.weir.bloblang.value.Failure;

/** The methods {@code compress} and {@code decompress}, for bytes. Each method throws {@link BloblangException} if it cannot. */
public final class Compressor {
    private Compressor() {}

    /** The level is from 0 to 9, or -1 for the algorithm's default. */
    public static byte[] compress(String algorithm, int level, byte[] bytes) {
        try {
            return Codecs.compress(Codecs.named(algorithm), level, bytes);
        } catch (Failure failure) {
            throw BloblangException.of(failure);
        }
    }

    public static byte[] decompress(String algorithm, byte[] bytes, int maxBytes) {
        try {
            return Codecs.decompress(Codecs.named(algorithm), bytes, maxBytes);
        } catch (Failure failure) {
            throw BloblangException.of(failure);
        }
    }
}
