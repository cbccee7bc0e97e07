package dev.weir.lag.kafka;

import dev.weir.lag.FigureValue;
import dev.weir.lag.source.ShareProgress;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Works out how much a share group has finished above its start offset. Kafka tells only the lag, which counts up to an end offset
 * that it does not name, and which lies between the ends from before and after the question.
 */
final class ShareEstimates {
    private Map<Place, Long> earlier = Map.of();
    private Map<Place, Long> latest = new HashMap<>();

    private record Place(String group, TopicPartition partition, long startOffset) {}

    /** Forgets what the look before this one did not ask for. */
    void beginLook() {
        earlier = latest;
        latest = new HashMap<>();
    }

    /** An estimate is the highest lower bound so far, so that a stuck group does not seem to move as its partition grows. */
    ShareProgress progressOf(
            String group,
            TopicPartition partition,
            long startOffset,
            @Nullable Long lag,
            long endBefore,
            long endAfter) {
        Place place = new Place(group, partition, startOffset);
        long atLeast = lag == null ? 0 : Math.max(0, endBefore - startOffset - lag);
        long atMost = Math.max(0, endAfter - startOffset - (lag == null ? 0 : lag));
        long finished = Math.min(atMost, Math.max(atLeast, earlier.getOrDefault(place, 0L)));
        latest.put(place, finished);
        return new ShareProgress(new FigureValue((double) finished, finished < atMost), null);
    }
}
