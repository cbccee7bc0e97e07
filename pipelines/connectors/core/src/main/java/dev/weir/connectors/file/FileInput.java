package dev.weir.connectors.file;

import dev.weir.connectors.checkpoint.Deletions;
import dev.weir.connectors.checkpoint.UnwrittenBatches;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Reads files one after another. */
record FileInput(Config config, Scanner scanner, int batchCount, Context context, Deletions deletions)
        implements Input {
    private static final Field<List<String>> PATHS = Field.required(
            "paths",
            Type.listOf(Type.string()),
            "Files, or patterns with `*` and `**`, whose matches are read by name.");
    private static final Field<Boolean> DELETE_ON_FINISH = Field.withDefault(
            "delete_on_finish", Type.bool(), "false", "Delete each file once all of it has been written.");

    static final Component COMPONENT = Component.input(
            "file",
            "Reads files, and then ends. Each message has the metadata `path`, `mod_time_unix` and `mod_time`. A file"
                    + " that is missing or does not parse ends the pipeline with an error.",
            Type.block(Stream.concat(Stream.of(PATHS, DELETE_ON_FINISH), Scanners.FIELDS.stream())
                    .toList()),
            (config, context) -> new FileInput(config, Scanners.of(config, context), 1, context));

    private static final Field<Integer> BATCH_COUNT = Field.withDefault(
            "batch_count", Type.integer(1), "1", "The rows in a batch. A file's last batch may have fewer.");

    static final Component CSV = Component.input(
            "csv",
            "As `file` with the `csv` scanner.",
            Type.block(Stream.concat(
                                    Stream.of(PATHS, DELETE_ON_FINISH, BATCH_COUNT), Scanners.CSV_INPUT_FIELDS.stream())
                            .toList())
                    .convert(config -> {
                        Scanners.ofCsvInput(config);
                        return config;
                    }),
            (config, context) -> new FileInput(config, Scanners.ofCsvInput(config), config.get(BATCH_COUNT), context));

    private FileInput(Config config, Scanner scanner, int batchCount, Context context) {
        this(config, scanner, batchCount, context, new Deletions(context));
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withEnd(true).withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    public void run(Intake intake) throws InterruptedException, UnrecoverableException {
        Set<Path> files = new LinkedHashSet<>();
        for (String pattern : config.get(PATHS)) {
            files.addAll(Globs.expand(pattern));
        }
        intake.connected();
        for (Path file : files) {
            try {
                read(file, intake);
            } catch (ClosedByInterruptException stopping) {
                throw new InterruptedException();
            } catch (IOException failure) {
                throw new UnrecoverableException("Cannot read " + file + ": " + reasonOf(failure));
            }
            try {
                deletions.runDue();
            } catch (IOException failure) {
                throw new UnrecoverableException(reasonOf(failure));
            }
        }
        deletions.finish();
    }

    @Override
    public void close() throws IOException {
        deletions.close();
    }

    private void read(Path file, Intake intake) throws IOException, InterruptedException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        Instant modified = attributes.lastModifiedTime().toInstant();
        Map<String, Object> metadata = Map.of(
                "path", file.toString(),
                "mod_time_unix", modified.getEpochSecond(),
                "mod_time", Instant.ofEpochSecond(modified.getEpochSecond()).toString());
        UnwrittenBatches unwritten = new UnwrittenBatches();
        List<Message> batch = new ArrayList<>();
        try (InputStream in = new FileInputStream(file.toFile())) {
            scanner.forName(file.toString()).scan(in, message -> {
                batch.add(Scanner.described(message, metadata));
                if (batch.size() == batchCount) {
                    submit(batch, intake, unwritten);
                }
            });
        } catch (IOException failure) {
            // The rows before a bad one are written, as they are without batches.
            submit(batch, intake, unwritten);
            throw failure;
        }
        submit(batch, intake, unwritten);
        if (config.get(DELETE_ON_FINISH)) {
            deletions.add(unwritten.finish(), () -> deleteIfSame(file, attributes));
        }
    }

    /** What was added to the file since, or has taken its place, has not been read. */
    private void deleteIfSame(Path file, BasicFileAttributes read) throws IOException {
        try {
            BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
            if (now.size() == read.size()
                    && now.lastModifiedTime().equals(read.lastModifiedTime())
                    && Objects.equals(now.fileKey(), read.fileKey())) {
                Files.delete(file);
            } else {
                context.logger().warn("{} has changed since it was opened, and is kept", file);
            }
        } catch (NoSuchFileException e) {
            // As was wanted.
        } catch (IOException failure) {
            throw new IOException("Cannot delete " + file + ": " + reasonOf(failure));
        }
    }

    private static String reasonOf(IOException failure) {
        return failure instanceof AccessDeniedException ? "permission denied" : String.valueOf(failure.getMessage());
    }

    private static void submit(List<Message> batch, Intake intake, UnwrittenBatches unwritten)
            throws InterruptedException {
        if (!batch.isEmpty()) {
            unwritten.add(intake.submit(List.copyOf(batch)));
            batch.clear();
        }
    }
}
