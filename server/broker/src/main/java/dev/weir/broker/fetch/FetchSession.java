package dev.weir.broker.fetch;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.route.PartitionRoute;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FetchRequestData.ForgottenTopic;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * The partitions that a client is fetching, and the workers that watch them. A fetch without a session has one of
 * these for the length of the request.
 */
final class FetchSession {
    /** With its cursor, and its part of a request and a response. */
    private static final long PARTITION_BYTES = 700;

    private final Loop loop;
    private final FetchContext context;
    private final Map<PartitionKey, Member> members = new HashMap<>();
    private final Set<PartitionKey> unrouted = new LinkedHashSet<>();
    private final Map<Loop, WorkerLink> links = new LinkedHashMap<>();
    private final StateBudget.Account account;
    private long bytes;
    private long keptBytes;
    private long nextRank;
    private @Nullable Runnable onReport;

    FetchSession(Loop loop, FetchContext context) {
        this.loop = loop;
        this.context = context;
        account = context.budget().openAccount();
    }

    /** Counts the session as it is now, if the budget has room for it to wait. */
    boolean tryReserveMemory() {
        if (bytes > keptBytes && !context.sessionsFitWith(bytes - keptBytes)) {
            return false;
        }
        keptBytes = bytes;
        account.set(StateKind.FETCH_SESSIONS, bytes);
        return true;
    }

    /** For one that found no room, and is answered at once. Further fetches wait while there are many such. */
    void countAsImmediate() {
        account.set(StateKind.IMMEDIATE_FETCHES, bytes);
    }

    private static long bytesOf(PartitionKey key) {
        return PARTITION_BYTES + key.topicName().length();
    }

    boolean isEmpty() {
        return members.isEmpty();
    }

    Collection<WorkerLink> links() {
        return links.values();
    }

    /** Sets who hears of the workers' reports. */
    void onReport(@Nullable Runnable listener) {
        onReport = listener;
    }

    void update(FetchRequestData request) {
        for (FetchTopic topic : request.topics()) {
            for (FetchPartition partition : topic.partitions()) {
                FetchPosition position = new FetchPosition(
                        partition.fetchOffset(),
                        Math.max(0, partition.partitionMaxBytes()),
                        partition.currentLeaderEpoch(),
                        partition.lastFetchedEpoch(),
                        request.rackId());
                put(new PartitionKey(topic.topic(), topic.topicId(), partition.partition()), position);
            }
        }
        for (ForgottenTopic topic : request.forgottenTopicsData()) {
            for (int index : topic.partitions()) {
                PartitionKey key = new PartitionKey(topic.topic(), topic.topicId(), index);
                detach(key);
                bytes -= members.remove(key) == null ? 0 : bytesOf(key);
                unrouted.remove(key);
            }
        }
    }

    private void put(PartitionKey key, FetchPosition position) {
        Member member = members.get(key);
        if (member == null) {
            members.put(key, new Member(position, nextRank++));
            bytes += bytesOf(key);
            unrouted.add(key);
        } else {
            member.position = position;
            updateWorker(key, member);
        }
    }

    /** Finds a worker for each partition that lacks one, and returns the errors of those that have none to find. */
    List<PartitionResult> route() {
        List<PartitionResult> failures = new ArrayList<>(0);
        for (Iterator<PartitionKey> keys = unrouted.iterator(); keys.hasNext(); ) {
            PartitionKey key = keys.next();
            Member member = requireNonNull(members.get(key));
            PartitionRoute found = context.router().orToFollower(key.route(context.router()));
            if (found instanceof PartitionRoute.To route) {
                keys.remove();
                member.route = route;
                updateWorker(key, member);
            } else {
                failures.add(PartitionResult.failed(key, member.rank, ((PartitionRoute.Refused) found).error()));
            }
        }
        return failures;
    }

    int maxBytesOf(PartitionKey key) {
        return requireNonNull(members.get(key)).position.maxBytes();
    }

    /** Takes note of what the client is being sent. */
    void onPartitionSent(PartitionResult result) {
        Member member = requireNonNull(members.get(result.key()));
        if (result.error() == result.key().deletedTopicError()
                || result.error() == Errors.NOT_LEADER_OR_FOLLOWER
                || (member.route != null && !member.route.lane().isOnline())) {
            // The name may come to mean a new topic, the partition to be in another lane, and the lane to be led here
            // again.
            detach(result.key());
            unrouted.add(result.key());
        } else if (result.records().sizeInBytes() > 0) {
            // Moving a partition back for a mere change of its offsets would starve it.
            member.rank = nextRank++;
            updateWorker(result.key(), member);
        }
    }

    private void updateWorker(PartitionKey key, Member member) {
        if (member.route != null) {
            linkFor(member.route).put(new FetchTarget(key, member.route, member.position, member.rank));
        }
    }

    private void detach(PartitionKey key) {
        Member member = members.get(key);
        if (member != null && member.route != null) {
            linkFor(member.route).remove(key);
            member.route = null;
        }
    }

    private WorkerLink linkFor(PartitionRoute.To route) {
        return links.computeIfAbsent(
                route.lane().loop(), workerLoop -> new WorkerLink(loop, workerLoop, context, this::onWorkerReport));
    }

    private void onWorkerReport() {
        if (onReport != null) {
            onReport.run();
        }
    }

    void close() {
        links.values().forEach(WorkerLink::close);
        links.clear();
        account.close();
    }

    private static final class Member {
        FetchPosition position;
        long rank;
        PartitionRoute.@Nullable To route;

        Member(FetchPosition position, long rank) {
            this.position = position;
            this.rank = rank;
        }
    }

    FetchContext context() {
        return context;
    }
}
