package dev.weir.broker.group.share;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.SlidingTimeout;
import dev.weir.broker.share.link.ShareOrder;
import dev.weir.broker.share.link.ShareStates;
import dev.weir.broker.share.link.ShareSummary;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.nodesettings.ShareGroupSettings;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ListOffsetsRequest;
import org.jspecify.annotations.Nullable;

/**
 * Sends one share group's orders to its partitions, one at a time. While the group has members, it sees to it that each of their
 * partitions has a state. An administrator's change keeps members and other changes out until it has ended.
 */
final class ShareOrders {
    private static final long RETRY_MILLIS = 250;
    private static final long NANOS_PER_MILLI = 1_000_000;

    private final Group host;
    private final ShareMembers roster;
    private final ShareStates states;
    private final SlidingTimeout retry;

    /** The partitions heed an order with the same number only once, so repeating it writes nothing. */
    private long initializationNumber;

    private Map<TopicId, Integer> initialized = Map.of();
    private long checkedAssignment;
    private long nextCheckNanos;
    private boolean isInitializing;
    private boolean isChanging;
    private @Nullable Runnable waitingChange;

    ShareOrders(Group host, ShareMembers roster, ShareStates states) {
        this.host = host;
        this.roster = roster;
        this.states = states;
        retry = new SlidingTimeout(host, () -> {
            initialize();
            return GroupResult.NONE;
        });
    }

    static Stream<PartitionId> partitionsOf(Topic topic) {
        return IntStream.range(0, topic.lanes().size()).mapToObj(index -> new PartitionId(topic.id(), index));
    }

    boolean isChanging() {
        return isChanging;
    }

    /** It costs next to nothing unless something has changed. It asks again now and then, in case a failed change arrived late. */
    void initialize() {
        if (isInitializing
                || isChanging
                || retry.isRunning()
                || roster.sessions().isEmpty()) {
            return;
        }
        ShareAssignment assignment = roster.assignment();
        boolean isDue = initialized.isEmpty() || host.loop().nowNanos() - nextCheckNanos >= 0;
        if (!isDue && assignment.number == checkedAssignment) {
            return;
        }
        checkedAssignment = assignment.number;
        Map<TopicId, Integer> wanted = assignment
                .topics()
                .collect(Collectors.toMap(Topic::id, topic -> topic.lanes().size()));
        if (!wanted.isEmpty() && (isDue || !initialized.entrySet().containsAll(wanted.entrySet()))) {
            isInitializing = true;
            initializationNumber = initializationNumber == 0 ? host.nextOrderNumber() : initializationNumber;
            send(
                    new ShareOrder(
                            ShareOrder.Kind.INITIALIZE, host.groupId(), initializationNumber, beginnings(assignment)),
                    answers -> initializationEnded(wanted, answers));
        }
    }

    /** A partition that was added later is read from its start, or its first records would be passed over. */
    private Map<PartitionId, Long> beginnings(ShareAssignment assignment) {
        long timestamp = ShareGroupSettings.resetTimestamp(
                        roster.settings(), host.loop().nowMillis())
                .orElseThrow();
        return assignment
                .topics()
                .flatMap(ShareOrders::partitionsOf)
                .collect(Collectors.toMap(
                        partition -> partition,
                        partition -> partition.index()
                                        < requireNonNull(roster.topics().get(partition.topic()))
                                ? timestamp
                                : ListOffsetsRequest.EARLIEST_TIMESTAMP));
    }

    private void initializationEnded(Map<TopicId, Integer> wanted, Map<PartitionId, ShareSummary> answers) {
        isInitializing = false;
        // A partition that has had a later order has a state.
        boolean succeeded = answers.values().stream()
                .allMatch(answer -> answer.error() == Errors.NONE || answer.error() == Errors.FENCED_STATE_EPOCH);
        initialized = succeeded ? wanted : Map.of();
        nextCheckNanos =
                host.loop().nowNanos() + roster.settings().get(ShareGroupSettings.SESSION_TIMEOUT_MS) * NANOS_PER_MILLI;
        Runnable change = waitingChange;
        waitingChange = null;
        if (change != null) {
            change.run();
        } else if (succeeded) {
            initialize();
        } else if (!roster.sessions().isEmpty()) {
            retry.expireIn(RETRY_MILLIS);
        }
    }

    /** For a group that has no members, and is not being changed. Whoever calls it must call {@link #endChange}. */
    void beginChange() {
        isChanging = true;
        initialized = Map.of();
        initializationNumber = 0;
        retry.cancel();
    }

    /** The answers are given on the coordinator's loop, as Kafka's coordinators word them. */
    void change(ShareOrder.Kind kind, Map<PartitionId, Long> partitions, Consumer<Map<PartitionId, Errors>> done) {
        if (isInitializing) {
            waitingChange = () -> change(kind, partitions, done);
        } else {
            send(
                    new ShareOrder(kind, host.groupId(), host.nextOrderNumber(), partitions),
                    answers -> done.accept(answers.entrySet().stream()
                            .collect(Collectors.toMap(Map.Entry::getKey, answer -> errorOf(answer.getValue())))));
        }
    }

    void endChange() {
        isChanging = false;
    }

    /** Admin clients know what to do about a coordinator that is away, but not about a leader. */
    static Errors errorOf(ShareSummary answer) {
        return switch (answer.error()) {
            case NOT_LEADER_OR_FOLLOWER, LEADER_NOT_AVAILABLE, FENCED_STATE_EPOCH -> Errors.COORDINATOR_NOT_AVAILABLE;
            case UNKNOWN_TOPIC_ID -> Errors.UNKNOWN_TOPIC_OR_PARTITION;
            default -> answer.error();
        };
    }

    private void send(ShareOrder order, Consumer<Map<PartitionId, ShareSummary>> done) {
        states.send(order, answers -> host.loop().execute(() -> done.accept(answers)));
    }

    void close() {
        retry.cancel();
    }
}
