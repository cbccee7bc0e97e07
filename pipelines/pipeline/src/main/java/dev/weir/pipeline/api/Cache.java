package dev.weir.pipeline.api;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** Values by key, shared by the components that name it. Many threads call it at once. Arrays are not copied. */
public interface Cache extends AutoCloseable {
    Optional<byte[]> get(String key) throws IOException;

    /** Without a {@code ttl}, the cache's own default applies. */
    void set(String key, byte[] value, Optional<Duration> ttl) throws IOException;

    /** Sets the key unless it has a value, in one step, and says whether it did. */
    boolean add(String key, byte[] value, Optional<Duration> ttl) throws IOException;

    /** A key that has no value is no error. */
    void delete(String key) throws IOException;

    @Override
    default void close() throws IOException {}
}
