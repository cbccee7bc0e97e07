package dev.weir.tier.store;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Keys are relative to the store's own prefix. A fault of the store itself is a {@link StoreException}. */
public interface ObjectStore extends AutoCloseable {
    /** Returns once the object is durable. Nobody ever sees a part of it. */
    void put(String key, Body body, BooleanSupplier cancelled) throws IOException;

    /** The stream is shorter if the object is. Throws {@link MissingObjectException} if there is none. */
    InputStream get(String key, long position, long length) throws IOException;

    /** Throws {@link MissingObjectException} if there is none. */
    long sizeOf(String key) throws IOException;

    /** The keys directly in a folder, which ends with a slash. */
    List<String> list(String folder) throws IOException;

    /** A key that has no object is no failure. */
    void delete(List<String> keys) throws IOException;

    /** Discards what unfinished puts have left in a folder, for the keys that pass the test. */
    void abandonPuts(String folder, Predicate<String> keys) throws IOException;

    /** For messages. */
    String urlOf(String key);

    @Override
    void close();

    /** Bytes that can be read again, for a retry. */
    interface Body {
        long size();

        InputStream open(long position, long length);

        static Body of(byte[] bytes) {
            return new Body() {
                @Override
                public long size() {
                    return bytes.length;
                }

                @Override
                public InputStream open(long position, long length) {
                    return new ByteArrayInputStream(bytes, (int) position, (int) length);
                }
            };
        }
    }
}
