package dev.weir.broker.transaction.link;

import dev.weir.log.PartitionId;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/** The partitions and groups that a transaction writes to, each in the order in which it was added. */
public record TransactionParticipants(Set<PartitionId> partitions, Set<String> groups) {
    public static final TransactionParticipants NONE = new TransactionParticipants(Set.of(), Set.of());

    public static TransactionParticipants ofPartitions(Collection<PartitionId> partitions) {
        return new TransactionParticipants(new LinkedHashSet<>(partitions), Set.of());
    }

    public static TransactionParticipants ofGroup(String groupId) {
        return new TransactionParticipants(Set.of(), Set.of(groupId));
    }

    public boolean containsAll(TransactionParticipants others) {
        return partitions.containsAll(others.partitions) && groups.containsAll(others.groups);
    }

    public TransactionParticipants plus(TransactionParticipants others) {
        return new TransactionParticipants(union(partitions, others.partitions), union(groups, others.groups));
    }

    private static <T> Set<T> union(Set<T> first, Set<T> second) {
        Set<T> both = new LinkedHashSet<>(first);
        both.addAll(second);
        return both;
    }
}
