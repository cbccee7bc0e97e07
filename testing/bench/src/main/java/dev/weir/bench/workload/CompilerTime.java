package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.Brokers;
import dev.weir.harness.RunningProgram;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The part of some programs' CPU time that their JIT compilers have taken since this was made. It shows whether they are warm. */
final class CompilerTime {
    private static final double WARM_PERCENT = 5;

    private final List<? extends RunningProgram> programs;
    private final Stopwatch stopwatch;
    private final Map<Path, Long> startNanosByThread;

    CompilerTime(Brokers brokers) throws IOException {
        this(brokers.nodes(), new Stopwatch(brokers));
    }

    CompilerTime(RunningProgram program) throws IOException {
        this(List.of(program), new Stopwatch(program::cpuTime));
    }

    private CompilerTime(List<? extends RunningProgram> programs, Stopwatch stopwatch) throws IOException {
        this.programs = programs;
        this.stopwatch = stopwatch;
        startNanosByThread = nanosByThread();
    }

    boolean wereQuiet() throws IOException {
        return percent() < WARM_PERCENT;
    }

    Measurement share(String ofWhat) throws IOException {
        return new Measurement("compilers' share of " + ofWhat + ", %", percent());
    }

    private double percent() throws IOException {
        long nanos = nanosByThread().entrySet().stream()
                .mapToLong(thread -> thread.getValue() - startNanosByThread.getOrDefault(thread.getKey(), 0L))
                .sum();
        return 100 * (nanos / 1e9) / stopwatch.cpuSeconds();
    }

    private Map<Path, Long> nanosByThread() throws IOException {
        Map<Path, Long> nanos = new HashMap<>();
        for (RunningProgram program : programs) {
            try (DirectoryStream<Path> threads =
                    Files.newDirectoryStream(Path.of("/proc/" + program.pid() + "/task"))) {
                for (Path thread : threads) {
                    try {
                        if (Files.readString(thread.resolve("comm")).contains("CompilerThre")) {
                            String schedule = Files.readString(thread.resolve("schedstat"));
                            nanos.put(thread, Long.parseLong(schedule.substring(0, schedule.indexOf(' '))));
                        }
                    } catch (IOException failure) {
                        // A thread may end between the listing and the reading.
                        if (Files.exists(thread)) {
                            throw failure;
                        }
                    }
                }
            }
        }
        return nanos;
    }
}
