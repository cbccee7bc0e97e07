package dev.weir.log.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.LaneId;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.disk.DiskSpace;
import dev.weir.log.journal.JournalLimits;
import dev.weir.log.lane.DamageCounts;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneLimits;
import dev.weir.log.lane.LaneStorage;
import dev.weir.log.lane.ScrubSchedule;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.segment.FileCache;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Lanes on a {@link FakeDisk} and a {@link Simulation}, with limits so small that every rare path runs. */
public final class SimStorage {
    public static final Path ROOT = Path.of("/data");
    public static final long FLOOR_BYTES = 32 * 1024;
    public static final LaneLimits TINY =
            new LaneLimits(24 * 1024, 2048, new JournalLimits(4096, 16 * 1024, 32 * 1024));

    public static final long SCRUB_INTERVAL_MILLIS = 3_600_000;
    private static final int OPEN_FILES = 4;

    private SimStorage() {}

    public static LaneStorage create(Simulation simulation, FakeDisk disk) {
        return create(simulation, disk, null);
    }

    public static LaneStorage create(Simulation simulation, FakeDisk disk, SegmentArchive archive) {
        return create(simulation, disk, archive, StateBudget.unlimited());
    }

    public static LaneStorage create(Simulation simulation, FakeDisk disk, SegmentArchive archive, StateBudget budget) {
        return create(simulation, disk, archive, budget, TINY);
    }

    public static LaneStorage create(
            Simulation simulation, FakeDisk disk, SegmentArchive archive, StateBudget budget, LaneLimits limits) {
        try {
            return new LaneStorage(
                    disk,
                    new DiskSpace(disk, ROOT, FLOOR_BYTES),
                    new FileCache(disk, OPEN_FILES, simulation.background()),
                    simulation.background(),
                    simulation.random(),
                    limits,
                    ScrubSchedule.of(1024 * 1024, SCRUB_INTERVAL_MILLIS),
                    1,
                    archive,
                    budget,
                    new DamageCounts());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Steps until the lane is open, and throws the cause if it cannot be. */
    public static Lane open(Simulation simulation, LaneStorage storage, int number, Loop loop) throws IOException {
        CompletableFuture<Lane> opening =
                Lane.open(new LaneId(number), ROOT.resolve("lane" + number), false, storage, loop);
        while (!opening.isDone()) {
            assertThat(simulation.step()).as("opening the lane makes progress").isTrue();
        }
        try {
            return opening.join();
        } catch (CompletionException failure) {
            if (failure.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw failure;
        }
    }
}
