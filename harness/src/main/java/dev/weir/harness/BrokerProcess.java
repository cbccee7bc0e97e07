package dev.weir.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One broker, which can be started, killed and started again on the same port and data. */
public final class BrokerProcess implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Program program;
    private final int port;
    private final Path logFile;
    private final Thread killer = new Thread(this::kill, "kill-broker");
    private volatile @Nullable Process process;

    BrokerProcess(Program program, int port, Path logFile) {
        this.program = program;
        this.port = port;
        this.logFile = logFile;
        Runtime.getRuntime().addShutdownHook(killer);
    }

    public String bootstrapServers() {
        return Ports.LOOPBACK + ":" + port;
    }

    public Clients clients() {
        return new Clients(bootstrapServers());
    }

    /** Returns once the port accepts connections. */
    public void start() throws IOException, InterruptedException {
        if (isAlive()) {
            throw new IllegalStateException("The broker is already running");
        }
        Process started = program.builder()
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile.toFile()))
                .start();
        process = started;
        long startedAtNanos = System.nanoTime();
        while (!Ports.accepts(port)) {
            if (started.waitFor(3, TimeUnit.MILLISECONDS) || System.nanoTime() - startedAtNanos > PATIENCE.toNanos()) {
                kill();
                throw new IllegalStateException(program.command() + " did not start:\n" + log());
            }
        }
    }

    public boolean isAlive() {
        Process current = process;
        return current != null && current.isAlive();
    }

    /** Sends SIGKILL and waits for the end. */
    public void kill() {
        Process current = process;
        if (current != null) {
            current.descendants().forEach(ProcessHandle::destroyForcibly);
            current.destroyForcibly().onExit().join();
        }
    }

    /** Sends SIGTERM and returns the exit code. */
    public int stop() throws IOException, InterruptedException {
        Process current = started();
        current.destroy();
        if (!current.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new IllegalStateException("The broker ignored SIGTERM:\n" + log());
        }
        return current.exitValue();
    }

    /** Both output streams of every run so far. */
    public String log() throws IOException {
        return Files.exists(logFile) ? new String(Files.readAllBytes(logFile), UTF_8) : "";
    }

    /** User and system time of the current run. */
    public Duration cpuTime() {
        return started().info().totalCpuDuration().orElseThrow(() -> new IllegalStateException("The broker has died"));
    }

    /** Linux only. */
    public long residentBytes() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/" + started().pid() + "/status"))) {
            if (line.startsWith("VmRSS:")) {
                return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
            }
        }
        throw new IllegalStateException("The broker has died");
    }

    @Override
    public void close() {
        kill();
        Runtime.getRuntime().removeShutdownHook(killer);
    }

    private Process started() {
        return requireNonNull(process, "The broker was never started");
    }
}
