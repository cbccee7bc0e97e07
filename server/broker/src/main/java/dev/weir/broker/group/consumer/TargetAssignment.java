package dev.weir.broker.group.consumer;

import com.google.re2j.Pattern;
import dev.weir.broker.api.ClientPatterns;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.InternalTopics;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.assign.PartitionAssignor;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the target assignment whenever the members, their subscriptions or their topics have changed. */
final class TargetAssignment {
    /** By instance id where there is one, so that a static member's range outlasts its member id. */
    private static final Comparator<ConsumerMemberRecord> RANK = Comparator.<ConsumerMemberRecord, String>comparing(
                    member -> Objects.requireNonNullElse(member.subscription().instanceId(), member.memberId()))
            .thenComparing(ConsumerMemberRecord::memberId);

    private final Catalog catalog;
    private final Map<String, List<Topic>> matchesByRegex = new HashMap<>();
    private long catalogVersion = -1;

    /** What the stored targets were computed from. Null if that is not known, as after a start. */
    private @Nullable Map<TopicId, Integer> partitionCounts;

    TargetAssignment(Catalog catalog) {
        this.catalog = catalog;
    }

    /** The one that most members ask for. */
    static PartitionAssignor assignorOf(Collection<ConsumerMemberRecord> members) {
        return Collections.max(
                List.of(PartitionAssignor.values()),
                Comparator.comparingLong(assignor -> members.stream()
                        .filter(member -> member.subscription().assignor().equals(assignor.wireName()))
                        .count()));
    }

    Set<String> subscribedTopics(Collection<ConsumerMemberRecord> members) {
        Set<String> names = new HashSet<>();
        for (ConsumerMemberRecord member : members) {
            names.addAll(member.subscription().topics());
            matchesOf(member.subscription().regex()).forEach(topic -> names.add(topic.name()));
        }
        return names;
    }

    boolean isCurrent() {
        return partitionCounts != null && catalogVersion == catalog.version();
    }

    void invalidate() {
        partitionCounts = null;
    }

    /** The members whose targets change, by id and with their new targets. Unless they get stored, {@link #invalidate}. */
    Map<String, ConsumerMemberRecord> compute(Stream<ConsumerMemberRecord> everyone, boolean resubscribed) {
        long version = catalog.version();
        boolean sameTopics = version == catalogVersion;
        catalogVersion = version;
        List<ConsumerMemberRecord> members = everyone.sorted(RANK).toList();
        Set<String> regexesInUse =
                members.stream().map(member -> member.subscription().regex()).collect(Collectors.toSet());
        matchesByRegex.keySet().removeIf(regex -> !sameTopics || !regexesInUse.contains(regex));
        Map<TopicId, Integer> counts = new HashMap<>();
        List<PartitionAssignor.Subscriber> subscribers = members.stream()
                .map(member ->
                        new PartitionAssignor.Subscriber(resolve(member.subscription(), counts), member.target()))
                .toList();
        Map<String, ConsumerMemberRecord> retargeted = new HashMap<>();
        if (resubscribed || !counts.equals(partitionCounts)) {
            partitionCounts = counts;
            List<Set<PartitionId>> shares = assignorOf(members).assign(subscribers, counts);
            for (int i = 0; i < members.size(); i++) {
                if (!members.get(i).target().equals(shares.get(i))) {
                    retargeted.put(members.get(i).memberId(), members.get(i).withTarget(shares.get(i)));
                }
            }
        }
        return retargeted;
    }

    private Set<TopicId> resolve(MemberSubscription subscription, Map<TopicId, Integer> counts) {
        Set<TopicId> ids = new HashSet<>();
        Stream.concat(subscription.topics().stream().map(catalog::topic), matchesOf(subscription.regex()).stream())
                .filter(Objects::nonNull)
                .forEach(topic -> {
                    ids.add(topic.id());
                    counts.merge(topic.id(), topic.lanes().size(), Math::max);
                });
        return ids;
    }

    private List<Topic> matchesOf(String regex) {
        return regex.isEmpty() ? List.of() : matchesByRegex.computeIfAbsent(regex, this::topicsMatching);
    }

    private List<Topic> topicsMatching(String regex) {
        Pattern pattern = ClientPatterns.compile(regex);
        return catalog.topics().stream()
                .filter(topic -> pattern.matches(topic.name()) && !InternalTopics.contains(topic.name()))
                .toList();
    }
}
