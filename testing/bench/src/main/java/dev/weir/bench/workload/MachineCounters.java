package dev.weir.bench.workload;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/**
 * What the whole machine has done so far. A process's own counters miss the kernel's write-back. Linux only.
 *
 * @param cpuSeconds of everything but this process
 * @param diskBytes written to the device
 */
record MachineCounters(double cpuSeconds, long diskBytes) {
    private static final double TICKS_PER_SECOND = 100;
    private static final int SECTOR_BYTES = 512;

    /** The device is that of the directory. */
    static MachineCounters of(Path directory) throws IOException {
        String[] ticks = Files.readAllLines(Path.of("/proc/stat")).get(0).split(" +", -1);
        // User, nice, system, and the two kinds of interrupt.
        long busy = IntStream.of(1, 2, 3, 6, 7)
                .mapToLong(column -> Long.parseLong(ticks[column]))
                .sum();
        double own =
                ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
        long device = (Long) Files.getAttribute(directory, "unix:dev");
        Path counters = Path.of(
                "/sys/dev/block/%d:%d/stat".formatted(device >> 8 & 0xfff, (device & 0xff) | (device >> 12 & 0xfff00)));
        long sectors = Long.parseLong(Files.readString(counters).strip().split(" +", -1)[6]);
        return new MachineCounters(busy / TICKS_PER_SECOND - own, sectors * SECTOR_BYTES);
    }
}
