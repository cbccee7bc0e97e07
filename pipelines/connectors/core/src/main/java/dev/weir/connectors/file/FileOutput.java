package dev.weir.connectors.file;

import dev.weir.bloblang.Interpolation;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;

/** Appends to files, and syncs them before it acknowledges. */
record FileOutput(Interpolation path, OutputCodec joiner, DirectorySync directories) implements Output {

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
        return OutputPolicy.of(OutputPolicy.Order.KEPT)
                .withInputOrder()
                .withBatching(OutputCodec.WHATEVER_HAS_GATHERED);
    }

    @Override
    public void write(List<Message> batch) throws PartialWriteException {
        UnsyncedFiles files = new UnsyncedFiles(directories, joiner.replaces());
        try {
            writeRuns(batch, files);
        } finally {
            // A failure here is about an earlier message than the one that stopped the writing, and so replaces it.
            files.syncAndClose();
        }
    }

    /** Writes each run of messages for one file at once, and stops at the first that fails. */
    private void writeRuns(List<Message> batch, UnsyncedFiles files) throws PartialWriteException {
        int start = 0;
        String name = null;
        Path file = null;
        for (int index = 0; index <= batch.size(); index++) {
            Path next = null;
            Exception unnamed = null;
            try {
                if (index < batch.size()) {
                    String previous = name;
                    name = path.text(batch, index);
                    next = name.equals(previous) ? file : fileOf(name);
                }
            } catch (IllegalArgumentException failure) {
                unnamed = failure;
            }
            if (file != null && !file.equals(next)) {
                files.write(file, joiner.join(batch.subList(joiner.replaces() ? index - 1 : start, index)), start);
                start = index;
            }
            if (unnamed != null) {
                throw PartialWriteException.stoppedAt(index, unnamed);
            }
            file = next;
        }
    }

    private Path fileOf(String name) {
        Path file = Path.of(name).toAbsolutePath().normalize();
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

    private static void sync(Path directory) throws IOException {
        try (FileChannel channel = FileChannel.open(directory)) {
            channel.force(true);
        } catch (AccessDeniedException unreadable) {
            // A directory that may be written and not read cannot be synced, and refusing it would not help.
        }
    }
}
