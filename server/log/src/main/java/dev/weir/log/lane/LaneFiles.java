package dev.weir.log.lane;

import dev.weir.log.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The parts of a lane's directory. */
public record LaneFiles(Path directory) {
    public static final String SET_ASIDE_SUFFIX = ".damaged";

    public Path journal() {
        return directory.resolve("journal");
    }

    /** Only a lane that is replicated has it. */
    public Path vote() {
        return directory.resolve("vote");
    }

    /** Where a damaged replica lies until the one that takes its place has caught up. */
    public LaneFiles setAside() {
        return new LaneFiles(directory.resolveSibling(directory.getFileName() + SET_ASIDE_SUFFIX));
    }

    Path checkpoints() {
        return directory.resolve("checkpoints");
    }

    Path segments() {
        return directory.resolve("segments");
    }

    /** What has been copied from another replica, until it is installed. Only a replica has it. */
    public Path incoming() {
        return directory.resolve("incoming");
    }

    void create(Disk disk) throws IOException {
        for (Path part : List.of(journal(), checkpoints(), segments())) {
            disk.createDirectories(part);
        }
    }
}
