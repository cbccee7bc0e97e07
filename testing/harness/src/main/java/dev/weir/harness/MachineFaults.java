package dev.weir.harness;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;

/** Shifts the wall clock and hangs the disk of one node, running or not. It needs Linux and a C compiler. */
public final class MachineFaults {
    static final String DIRECTORY_VARIABLE = "NODE_DIRECTORY";
    private static final int CLOCK_SHIFT_AT = 0;
    private static final int DISK_HANGS_AT = 8;

    private final Path controlFile;

    /** The node must have been made from a {@link #preloadedInto} program. */
    public MachineFaults(BrokerProcess node) {
        controlFile = node.directory().resolve("machine-faults");
    }

    /** The program with a library between it and the system, which is built in the given directory. */
    public static Program preloadedInto(Program weir, Path directory) throws IOException, InterruptedException {
        String library = directory.resolve("machine-faults.so").toString();
        String source = Checkout.root()
                .resolve("testing/harness/src/main/c/machine-faults.c")
                .toString();
        Program.of("cc", "-O2", "-Wall", "-Werror", "-shared", "-fPIC", "-o", library, source, "-ldl")
                .run()
                .orThrow();
        return weir.withVariable("LD_PRELOAD", library);
    }

    /** Sets how far the clock is ahead of the true time, in whole seconds. The monotonic clock is not touched. */
    public void shiftClock(Duration ahead) throws IOException {
        write(CLOCK_SHIFT_AT, ahead.toSeconds());
    }

    /** Every read, write and sync of the data directory waits from now on. */
    public void hangDisk() throws IOException {
        write(DISK_HANGS_AT, 1);
    }

    public void resumeDisk() throws IOException {
        write(DISK_HANGS_AT, 0);
    }

    private void write(int position, long value) throws IOException {
        try (FileChannel file = FileChannel.open(controlFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            file.write(
                    ByteBuffer.allocate(Long.BYTES)
                            .order(ByteOrder.nativeOrder())
                            .putLong(0, value),
                    position);
        }
    }
}
