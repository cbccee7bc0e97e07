package dev.weir.console.metrics;

import io.prometheus.metrics.model.snapshots.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The labels of the last scrape's partitions, which the next one mostly has in the same places. Using those again leaves a
 * young collection nothing to copy. Safe to use from any thread.
 */
public final class RecentLabels {
    final Sequence rows = new Sequence();
    final Sequence production = new Sequence();

    static final class Sequence {
        private volatile List<Labels> last = List.of();

        <T> List<Labels> of(List<T> subjects, Function<T, Labels> labelsOf) {
            List<Labels> known = last;
            List<Labels> labels = new ArrayList<>(subjects.size());
            for (T subject : subjects) {
                Labels fresh = labelsOf.apply(subject);
                int place = labels.size();
                labels.add(place < known.size() && known.get(place).equals(fresh) ? known.get(place) : fresh);
            }
            last = labels;
            return labels;
        }
    }
}
