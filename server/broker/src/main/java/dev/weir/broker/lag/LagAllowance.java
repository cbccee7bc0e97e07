package dev.weir.broker.lag;

import dev.weir.broker.group.GroupProgress;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Chooses the groups whose rows fit the memory that lag may have. For the monitor's thread. */
public final class LagAllowance {
    /** Its history, the reports that are being read, and its JSON. */
    private static final long ROW_BYTES = 1100;

    /** A node of a cluster also reads the others' parts, and merges them. */
    private static final long CLUSTER_ROW_BYTES = 2600;

    private final StateBudget budget;
    private final StateBudget.Account account;
    private final long rowBytes;

    public LagAllowance(StateBudget budget, boolean clustered) {
        this.budget = budget;
        account = budget.openAccount();
        rowBytes = clustered ? CLUSTER_ROW_BYTES : ROW_BYTES;
    }

    /** The narrowest come first, so that a few wide groups do not hide all the others. */
    List<GroupProgress> groupsThatFit(
            List<GroupProgress> groups, Function<GroupProgress, List<List<HostedPartition>>> topicsOf) {
        record Sized(GroupProgress group, long bytes) {}
        List<Sized> sized = new ArrayList<>(groups.size());
        groups.forEach(group -> sized.add(new Sized(group, bytesOf(group.groupId(), topicsOf.apply(group)))));
        long allowed = budget.allowanceOf(StateKind.LAG);
        if (sized.stream().mapToLong(Sized::bytes).sum() > allowed) {
            sized.sort(Comparator.comparingLong(Sized::bytes)
                    .thenComparing(each -> each.group().groupId()));
        }
        List<GroupProgress> kept = new ArrayList<>(groups.size());
        long bytes = 0;
        for (Sized next : sized) {
            if (bytes + next.bytes() > allowed) {
                break;
            }
            bytes += next.bytes();
            kept.add(next.group());
        }
        account.set(StateKind.LAG, bytes);
        return kept;
    }

    /** The group and each of its topics have a total. A row's JSON repeats the names, where a character may take six. */
    private long bytesOf(String group, List<List<HostedPartition>> topics) {
        long nameBytes =
                3 * group.chars().mapToLong(c -> c < ' ' || c > '~' ? 6 : 1).sum();
        long bytes = rowBytes + nameBytes;
        for (List<HostedPartition> partitions : topics) {
            bytes += (partitions.size() + 1)
                    * (rowBytes
                            + nameBytes
                            + 3L * partitions.get(0).topic().name().length());
        }
        return bytes;
    }
}
