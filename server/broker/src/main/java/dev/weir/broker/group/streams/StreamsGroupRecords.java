package dev.weir.broker.group.streams;

import static dev.weir.broker.stored.CoordinatorRecordTypes.STREAMS_GROUP;
import static dev.weir.broker.stored.CoordinatorRecordTypes.STREAMS_MEMBER;
import static dev.weir.broker.stored.CoordinatorRecordTypes.STREAMS_TOPOLOGY;

import dev.weir.broker.group.MemberProgress;
import dev.weir.broker.group.streams.StreamsMember.Profile;
import dev.weir.broker.group.streams.StreamsMember.QueryEndpoint;
import dev.weir.broker.group.streams.StreamsTopology.InternalTopic;
import dev.weir.broker.group.streams.StreamsTopology.Subtopology;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.log.table.TableChange;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The stored form of Streams groups, as docs/internals/metadata-format.md describes it. */
final class StreamsGroupRecords {
    private static final byte VERSION = 0;

    private StreamsGroupRecords() {}

    /**
     * The group's own record.
     *
     * @param emptySinceMillis counts only while there are no members
     * @param shutdownBy the member that has asked for the whole application to stop
     * @param assigned what the members' targets were worked out from, or null if a member has gone since
     */
    record GroupRecord(
            int epoch, long emptySinceMillis, @Nullable String shutdownBy, TaskAssignor.@Nullable Goal assigned) {}

    static TableChange putGroup(String groupId, GroupRecord group) {
        FieldWriter value = FieldWriter.value(VERSION)
                .int32(group.epoch())
                .int64(group.emptySinceMillis())
                .nullableString(group.shutdownBy());
        TaskAssignor.Goal goal = group.assigned();
        value.bool(goal != null);
        if (goal != null) {
            value.list(goal.taskCounts(), FieldWriter::int32)
                    .int32(goal.standbys())
                    .list(goal.tags(), FieldWriter::string);
        }
        return TableChange.put(FieldWriter.key(STREAMS_GROUP).string(groupId).toBytes(), value.toBytes());
    }

    static GroupRecord readGroup(byte[] value) {
        FieldReader in = FieldReader.value("streams group", value, VERSION);
        return new GroupRecord(
                in.int32(),
                in.int64(),
                in.nullableString(),
                in.bool()
                        ? new TaskAssignor.Goal(in.list(FieldReader::int32), in.int32(), in.list(FieldReader::string))
                        : null);
    }

    static byte[] topologyKey(String groupId) {
        return FieldWriter.key(STREAMS_TOPOLOGY).string(groupId).toBytes();
    }

    static TableChange putTopology(String groupId, StreamsTopology topology) {
        return TableChange.put(
                topologyKey(groupId),
                FieldWriter.value(VERSION)
                        .int32(topology.epoch())
                        .list(
                                topology.subtopologies(),
                                (out, subtopology) -> out.string(subtopology.id())
                                        .list(subtopology.sources(), FieldWriter::string)
                                        .list(subtopology.repartitionSources(), StreamsGroupRecords::writeTopic)
                                        .list(subtopology.repartitionSinks(), FieldWriter::string)
                                        .list(subtopology.changelogs(), StreamsGroupRecords::writeTopic)
                                        .list(
                                                subtopology.copartitions(),
                                                (to, places) -> to.list(places, FieldWriter::int32)))
                        .toBytes());
    }

    static StreamsTopology readTopology(byte[] value) {
        FieldReader in = FieldReader.value("streams topology", value, VERSION);
        return new StreamsTopology(
                in.int32(),
                in.list(from -> new Subtopology(
                        from.string(),
                        from.list(FieldReader::string),
                        from.list(StreamsGroupRecords::readTopic),
                        from.list(FieldReader::string),
                        from.list(StreamsGroupRecords::readTopic),
                        from.list(places -> places.list(FieldReader::int32)))));
    }

    static byte[] memberKey(String groupId, String memberId) {
        return FieldWriter.key(STREAMS_MEMBER).string(groupId).string(memberId).toBytes();
    }

    static TableChange putMember(String groupId, StreamsMember member) {
        Profile profile = member.profile();
        FieldWriter value = FieldWriter.value(VERSION)
                .nullableString(profile.instanceId())
                .nullableString(profile.rackId())
                .string(profile.clientId())
                .string(profile.clientHost())
                .int32(profile.rebalanceTimeoutMillis())
                .int32(profile.topologyEpoch())
                .string(profile.processId());
        QueryEndpoint endpoint = profile.endpoint();
        value.bool(endpoint != null);
        if (endpoint != null) {
            value.string(endpoint.host()).int32(endpoint.port());
        }
        writePairs(value, profile.tags());
        member.progress().writeTo(value, StreamsGroupRecords::writeTask);
        return TableChange.put(memberKey(groupId, member.memberId()), value.toBytes());
    }

    static StreamsMember readMember(String memberId, byte[] value) {
        FieldReader in = FieldReader.value("streams group member", value, VERSION);
        return new StreamsMember(
                memberId,
                new Profile(
                        in.nullableString(),
                        in.nullableString(),
                        in.string(),
                        in.string(),
                        in.int32(),
                        in.int32(),
                        in.string(),
                        in.bool() ? new QueryEndpoint(in.string(), in.int32()) : null,
                        readPairs(in)),
                MemberProgress.readFrom(in, from -> new Task(from.int32(), from.int32(), from.bool())));
    }

    static void writeTask(FieldWriter out, Task task) {
        out.int32(task.subtopology()).int32(task.partition()).bool(task.standby());
    }

    private static void writeTopic(FieldWriter out, InternalTopic topic) {
        writePairs(
                out.string(topic.name()).int32(topic.partitions()).int16(topic.replicationFactor()), topic.settings());
    }

    private static InternalTopic readTopic(FieldReader in) {
        return new InternalTopic(in.string(), in.int32(), in.int16(), readPairs(in));
    }

    private static void writePairs(FieldWriter out, Map<String, String> pairs) {
        out.list(pairs.entrySet(), (to, pair) -> to.string(pair.getKey()).string(pair.getValue()));
    }

    private static Map<String, String> readPairs(FieldReader in) {
        Map<String, String> pairs = new TreeMap<>();
        in.list(from -> Map.entry(from.string(), from.string()))
                .forEach(pair -> pairs.put(pair.getKey(), pair.getValue()));
        return pairs;
    }
}
