package dev.weir.bench.workload;

import dev.weir.harness.RunningProgram;
import java.io.IOException;
import java.util.regex.Pattern;

/** How long a JVM's collector has stopped all its threads, by its own log. */
public final class Pauses {
    /** The option that the JVM needs. */
    public static final String LOGGED = "-Xlog:gc:stderr";

    private static final Pattern PAUSE = Pattern.compile(" Pause .* (\\d+\\.\\d+)ms$", Pattern.MULTILINE);

    private Pauses() {}

    /** Since it started. */
    static double millisOf(RunningProgram program) throws IOException {
        return millisIn(program.log());
    }

    static double millisIn(String log) {
        if (!log.contains("[gc")) {
            throw new IllegalStateException("The JVM does not log its collections; start it with " + LOGGED);
        }
        return PAUSE.matcher(log)
                .results()
                .mapToDouble(pause -> Double.parseDouble(pause.group(1)))
                .sum();
    }
}
