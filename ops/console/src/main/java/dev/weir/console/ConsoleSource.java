package dev.weir.console;

import dev.weir.console.http.MountedApi;
import dev.weir.console.source.PageSources;
import dev.weir.lag.LagReport;
import io.prometheus.metrics.model.registry.MultiCollector;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a console reports on. It is called from several threads. */
public interface ConsoleSource extends PageSources {
    /** The part of a report that is exported as metrics here, where others export the rest. */
    default LagReport shareOf(LagReport whole) {
        return whole;
    }

    /** A reason for {@code /ready} to answer 503 although the pages work. Must not block. */
    default Optional<String> whyNotCaughtUp() {
        return Optional.empty();
    }

    /** Figures other than lag. A collector may block, and one that fails is left out. */
    List<MultiCollector> collectors();

    /** Families that are too large to hold at once. Each collector gives a slice of one, and a family's slices are neighbours. */
    default List<MultiCollector> slices() {
        return List.of();
    }

    boolean hasPartitionSeries();

    /** By the paths that they are below. */
    default Map<String, MountedApi> mountedApis() {
        return Map.of();
    }
}
