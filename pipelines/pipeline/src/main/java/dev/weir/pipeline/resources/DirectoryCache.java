package dev.weir.pipeline.resources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Cache;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;

/** A file for each key. A value is written beside its file and then given its name, so none is ever read in part. */
final class DirectoryCache implements Cache {
    private static final int LONGEST_NAME_BYTES = 255;
    private static final Field<String> DIRECTORY =
            Field.required("directory", Type.string(), "It is created if it is missing.");

    static final Component COMPONENT = Component.cache(
            "file",
            "Keeps each entry in a file named by its key, which cannot lead out of the directory. Nothing expires.",
            Type.block(DIRECTORY),
            (config, context) -> new DirectoryCache(Path.of(config.get(DIRECTORY)), context.logger()));

    private final Path directory;
    private final Logger log;
    private final AtomicBoolean warned = new AtomicBoolean();

    private DirectoryCache(Path directory, Logger log) {
        this.directory = directory.toAbsolutePath().normalize();
        this.log = log;
    }

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        try {
            return Optional.of(Files.readAllBytes(fileOf(key)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public void set(String key, byte[] value, Optional<Duration> ttl) throws IOException {
        Path file = fileOf(key);
        if (ttl.isPresent() && warned.compareAndSet(false, true)) {
            log.warn("A ttl has no effect on a file cache");
        }
        Path draft = Files.createDirectories(requireNonNull(file.getParent())).resolve("." + UUID.randomUUID());
        try {
            Files.move(Files.write(draft, value), file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            Files.deleteIfExists(draft);
            throw new IOException("cannot write " + file + ": " + e, e);
        }
    }

    @Override
    public synchronized boolean add(String key, byte[] value, Optional<Duration> ttl) throws IOException {
        boolean absent = !Files.exists(fileOf(key));
        if (absent) {
            set(key, value, ttl);
        }
        return absent;
    }

    @Override
    public void delete(String key) throws IOException {
        Files.deleteIfExists(fileOf(key));
    }

    /** A bad key is the message's fault, not the cache's, so it must not pass for an {@link IOException}. */
    private Path fileOf(String key) {
        Path file = Path.of(directory.toString(), key).normalize();
        if (!file.startsWith(directory) || Files.isDirectory(file) || file.equals(directory)) {
            throw new IllegalArgumentException("the key '" + key + "' names no file inside " + directory);
        }
        for (Path name : file) {
            if (name.toString().getBytes(UTF_8).length > LONGEST_NAME_BYTES) {
                throw new IllegalArgumentException("the key is too long to name a file; hash it");
            }
        }
        return file;
    }
}
