package dev.weir.connectors.file;

import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.Interpolation;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import dev.weir.pipeline.api.Type;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Appends to files, and syncs them before it acknowledges. */
record FileOutput(Interpolation path, OutputCodec joiner, DirectorySync directories) implements Output {
    static final BatchPolicy WHATEVER_HAS_GATHERED = BatchPolicy.withoutWaiting(0, 1 << 20);

    private static final Field<Interpolation> PATH = Field.required(
            "path",
            Type.interpolation(),
            "Missing directories are created. What a message supplies cannot lead out of the directory before it.");

    static final Component COMPONENT = Component.output(
            "file",
            "Appends to a file, and acknowledges once that is synced.",
            Type.block(PATH, OutputCodec.FIELD),
            (config, context) -> new FileOutput(config.get(PATH), config.get(OutputCodec.FIELD), FileOutput::sync));

    /** Makes the names in a directory survive a power loss. */
    interface DirectorySync {
        void sync(Path directory) throws IOException;
    }

    @Override
    public OutputPolicy policy() {
        return OutputPolicy.of(OutputPolicy.Order.KEPT).withInputOrder().withBatching(WHATEVER_HAS_GATHERED);
    }

    /** Writes each run of messages for one file at once, and stops at the first that fails. */
    @Override
    public void write(List<Message> batch) throws PartialWriteException {
        int start = 0;
        Path file = null;
        for (int index = 0; index <= batch.size(); index++) {
            Path next = null;
            Exception unnamed = null;
            try {
                next = index < batch.size() ? fileOf(batch, index) : null;
            } catch (IllegalArgumentException failure) {
                unnamed = failure;
            }
            if (file != null && !file.equals(next)) {
                try {
                    append(file, batch.subList(joiner.replaces() ? index - 1 : start, index));
                } catch (IOException failure) {
                    throw PartialWriteException.stoppedAt(start, new IOException("cannot write " + file, failure));
                }
                start = index;
            }
            if (unnamed != null) {
                throw PartialWriteException.stoppedAt(index, unnamed);
            }
            file = next;
        }
    }

    private Path fileOf(List<Message> batch, int index) {
        Path file = Path.of(path.text(batch, index)).toAbsolutePath().normalize();
        String source = path.toString();
        int firstQuery = source.indexOf("${!");
        if (firstQuery >= 0) {
            Path named = Path.of(source.substring(0, source.lastIndexOf('/', firstQuery) + 1));
            if (!file.startsWith(named.toAbsolutePath().normalize())) {
                throw new IllegalArgumentException("the path " + file + " is outside "
                        + named.toAbsolutePath().normalize());
            }
        }
        return file;
    }

    private void append(Path file, List<Message> messages) throws IOException {
        createParentsOf(file);
        try (FileOutputStream out = new FileOutputStream(file.toFile(), !joiner.replaces())) {
            boolean regular = Files.isRegularFile(file);
            long before = regular ? Files.size(file) : 0;
            if (regular && before == 0) {
                // An empty file may be new, or left by an attempt that failed before this point.
                directories.sync(requireNonNull(file.toRealPath().getParent()));
            }
            try {
                out.write(joiner.join(messages));
                if (regular) {
                    out.getFD().sync();
                }
            } catch (IOException failure) {
                if (regular) {
                    // Half a message would otherwise be glued to its retry.
                    out.getChannel().truncate(before);
                }
                throw failure;
            }
        }
    }

    private void createParentsOf(Path entry) throws IOException {
        Path directory = entry.getParent();
        if (directory != null && !Files.isDirectory(directory)) {
            createParentsOf(directory);
            // Unlike createDirectory, this accepts that another writer came first.
            Files.createDirectories(directory);
            directories.sync(requireNonNull(directory.getParent()));
        }
    }

    private static void sync(Path directory) throws IOException {
        try (FileChannel channel = FileChannel.open(directory)) {
            channel.force(true);
        } catch (AccessDeniedException unreadable) {
            // A directory that may be written and not read cannot be synced, and refusing it would not help.
        }
    }
}
