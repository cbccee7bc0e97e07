package dev.weir.broker.group.assign;

import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives each partition of the subscribed topics to one of its subscribers. */
public enum PartitionAssignor {
    UNIFORM,
    RANGE;

    /** A member as an assignor sees it: its topics, and what it was given last time. */
    public record Subscriber(Set<TopicId> topics, Set<PartitionId> previous) {}

    public static Optional<PartitionAssignor> named(String name) {
        return Stream.of(values()).filter(each -> each.wireName().equals(name)).findFirst();
    }

    public String wireName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The shares, in the order of the subscribers. */
    public List<Set<PartitionId>> assign(List<Subscriber> subscribers, Map<TopicId, Integer> partitionCounts) {
        return switch (this) {
            case UNIFORM -> new UniformShares(subscribers, partitionCounts).balance();
            case RANGE -> ranges(subscribers, partitionCounts);
        };
    }

    /** Topics of one size are cut alike, so a member has the same partition of each and can join them. */
    private static List<Set<PartitionId>> ranges(List<Subscriber> subscribers, Map<TopicId, Integer> partitionCounts) {
        List<Set<PartitionId>> shares = new ArrayList<>();
        subscribers.forEach(unused -> shares.add(new HashSet<>()));
        partitionCounts.forEach((topic, count) -> {
            int[] readers = IntStream.range(0, subscribers.size())
                    .filter(member -> subscribers.get(member).topics().contains(topic))
                    .toArray();
            for (int rank = 0, next = 0; rank < readers.length; rank++) {
                int end = next + count / readers.length + (rank < count % readers.length ? 1 : 0);
                while (next < end) {
                    shares.get(readers[rank]).add(new PartitionId(topic, next++));
                }
            }
        });
        return shares;
    }
}
