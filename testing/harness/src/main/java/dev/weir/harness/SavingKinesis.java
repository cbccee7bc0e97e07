package dev.weir.harness;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;

/**
 * {@link KinesisServers} whose streams outlast a kill. kinesis-local only writes them all to a file now and then, so this
 * suits small streams, and loses what is written while {@link #kill} runs.
 */
public record SavingKinesis(KinesisServers servers, Path file) implements RestartableServer, AutoCloseable {
    public static SavingKinesis start(Path directory) throws IOException, InterruptedException {
        KinesisServers servers = KinesisServers.start(
                directory,
                Program.of("node")
                        .withVariable("SHOULD_PERSIST_DATA", "true")
                        .withVariable("PERSIST_INTERVAL", "1s")
                        .withVariable("PERSIST_PATH", directory.toAbsolutePath().toString())
                        .withVariable("PERSIST_FILE_NAME", "streams.json"));
        return new SavingKinesis(servers, directory.resolve("streams.json"));
    }

    @Override
    public RunningProgram program() {
        return servers.programs().get(0);
    }

    /** The first save that shows may be of an earlier state, and the kill may tear a later one. */
    @Override
    public void kill() throws IOException, InterruptedException {
        awaitSave();
        String saved = awaitSave();
        program().kill();
        Files.writeString(file, saved);
    }

    @Override
    public void restart() throws IOException, InterruptedException {
        program().start();
        program().awaitPort(URI.create(servers.kinesisEndpoint()).getPort());
    }

    @Override
    public void close() {
        servers.close();
    }

    private String awaitSave() throws IOException, InterruptedException {
        long deadlineNanos = System.nanoTime() + RunningProgram.PATIENCE.toNanos();
        FileTime before = Files.exists(file) ? Files.getLastModifiedTime(file) : FileTime.fromMillis(0);
        for (; System.nanoTime() - deadlineNanos < 0; Thread.sleep(20)) {
            if (Files.exists(file) && !Files.getLastModifiedTime(file).equals(before)) {
                String text = Files.readString(file);
                // Its strings are names and Base64, so a whole document is one whose braces match.
                if (!text.isEmpty()
                        && text.chars()
                                        .map(c -> c == '{' ? 1 : c == '}' ? -1 : 0)
                                        .sum()
                                == 0) {
                    return text;
                }
            }
        }
        throw new IllegalStateException(
                "kinesis-local saves nothing:\n" + program().log());
    }
}
