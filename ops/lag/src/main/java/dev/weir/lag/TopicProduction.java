package dev.weir.lag;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sums over a topic's partitions. A sum with a part missing is null. */
public record TopicProduction(
        String topic,
        int partitions,
        @Nullable Long producedRecords,
        @Nullable FigureValue rate,
        @Nullable String error) {
    static TopicProduction of(List<PartitionProduction> parts) {
        Long records = 0L;
        FigureValue rate = FigureValue.ZERO;
        String error = null;
        for (PartitionProduction part : parts) {
            records = records == null || part.producedRecords() == null ? null : records + part.producedRecords();
            rate = rate == null || part.rate() == null
                    ? null
                    : new FigureValue(
                            rate.value() + part.rate().value(),
                            rate.estimated() || part.rate().estimated());
            error = error == null ? part.error() : error;
        }
        return new TopicProduction(parts.get(0).topic(), parts.size(), records, rate, error);
    }
}
