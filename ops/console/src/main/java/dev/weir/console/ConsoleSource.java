package dev.weir.console;

import dev.weir.console.source.PageSources;
import dev.weir.lag.LagReport;
import io.prometheus.metrics.model.registry.MultiCollector;
import java.util.List;

/** What a console reports on. It is called from several threads. */
public interface ConsoleSource extends PageSources {
    /** The part of a report that is exported as metrics here, where others export the rest. */
    default LagReport shareOf(LagReport whole) {
        return whole;
    }

    /** Figures other than lag. A collector may block, and one that fails is left out. */
    List<MultiCollector> collectors();

    boolean hasPartitionSeries();
}
