package dev.weir.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A program that runs in the background, and can be killed and started again. It does not outlive this JVM. */
public sealed class RunningProgram implements AutoCloseable permits BrokerProcess {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Program program;
    private final Path logFile;
    private final Thread killer = new Thread(this::kill, "kill-program");
    private volatile @Nullable Process process;

    RunningProgram(Program program, Path logFile) {
        this.program = program;
        this.logFile = logFile;
        Runtime.getRuntime().addShutdownHook(killer);
    }

    public void start() throws IOException, InterruptedException {
        launch();
    }

    /** Starts it, and waits for nothing. */
    public final void launch() throws IOException {
        if (isAlive()) {
            throw new IllegalStateException("The program is already running");
        }
        process = program.builder()
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile.toFile()))
                .start();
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

    /** Sends SIGSTOP. */
    public void pause() throws IOException, InterruptedException {
        signal("STOP");
    }

    public void resume() throws IOException, InterruptedException {
        signal("CONT");
    }

    private void signal(String name) throws IOException, InterruptedException {
        Program.of("sh", "-c", "kill -" + name + " " + pid()).run().orThrow();
    }

    /** Sends SIGTERM and returns the exit code. */
    public int stop() throws IOException, InterruptedException {
        Process current = started();
        current.destroy();
        if (!current.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new IllegalStateException("The program ignored SIGTERM:\n" + log());
        }
        return current.exitValue();
    }

    /** Both output streams of every run so far. */
    public String log() throws IOException {
        return Files.exists(logFile) ? new String(Files.readAllBytes(logFile), UTF_8) : "";
    }

    /** Where its log is, and by convention its data. */
    public Path directory() {
        return requireNonNull(logFile.getParent());
    }

    public long pid() {
        return started().pid();
    }

    /** User and system time of the current run. */
    public Duration cpuTime() {
        return started().info().totalCpuDuration().orElseThrow(() -> new IllegalStateException("The program has died"));
    }

    /** Linux only. */
    public long residentBytes() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/" + pid() + "/status"))) {
            if (line.startsWith("VmRSS:")) {
                return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
            }
        }
        throw new IllegalStateException("The program has died");
    }

    @Override
    public void close() {
        kill();
        Runtime.getRuntime().removeShutdownHook(killer);
    }

    /** Waits until it listens there, and kills it if it never does. */
    public RunningProgram awaitPort(int port) throws IOException, InterruptedException {
        long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
        while (!Ports.accepts(port)) {
            if (!isAlive() || System.nanoTime() - deadlineNanos > 0) {
                kill();
                throw new IllegalStateException(program.command() + " did not start:\n" + log());
            }
            // Often, since the benchmark times a start by this.
            Thread.sleep(3);
        }
        return this;
    }

    private Process started() {
        return requireNonNull(process, "The program was never started");
    }
}
