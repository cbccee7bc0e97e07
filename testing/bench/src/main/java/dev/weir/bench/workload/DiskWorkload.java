package dev.weir.bench.workload;

import com.sun.management.OperatingSystemMXBean;
import dev.weir.harness.Program;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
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
     * Fills the free memory with the pages of a file that is all one hole, as on a machine that has run for a while. Writes then reuse pages
     * that the host has already backed.
     */
    static void fillPageCache(Path directory) throws IOException {
        long free =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getFreeMemorySize();
        try (var file = new RandomAccessFile(directory.resolve("ballast").toFile(), "rw");
                FileChannel sink = FileChannel.open(Path.of("/dev/null"), StandardOpenOption.WRITE)) {
            file.setLength(free);
            for (long done = 0; done < free; ) {
                done += file.getChannel().transferTo(done, free - done, sink);
            }
        }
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
