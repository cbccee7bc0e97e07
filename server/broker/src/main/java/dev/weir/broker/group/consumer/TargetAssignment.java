package dev.weir.broker.group.consumer;

import com.google.re2j.Pattern;
import dev.weir.broker.api.ClientPatterns;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.assign.PartitionAssignor;
import dev.weir.broker.group.store.MemberSubscription;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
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

/** Works out the target assignment whenever the members, their subscriptions or their topics have changed. */
final class TargetAssignment {
    /** By instance id where there is one, so that a static member's range outlasts its member id. */
    private static final Comparator<ConsumerMember> RANK = Comparator.<ConsumerMember, String>comparing(
                    member -> Objects.requireNonNullElse(member.subscription.instanceId(), member.id))
            .thenComparing(member -> member.id);

    private final ConsumerMembers roster;
    private final Catalog catalog;
    private final Map<String, List<Topic>> matchesByRegex = new HashMap<>();
    private Map<TopicId, Integer> partitionCounts = Map.of();
    private long catalogVersion = -1;

    TargetAssignment(ConsumerMembers roster, Catalog catalog) {
        this.roster = roster;
        this.catalog = catalog;
    }

    /** The one that most members ask for. */
    PartitionAssignor assignor() {
        return Collections.max(
                List.of(PartitionAssignor.values()),
                Comparator.comparingLong(assignor -> roster.members().stream()
                        .filter(member -> member.subscription.assignor().equals(assignor.wireName()))
                        .count()));
    }

    Set<String> subscribedTopics() {
        Set<String> names = new HashSet<>();
        for (ConsumerMember member : roster.members()) {
            names.addAll(member.subscription.topics());
            matchesOf(member.subscription.regex()).forEach(topic -> names.add(topic.name()));
        }
        return names;
    }

    void update(boolean membersChanged) {
        long version = catalog.version();
        if (version == catalogVersion && !membersChanged) {
            return;
        }
        boolean sameTopics = version == catalogVersion;
        catalogVersion = version;
        List<ConsumerMember> members = roster.members().stream().sorted(RANK).toList();
        Set<String> regexesInUse =
                members.stream().map(member -> member.subscription.regex()).collect(Collectors.toSet());
        matchesByRegex.keySet().removeIf(regex -> !sameTopics || !regexesInUse.contains(regex));
        Map<TopicId, Integer> counts = new HashMap<>();
        List<PartitionAssignor.Subscriber> subscribers = members.stream()
                .map(member -> new PartitionAssignor.Subscriber(resolve(member.subscription, counts), member.target))
                .toList();
        // With no counts known, as after a restart, the topics of the stored targets may have gone.
        if (membersChanged || counts.isEmpty() || !counts.equals(partitionCounts)) {
            partitionCounts = counts;
            if (adopt(members, assignor().assign(subscribers, counts)) || membersChanged) {
                roster.epoch++;
            }
        }
    }

    private boolean adopt(List<ConsumerMember> members, List<Set<PartitionId>> shares) {
        boolean changed = false;
        for (int i = 0; i < members.size(); i++) {
            if (!members.get(i).target.equals(shares.get(i))) {
                members.get(i).target = shares.get(i);
                roster.changed(members.get(i));
                changed = true;
            }
        }
        return changed;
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
                .filter(topic -> pattern.matches(topic.name()))
                .toList();
    }
}
