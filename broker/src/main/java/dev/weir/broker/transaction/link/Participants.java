package dev.weir.broker.transaction.link;

import dev.weir.log.PartitionId;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/** The partitions and groups that a transaction writes to, each in the order in which it was added. */
public record Participants(Set<PartitionId> partitions, Set<String> groups) {
    public static final Participants NONE = new Participants(Set.of(), Set.of());

    public static Participants ofPartitions(Collection<PartitionId> partitions) {
        return new Participants(new LinkedHashSet<>(partitions), Set.of());
    }

    public static Participants ofGroup(String groupId) {
        return new Participants(Set.of(), Set.of(groupId));
    }

    public boolean containsAll(Participants others) {
        return partitions.containsAll(others.partitions) && groups.containsAll(others.groups);
    }

    public Participants plus(Participants others) {
        return new Participants(union(partitions, others.partitions), union(groups, others.groups));
    }

    private static <T> Set<T> union(Set<T> first, Set<T> second) {
        Set<T> both = new LinkedHashSet<>(first);
        both.addAll(second);
        return both;
    }
}
