package dev.weir.broker.group.share;

import static dev.weir.broker.stored.CoordinatorRecordTypes.SHARE_GROUP;
import static dev.weir.broker.stored.CoordinatorRecordTypes.SHARE_MEMBER;
import static dev.weir.broker.stored.CoordinatorRecordTypes.SHARE_TOPIC;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.log.TopicId;
import dev.weir.log.table.TableChange;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The stored form of share groups, as docs/internals/metadata-format.md describes it. */
final class ShareGroupRecords {
    private static final byte VERSION = 0;

    private ShareGroupRecords() {}

    /** What a member has said about itself. */
    record ShareMember(
            String memberId, @Nullable String rackId, String clientId, String clientHost, Set<String> topics) {}

    static TableChange putGroup(String groupId, int epoch) {
        return TableChange.put(
                FieldWriter.key(SHARE_GROUP).string(groupId).toBytes(),
                FieldWriter.value(VERSION).int32(epoch).toBytes());
    }

    static int readEpoch(byte[] value) {
        return FieldReader.value("share group", value, VERSION).int32();
    }

    static TableChange putMember(String groupId, ShareMember member) {
        return TableChange.put(
                memberKey(groupId, member.memberId()),
                FieldWriter.value(VERSION)
                        .nullableString(member.rackId())
                        .string(member.clientId())
                        .string(member.clientHost())
                        .list(member.topics(), FieldWriter::string)
                        .toBytes());
    }

    static TableChange removeMember(String groupId, String memberId) {
        return TableChange.remove(memberKey(groupId, memberId));
    }

    static ShareMember readMember(String memberId, byte[] value) {
        FieldReader in = FieldReader.value("share group member", value, VERSION);
        return new ShareMember(
                memberId, in.nullableString(), in.string(), in.string(), Set.copyOf(in.list(FieldReader::string)));
    }

    static byte[] memberKey(String groupId, String memberId) {
        return FieldWriter.key(SHARE_MEMBER).string(groupId).string(memberId).toBytes();
    }

    static TableChange putTopic(String groupId, Topic topic) {
        return TableChange.put(
                topicKey(groupId, topic.id()),
                FieldWriter.value(VERSION).int32(topic.lanes().size()).toBytes());
    }

    static TableChange removeTopic(String groupId, TopicId topic) {
        return TableChange.remove(topicKey(groupId, topic));
    }

    static int readFirstPartitionCount(byte[] value) {
        return FieldReader.value("share group topic", value, VERSION).int32();
    }

    private static byte[] topicKey(String groupId, TopicId topic) {
        return FieldWriter.key(SHARE_TOPIC).string(groupId).topicId(topic).toBytes();
    }
}
