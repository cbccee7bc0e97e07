package dev.weir.bench.workload;

import dev.weir.harness.Program;
import java.io.IOException;

public final class Disk {
    private Disk() {}

    /** Writes out the page cache, so that one phase does not pay for the writes of the one before. */
    public static void sync() throws IOException, InterruptedException {
        Program.of("sync").run().orThrow();
    }
}
