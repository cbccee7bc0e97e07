package dev.weir.bench.workload;

import dev.weir.harness.Program;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

public final class DiskWorkload {
    private DiskWorkload() {}

    /** Writes out the page cache, so that one phase does not pay for the writes of the one before. */
    public static void sync() throws IOException, InterruptedException {
        Program.of("sync").run().orThrow();
    }

    /**
     * Leaves this much memory just used and free. A virtual machine's host may back memory only when it is touched, at ten times
     * the cost of writing to it, and whether a run met such memory would decide its result.
     */
    static void warmPageCache(long bytes) throws IOException {
        Path scratch = Files.createTempFile("weir-bench", null);
        try (FileChannel file = FileChannel.open(scratch, StandardOpenOption.WRITE)) {
            ByteBuffer zeros = ByteBuffer.allocateDirect(1 << 20);
            while (file.position() < bytes) {
                file.write(zeros.clear());
            }
        } finally {
            Files.delete(scratch);
        }
    }
}
