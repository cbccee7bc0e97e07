package dev.weir.broker.group.share;

import static dev.weir.broker.stored.CoordinatorRecordTypes.SHARE_GROUP;
import static dev.weir.broker.stored.CoordinatorRecordTypes.SHARE_TOPIC;
import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.SlidingTimeout;
import dev.weir.broker.group.share.ShareGroupRecords.ShareMember;
import dev.weir.broker.stored.FieldReader;
import dev.weir.log.TopicId;
import dev.weir.log.table.TableChange;
import dev.weir.nodesettings.ShareGroupSettings;
import dev.weir.settings.Settings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** A share group as its records have it, and the sessions of its members. */
final class ShareMembers {
    private final Group host;
    private final Map<String, Session> byId = new TreeMap<>();
    private final Map<TopicId, Integer> firstPartitionCounts = new HashMap<>();
    private @Nullable ShareAssignment assignment;
    private long assignedAtCatalogVersion;
    private long assignmentsMade;
    private int epoch;

    /** A member, and what this coordinator has told it. */
    static final class Session {
        final SlidingTimeout timeout;
        ShareMember member;
        long toldAssignment;

        Session(ShareMember member, SlidingTimeout timeout) {
            this.member = member;
            this.timeout = timeout;
        }
    }

    ShareMembers(Group host) {
        this.host = host;
    }

    void replay(byte type, FieldReader key, byte @Nullable [] value) {
        if (type == SHARE_GROUP) {
            epoch = ShareGroupRecords.readEpoch(requireNonNull(value));
        } else if (type == SHARE_TOPIC) {
            firstPartitionCounts.compute(
                    key.topicId(),
                    (topic, old) -> value == null ? null : ShareGroupRecords.readFirstPartitionCount(value));
        } else {
            replayMember(key.string(), value);
        }
        assignment = null;
    }

    private void replayMember(String memberId, byte @Nullable [] value) {
        Session known = byId.get(memberId);
        if (value != null) {
            ShareMember member = ShareGroupRecords.readMember(memberId, value);
            Session session =
                    known != null ? known : new Session(member, new SlidingTimeout(host, () -> expire(memberId)));
            session.member = member;
            byId.put(memberId, session);
            renew(session);
        } else if (known != null) {
            byId.remove(memberId);
            known.timeout.cancel();
        }
    }

    /** If the removal cannot be stored, the member's timeout starts again. */
    private GroupResult expire(String memberId) {
        return remove(memberId, error -> Optional.ofNullable(byId.get(memberId)).ifPresent(this::renew));
    }

    GroupResult remove(String memberId, Consumer<Errors> done) {
        return GroupResult.writeToFreeSpace(
                List.of(nextEpoch(), ShareGroupRecords.removeMember(host.groupId(), memberId)), done);
    }

    TableChange nextEpoch() {
        return ShareGroupRecords.putGroup(host.groupId(), epoch + 1);
    }

    void renew(Session session) {
        session.timeout.expireIn(settings().get(ShareGroupSettings.SESSION_TIMEOUT_MS));
    }

    Settings settings() {
        return host.limits().settingsOf(host.groupId());
    }

    int epoch() {
        return epoch;
    }

    /** In the order of their ids. */
    Collection<Session> sessions() {
        return byId.values();
    }

    @Nullable
    Session withId(String memberId) {
        return byId.get(memberId);
    }

    /** The topics in which the group may have state, each with its number of partitions when the group began there. */
    Map<TopicId, Integer> topics() {
        return firstPartitionCounts;
    }

    /** Null if there is none that a share group can read. */
    @Nullable
    Topic topic(String name) {
        return org.apache.kafka.common.internals.Topic.isInternal(name)
                ? null
                : host.catalog().topic(name);
    }

    /** The records that have the group begin in these topics. If there are any, they also forget the topics that were deleted. */
    List<TableChange> adopt(Stream<Topic> wanted) {
        List<TableChange> records = wanted.filter(topic -> !firstPartitionCounts.containsKey(topic.id()))
                .map(topic -> ShareGroupRecords.putTopic(host.groupId(), topic))
                .collect(Collectors.toCollection(ArrayList::new));
        if (!records.isEmpty()) {
            firstPartitionCounts.keySet().stream()
                    .filter(topic -> host.catalog().topic(topic) == null)
                    .forEach(topic -> records.add(ShareGroupRecords.removeTopic(host.groupId(), topic)));
        }
        return records;
    }

    /** It is not stored, since no partition needs to be given up before another member has it. */
    ShareAssignment assignment() {
        long catalogVersion = host.catalog().version();
        if (assignment == null || assignedAtCatalogVersion != catalogVersion) {
            assignedAtCatalogVersion = catalogVersion;
            assignment = new ShareAssignment(
                    ++assignmentsMade, byId.values().stream().map(session -> session.member), name -> {
                        Topic topic = topic(name);
                        return topic != null && firstPartitionCounts.containsKey(topic.id()) ? topic : null;
                    });
        }
        return assignment;
    }
}
