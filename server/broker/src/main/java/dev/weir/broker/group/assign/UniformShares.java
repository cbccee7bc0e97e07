package dev.weir.broker.group.assign;

import static java.util.Objects.requireNonNull;

import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;

/** Evens out the number of partitions that members have, as far as their subscriptions allow, and moves few to do it. */
final class UniformShares {
    private static final class Share {
        static final Comparator<Share> SMALLEST_FIRST =
                Comparator.<Share>comparingInt(share -> share.size).thenComparingInt(share -> share.rank);

        final int rank;
        final Set<TopicId> subscribed;
        final Map<TopicId, Deque<Integer>> byTopic = new LinkedHashMap<>();
        int size;

        Share(int rank, Set<TopicId> subscribed) {
            this.rank = rank;
            this.subscribed = subscribed;
        }

        void add(TopicId topic, int index) {
            byTopic.computeIfAbsent(topic, unused -> new ArrayDeque<>()).push(index);
            size++;
        }

        /** The latest, so that one which was only just handed out moves before one that is being read. */
        int take(TopicId topic) {
            Deque<Integer> indexes = requireNonNull(byTopic.get(topic));
            if (indexes.size() == 1) {
                byTopic.remove(topic);
            }
            size--;
            return indexes.pop();
        }

        Set<PartitionId> partitions() {
            Set<PartitionId> all = new HashSet<>();
            byTopic.forEach((topic, indexes) -> indexes.forEach(index -> all.add(new PartitionId(topic, index))));
            return all;
        }
    }

    private final List<Share> shares = new ArrayList<>();

    UniformShares(List<PartitionAssignor.Subscriber> subscribers, Map<TopicId, Integer> partitionCounts) {
        Set<PartitionId> kept = new HashSet<>();
        Map<TopicId, List<Share>> readers = new LinkedHashMap<>();
        for (PartitionAssignor.Subscriber subscriber : subscribers) {
            Share share = new Share(shares.size(), subscriber.topics());
            shares.add(share);
            subscriber
                    .topics()
                    .forEach(topic -> readers.computeIfAbsent(topic, unused -> new ArrayList<>())
                            .add(share));
            for (PartitionId partition : subscriber.previous()) {
                if (share.subscribed.contains(partition.topic()) && kept.add(partition)) {
                    share.add(partition.topic(), partition.index());
                }
            }
        }
        // A topic with few readers has little choice, so it chooses first.
        readers.entrySet().stream()
                .sorted(Comparator.comparingInt(topic -> topic.getValue().size()))
                .forEach(topic -> assignUnowned(
                        topic.getKey(), partitionCounts.getOrDefault(topic.getKey(), 0), topic.getValue(), kept));
    }

    /** Each move lowers the sum of the squares of the sizes, so this ends. */
    List<Set<PartitionId>> balance() {
        TreeSet<Share> bySize = new TreeSet<>(Share.SMALLEST_FIRST);
        bySize.addAll(shares);
        boolean moved = true;
        while (moved) {
            moved = false;
            Share giver = bySize.isEmpty() ? null : bySize.last();
            while (giver != null) {
                if (moveOne(giver, bySize)) {
                    moved = true;
                    giver = bySize.last();
                } else {
                    giver = bySize.lower(giver);
                }
            }
        }
        return shares.stream().map(Share::partitions).toList();
    }

    private static void assignUnowned(TopicId topic, int count, List<Share> readers, Set<PartitionId> kept) {
        PriorityQueue<Share> smallest = new PriorityQueue<>(Share.SMALLEST_FIRST);
        smallest.addAll(readers);
        for (int index = 0; index < count; index++) {
            if (!kept.contains(new PartitionId(topic, index))) {
                Share share = smallest.remove();
                share.add(topic, index);
                smallest.add(share);
            }
        }
    }

    private static boolean moveOne(Share giver, NavigableSet<Share> bySize) {
        for (Share taker = bySize.first(); taker != null && taker.size + 1 < giver.size; taker = bySize.higher(taker)) {
            Optional<TopicId> topic = giver.byTopic.keySet().stream()
                    .filter(taker.subscribed::contains)
                    .findFirst();
            if (topic.isPresent()) {
                bySize.remove(giver);
                bySize.remove(taker);
                taker.add(topic.get(), giver.take(topic.get()));
                bySize.add(giver);
                bySize.add(taker);
                return true;
            }
        }
        return false;
    }
}
