package dev.weir.broker.group.share;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.share.ShareGroupRecords.ShareMember;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which members fetch from which partitions. As with Kafka's simple assignor, every partition of a topic has equally many members, and
 * no more than it takes to give each subscriber a partition.
 */
final class ShareAssignment {
    static final String ASSIGNOR_NAME = "simple";

    /** It tells one assignment of a group from the next. */
    final long number;

    private final Map<String, TopicDeal> byTopicName = new TreeMap<>();

    /** The topic's seats are dealt out to its subscribers in turn, beginning where the topic before left off. */
    private record TopicDeal(Topic topic, List<String> subscribers, long seatsBefore) {
        int membersPerPartition() {
            return (subscribers.size() - 1) / topic.lanes().size() + 1;
        }

        int seats() {
            return membersPerPartition() * topic.lanes().size();
        }

        List<Integer> partitionsOf(String memberId) {
            int first =
                    Math.floorMod(Collections.binarySearch(subscribers, memberId) - seatsBefore, subscribers.size());
            return IntStream.iterate(first, seat -> seat < seats(), seat -> seat + subscribers.size())
                    .mapToObj(seat -> seat / membersPerPartition())
                    .toList();
        }
    }

    /** The members must be in the order of their ids. */
    ShareAssignment(long number, Stream<ShareMember> members, Function<String, @Nullable Topic> topics) {
        this.number = number;
        Map<String, List<String>> subscribers = new TreeMap<>();
        members.forEach(member -> member.topics()
                .forEach(name -> subscribers
                        .computeIfAbsent(name, unused -> new ArrayList<>())
                        .add(member.memberId())));
        long seats = 0;
        for (Map.Entry<String, List<String>> each : subscribers.entrySet()) {
            Topic topic = topics.apply(each.getKey());
            if (topic != null) {
                TopicDeal deal = new TopicDeal(topic, each.getValue(), seats);
                byTopicName.put(each.getKey(), deal);
                seats += deal.seats();
            }
        }
    }

    Stream<Topic> topics() {
        return byTopicName.values().stream().map(TopicDeal::topic);
    }

    /** One entry for each of the member's topics that exists. */
    <T> List<T> of(ShareMember member, BiFunction<Topic, List<Integer>, T> entry) {
        return member.topics().stream()
                .sorted()
                .map(byTopicName::get)
                .filter(Objects::nonNull)
                .map(deal -> entry.apply(deal.topic(), deal.partitionsOf(member.memberId())))
                .toList();
    }
}
