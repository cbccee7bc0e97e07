package dev.weir.admin.plan;

import dev.weir.admin.AdminRefusal;
import dev.weir.admin.ClusterSession;
import dev.weir.admin.GroupAdmin;
import dev.weir.admin.position.PartitionOffsets;
import dev.weir.channel.ChannelCall;
import dev.weir.channel.RecordFields;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagScope;
import dev.weir.lag.LagUnavailableException;
import dev.weir.lag.UnreadOffsets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/**
 * The groups that have yet to read some records.
 *
 * @param unread how many offsets, for each group that the caller may see; null if that could not be found out
 * @param hidden whether there are others; null if that cannot be told
 * @param problems why groups may be missing
 */
public record RecordReaders(
        @Nullable SortedMap<String, Long> unread, @Nullable Boolean hidden, List<String> problems) {

    /** So many fit in one call of the channel, whatever their offsets. */
    private static final int RANGES_IN_A_CALL = 10_000;

    /** The spans are of one topic. */
    static RecordReaders of(ClusterSession cluster, String topic, List<PartitionOffsets> spans) {
        var records = new ChannelCall.RecordRanges(
                topic,
                spans.stream()
                        .filter(span -> span.start() < span.end())
                        .map(span -> new ChannelCall.Range(span.partition().partition(), span.start(), span.end()))
                        .toList());
        if (records.ranges().isEmpty()) {
            return new RecordReaders(new TreeMap<>(), false, List.of());
        }
        try {
            LagReport report = new GroupAdmin(cluster).lag(new LagScope(null, topic));
            SortedMap<String, Long> unread = UnreadOffsets.byGroup(report, records);
            boolean beyondCaller =
                    unread.keySet().removeIf(group -> !cluster.rights().sees(ResourceType.GROUP, group));
            return new RecordReaders(
                    unread, beyondCaller ? Boolean.TRUE : beyondLogin(cluster, records, report), report.problems());
        } catch (LagUnavailableException | KafkaException e) {
            return unknown(e);
        }
    }

    static RecordReaders unknown(RuntimeException cause) {
        return new RecordReaders(
                null, null, List.of("Cannot tell which groups have yet to read the records. " + cause.getMessage()));
    }

    private static @Nullable Boolean beyondLogin(
            ClusterSession cluster, ChannelCall.RecordRanges records, LagReport report) {
        List<ChannelCall.Range> ranges = records.ranges();
        for (int from = 0; from < ranges.size(); from += RANGES_IN_A_CALL) {
            var some = new ChannelCall.RecordRanges(
                    records.topic(), ranges.subList(from, Math.min(ranges.size(), from + RANGES_IN_A_CALL)));
            Optional<String> told = cluster.channel().askAnyNode(ChannelCall.HIDDEN_READERS, some, cluster.timeout());
            if (told.isEmpty()) {
                return (seesEveryGroup(cluster) && report.problems().isEmpty()) ? Boolean.FALSE : null;
            }
            Boolean unread = RecordFields.fromJson(told.get(), ChannelCall.HiddenReaders.class)
                    .unread();
            if (!Boolean.FALSE.equals(unread)) {
                return unread;
            }
        }
        return false;
    }

    /** Other brokers list every group only for a login that may describe the cluster. */
    private static boolean seesEveryGroup(ClusterSession cluster) {
        Set<AclOperation> allowed = ClusterSession.await(cluster.admin()
                .describeCluster(new DescribeClusterOptions().includeAuthorizedOperations(true))
                .authorizedOperations());
        return allowed != null && allowed.contains(AclOperation.DESCRIBE);
    }

    /** Sentences on the groups that {@link #unread} leaves out. */
    public List<String> caveats() {
        if (unread == null || Boolean.FALSE.equals(hidden)) {
            return List.of();
        }
        return List.of(
                hidden == null
                        ? "It cannot be told whether other groups, such as those that you may not see, have read these records."
                        : "Groups that you may not see have yet to read some of these records.");
    }

    /** Refuses if somebody would now miss more than was shown, or if that could be told then and cannot now. */
    void requireNoWorse(RecordReaders now) {
        SortedMap<String, Long> shown = unread;
        boolean more = shown != null
                && now.unread != null
                && now.unread.entrySet().stream()
                        .anyMatch(group -> group.getValue() > shown.getOrDefault(group.getKey(), 0L));
        if (more || (Boolean.FALSE.equals(hidden) && Boolean.TRUE.equals(now.hidden))) {
            throw AdminRefusal.Kind.CONFLICT.because(
                    "A group has more of these records left to read than the plan showed. Make a new plan");
        } else if (problems.isEmpty() && !now.problems.isEmpty()) {
            throw AdminRefusal.Kind.UNAVAILABLE.because(
                    "Nothing was deleted, since the plan cannot be checked now. Try again, or make a new plan. "
                            + now.problems.get(0));
        }
    }
}
