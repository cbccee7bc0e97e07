package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a running JVM holds, read from outside it. Linux only, and the JDK's {@code jcmd} must be there. */
public record JvmGauges(RunningProgram program) {
    /** The JVM must have this option for {@link #directBytes}. */
    public static final String TRACK_NATIVE_MEMORY = "-XX:NativeMemoryTracking=summary";

    private static final Pattern HISTOGRAM_TOTAL = Pattern.compile("(?m)^Total +\\d+ +(\\d+)");
    private static final Pattern OTHER_MEMORY = Pattern.compile("Other \\(reserved=\\d+KB, committed=(\\d+)KB");

    /** Causes a full collection. */
    public long liveHeapBytes() throws IOException, InterruptedException {
        return find(HISTOGRAM_TOTAL, "GC.class_histogram");
    }

    /** The JDK's direct buffers and Netty's. Netty's bypass the JDK's own count, but the JVM tracks both as "Other". */
    public long directBytes() throws IOException, InterruptedException {
        return 1024 * find(OTHER_MEMORY, "VM.native_memory summary scale=KB");
    }

    public long fileDescriptors() throws IOException {
        return count("fd");
    }

    public long threads() throws IOException {
        return count("task");
    }

    private long count(String directory) throws IOException {
        try (Stream<Path> entries = Files.list(Path.of("/proc", Long.toString(program.pid()), directory))) {
            return entries.count();
        }
    }

    private long find(Pattern figure, String command) throws IOException, InterruptedException {
        String jcmd = Path.of(Checkout.java()).resolveSibling("jcmd").toString();
        String output = Program.of(jcmd, "-J-XX:TieredStopAtLevel=1", Long.toString(program.pid()), command)
                .run()
                .orThrow();
        Matcher found = figure.matcher(output);
        if (!found.find()) {
            throw new IllegalStateException("The answer to " + command + " has no figure:\n" + output);
        }
        return Long.parseLong(found.group(1));
    }
}
