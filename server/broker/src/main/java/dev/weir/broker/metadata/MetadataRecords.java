package dev.weir.broker.metadata;

import dev.weir.broker.access.store.AccessRecords;
import dev.weir.broker.catalog.TopicMoves;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.broker.stored.UnreadableRecordException;
import dev.weir.broker.topicconfig.TopicPast;
import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import dev.weir.log.table.TableChange;
import dev.weir.nodesettings.Endpoint;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigResource;

/** The stored form of metadata, as docs/internals/metadata-format.md describes it. */
final class MetadataRecords {
    private static final byte LANE = 1;
    private static final byte SLOT_MAP = 2;
    static final byte TOPIC = 3;
    private static final byte METADATA_VERSION = 4;
    private static final byte PRODUCER_IDS = 5;
    static final byte SETTINGS = 6;
    // AccessRecords has 7 to 9.

    private static final byte NODE = 10;
    private static final byte LAST_REMOVED_LANE = 11;
    private static final byte BALANCED_NODES = 12;

    private static final byte VERSION = 0;

    private MetadataRecords() {}

    static TableChange putLane(LaneRecord lane) {
        FieldWriter value = FieldWriter.value(VERSION)
                .int8(lane.role().code)
                .int32(lane.replicationFactor())
                .list(lane.replicaNodeIds(), FieldWriter::int32)
                .bool(lane.founding())
                .int32(lane.firstTerm());
        if (!lane.isStanding()) {
            value.bool(lane.pinned()).bool(lane.retiring());
        }
        return put(FieldWriter.key(LANE).int32(lane.id().number()), value);
    }

    static TableChange removeLane(LaneId id) {
        return TableChange.remove(FieldWriter.key(LANE).int32(id.number()).toBytes());
    }

    static TableChange putBalancedNodes(List<Integer> nodeIds) {
        return put(FieldWriter.key(BALANCED_NODES), FieldWriter.value(VERSION).list(nodeIds, FieldWriter::int32));
    }

    static TableChange putLastRemovedLane(int number) {
        return put(
                FieldWriter.key(LAST_REMOVED_LANE), FieldWriter.value(VERSION).int32(number));
    }

    static TableChange putNode(NodeRecord node) {
        FieldWriter value = FieldWriter.value(VERSION)
                .string(node.address().host())
                .int32(node.address().port())
                .int64(node.directoryId())
                .nullableString(node.rack())
                .int32(node.shards())
                .bool(node.leaving());
        return put(FieldWriter.key(NODE).int32(node.id()), value);
    }

    static TableChange removeNode(int id) {
        return TableChange.remove(FieldWriter.key(NODE).int32(id).toBytes());
    }

    private static NodeRecord readNode(int id, FieldReader in) {
        return new NodeRecord(
                id, new Endpoint(in.string(), in.int32()), in.int64(), in.nullableString(), in.int32(), in.bool());
    }

    static Subject subjectOf(byte[] key) {
        return switch (key[0]) {
            case TOPIC, METADATA_VERSION, PRODUCER_IDS -> Subject.TOPICS;
            case AccessRecords.ACL, AccessRecords.USER, AccessRecords.QUOTA -> Subject.ACCESS;
            case SETTINGS -> Subject.SETTINGS;
            default -> Subject.OTHER;
        };
    }

    static TableChange putSlotMap(List<LaneId> laneOfSlot) {
        return put(
                FieldWriter.key(SLOT_MAP), FieldWriter.value(VERSION).list(laneOfSlot, MetadataRecords::writeLaneId));
    }

    static TableChange putTopic(TopicRecord topic) {
        FieldWriter value = FieldWriter.value(VERSION)
                .int64(topic.version())
                .bool(topic.deleted())
                .string(topic.name())
                .int32(topic.replicationFactor())
                .list(topic.lanes(), MetadataRecords::writeLaneId);
        withOverrides(value, topic.overrides()).int8(topic.past().code());
        TopicMoves moves = topic.moves();
        if (!moves.equals(TopicMoves.NONE)) {
            value.list(
                            new TreeMap<>(moves.underWay()).entrySet(),
                            (out, move) -> out.int32(move.getKey())
                                    .int32(move.getValue().target().number())
                                    .int64(move.getValue().attempt()))
                    .list(
                            new TreeMap<>(moves.epochOffsets()).entrySet(),
                            (out, offset) -> out.int32(offset.getKey()).int32(offset.getValue()))
                    .list(
                            moves.formerLanes().stream()
                                    .map(LaneId::number)
                                    .sorted()
                                    .toList(),
                            FieldWriter::int32);
        }
        return put(FieldWriter.key(TOPIC).topicId(topic.id()), value);
    }

