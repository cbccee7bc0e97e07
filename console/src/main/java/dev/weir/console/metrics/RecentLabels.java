package dev.weir.console.metrics;

import dev.weir.lag.Courtesy;
import dev.weir.lag.LagRow;
import dev.weir.lag.Production;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * The labels of the last scrape's partitions, which the next one mostly has in the same places. The client's checks make new
 * labels costly, and old ones leave a young collection nothing to copy. Safe to use from any thread.
 */
public final class RecentLabels {
    private volatile List<SeriesLabels> ofRows = List.of();
    private volatile List<SeriesLabels> ofProduction = List.of();

    List<SeriesLabels> ofRows(List<LagRow> rows) {
        List<SeriesLabels> labels = reusing(
                ofRows,
                rows,
                (known, row) -> known.areOf(row.group(), row.topic(), row.partition()),
                row -> new SeriesLabels(row.group(), row.topic(), row.partition()));
        ofRows = labels;
        return labels;
    }

    List<SeriesLabels> ofProduction(List<Production> parts) {
        List<SeriesLabels> labels = reusing(
                ofProduction,
                parts,
                (known, part) -> known.areOf(null, part.topic(), part.partition()),
                part -> new SeriesLabels(null, part.topic(), part.partition()));
        ofProduction = labels;
        return labels;
    }

    private static <T> List<SeriesLabels> reusing(
            List<SeriesLabels> known,
            List<T> subjects,
            BiPredicate<SeriesLabels, T> fit,
            Function<T, SeriesLabels> make) {
        Courtesy courtesy = new Courtesy();
        List<SeriesLabels> labels = new ArrayList<>(subjects.size());
        for (T subject : subjects) {
            int place = labels.size();
            labels.add(
                    place < known.size() && fit.test(known.get(place), subject)
                            ? known.get(place)
                            : make.apply(subject));
            courtesy.giveWay();
        }
        return labels;
    }
}
