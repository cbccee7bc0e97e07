package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A command line and the variables to add to its environment. It inherits no {@code WEIR_} variable. */
public record Program(List<String> command, Map<String, String> environment) {
    /** What a program left behind when it ended. */
    public record Result(int exitCode, String out, String err) {
        /** Standard output, provided that the program succeeded. */
        public String orThrow() {
            if (exitCode != 0) {
                throw new IllegalStateException("Exit code " + exitCode + ":\n" + err + out);
            }
            return out;
        }
    }

    private static final Duration TIME_LIMIT = Duration.ofMinutes(5);

    public static Program of(String... command) {
        return new Program(List.of(command), Map.of());
    }

    public Program with(String... arguments) {
        return new Program(Stream.concat(command.stream(), Stream.of(arguments)).toList(), environment);
    }

    public Program withVariable(String name, String value) {
        Map<String, String> extended = new HashMap<>(environment);
        extended.put(name, value);
        return new Program(command, Map.copyOf(extended));
    }

    public Result run() throws IOException, InterruptedException {
        return run("");
    }

    /** Runs to the end. The streams are files, so that no full pipe can stall it. */
    public Result run(String input) throws IOException, InterruptedException {
        try (var scratch = ScratchDirectory.create()) {
            Path in = Files.writeString(scratch.path().resolve("in"), input);
            Path out = scratch.path().resolve("out");
            Path err = scratch.path().resolve("err");
            Process process = builder()
                    .redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            try {
                if (!process.waitFor(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                    throw new IllegalStateException(command + " did not end:\n" + Files.readString(err));
                }
            } finally {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
            return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
        }
    }

    /** Starts it in the background, with both output streams appended to the file. */
    public RunningProgram start(Path logFile) throws IOException, InterruptedException {
        var running = new RunningProgram(this, logFile);
        running.start();
        return running;
    }

    ProcessBuilder builder() {
        var builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> name.startsWith("WEIR_"));
        builder.environment().putAll(environment);
        return builder;
    }
}