    static TableChange putSettings(ConfigResource resource, Map<String, String> overrides) {
        FieldWriter key = FieldWriter.key(SETTINGS).int8(resource.type().id()).string(resource.name());
        return overrides.isEmpty()
                ? TableChange.remove(key.toBytes())
                : put(key, withOverrides(FieldWriter.value(VERSION), overrides));
    }

    static TableChange removeTopic(TopicId id) {
        return TableChange.remove(FieldWriter.key(TOPIC).topicId(id).toBytes());
    }

    static TableChange putMetadataVersion(long version) {
        return put(FieldWriter.key(METADATA_VERSION), FieldWriter.value(VERSION).int64(version));
    }

    static TableChange putProducerIds(long firstUnreserved) {
        return put(FieldWriter.key(PRODUCER_IDS), FieldWriter.value(VERSION).int64(firstUnreserved));
    }

    /** Throws {@link UnreadableRecordException} for a record that this release does not know. */
    static void read(byte[] keyBytes, byte[] value, StoredMetadata into) {
        FieldReader key = FieldReader.key("metadata", keyBytes);
        byte type = key.int8();
        switch (type) {
            case LANE -> into.lanes.add(readLane(readLaneId(key), open("lane", value)));
            case NODE -> into.nodes.add(readNode(key.int32(), open("node", value)));
            case LAST_REMOVED_LANE ->
                into.lastRemovedLane = open("last removed lane", value).int32();
            case BALANCED_NODES ->
                into.balancedNodeIds = open("balanced nodes", value).list(FieldReader::int32);
            case SLOT_MAP -> into.laneOfSlot = open("slot map", value).list(MetadataRecords::readLaneId);
            case TOPIC -> into.topics.add(readTopic(key.topicId(), open("topic", value)));
            case METADATA_VERSION ->
                into.version = open("metadata version", value).int64();
            case PRODUCER_IDS ->
                into.firstUnreservedProducerId = open("producer ids", value).int64();
            case SETTINGS -> into.settings.put(resourceOf(keyBytes), readOverrides(open("settings", value)));
            case AccessRecords.ACL, AccessRecords.USER, AccessRecords.QUOTA ->
                into.access.add(TableChange.put(keyBytes, value));
            default -> throw key.unknown("type", type);
        }
    }

    /** For the key of a record of settings. */
    static ConfigResource resourceOf(byte[] keyBytes) {
        FieldReader key = FieldReader.key("settings", keyBytes);
        key.int8();
        return new ConfigResource(ConfigResource.Type.forId(key.int8()), key.string());
    }

    private static LaneRecord readLane(LaneId id, FieldReader in) {
        LaneRecord.Role role = in.oneOf("role", LaneRecord.Role.values(), each -> each.code);
        return new LaneRecord(
                id,
                role,
                in.int32(),
                in.list(FieldReader::int32),
                in.bool(),
                in.int32(),
                !in.isAtEnd() && in.bool(),
                !in.isAtEnd() && in.bool());
    }

    private static TopicRecord readTopic(TopicId id, FieldReader in) {
        return new TopicRecord(
                id,
                in.int64(),
                in.bool(),
                in.string(),
                in.int32(),
                in.list(MetadataRecords::readLaneId),
                readOverrides(in),
                in.oneOf("past", TopicPast.values(), TopicPast::code),
                in.isAtEnd() ? TopicMoves.NONE : readMoves(in));
    }

    private static TopicMoves readMoves(FieldReader in) {
        return new TopicMoves(
                mapOf(in.list(move -> Map.entry(move.int32(), new TopicMoves.Move(readLaneId(move), move.int64())))),
                mapOf(in.list(offset -> Map.entry(offset.int32(), offset.int32()))),
                Set.copyOf(in.list(MetadataRecords::readLaneId)));
    }

    private static <K, V> Map<K, V> mapOf(List<Map.Entry<K, V>> entries) {
        return entries.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private static FieldWriter withOverrides(FieldWriter value, Map<String, String> overrides) {
        return value.list(
                new TreeMap<>(overrides).entrySet(),
                (out, entry) -> out.string(entry.getKey()).string(entry.getValue()));
    }

    private static Map<String, String> readOverrides(FieldReader in) {
        return mapOf(in.list(entry -> Map.entry(entry.string(), entry.string())));
    }

    private static void writeLaneId(FieldWriter out, LaneId lane) {
        out.int32(lane.number());
    }

    private static LaneId readLaneId(FieldReader in) {
        return new LaneId(in.int32());
    }

    private static FieldReader open(String recordName, byte[] value) {
        return FieldReader.value(recordName, value, VERSION);
    }

    private static TableChange put(FieldWriter key, FieldWriter value) {
        return TableChange.put(key.toBytes(), value.toBytes());
    }

    /** The first three may have very many records, and change often. */
    enum Subject {
        TOPICS,
        ACCESS,
        SETTINGS,
        OTHER
    }
}
