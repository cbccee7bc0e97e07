package dev.weir.broker.group;

import static dev.weir.broker.group.GroupRequests.GROUP;
import static dev.weir.broker.group.GroupRequests.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.TestBroker;
import dev.weir.broker.testing.VersionedClient;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.DeleteGroupsResponseData;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.DescribeGroupsResponseData.DescribedGroup;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsResponseData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestGroup;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopic;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestTopics;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A group's whole life, with its successes and its errors, at every advertised version. */
class GroupVersionsTest {
    private static TestBroker broker;
    private static Uuid topicId;

    private VersionedClient client;

    @BeforeAll
    static void start(@TempDir Path directory) {
        broker = TestBroker.start(directory);
        topicId = broker.createTopic(TOPIC, 2);
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    static IntStream targets() {
        return IntStream.rangeClosed(0, VersionedClient.highestAdvertised(broker));
    }

    @ParameterizedTest
    @MethodSource("targets")
    void aGroupLivesAndIsDeleted(int target) {
        client = new VersionedClient(broker, target);
        assertThat(findCoordinatorPort()).isEqualTo(broker.broker().advertised().port());
        JoinGroupResponseData member = join();
        assertThat(client.call(GroupRequests.sync(member), SyncGroupResponseData.class)
                        .assignment())
                .isEqualTo(GroupRequests.share(member.memberId(), 1));
        assertThat(heartbeat(member)).isEqualTo(Errors.NONE);
        assertThat(commit(member)).isEqualTo(Errors.NONE);
        assertThat(fetchOffsets(List.of(0, 1))).containsExactly(42L, -1L);
        if (client.version(ApiKeys.OFFSET_FETCH) >= 2) {
            assertThat(fetchOffsets(null)).containsExactly(42L);
        }
        assertThat(describe().members()).map(each -> each.memberId()).containsExactly(member.memberId());
        assertThat(client.call(new ListGroupsRequestData(), ListGroupsResponseData.class)
                        .groups())
                .map(group -> group.groupId())
                .containsExactly(GROUP);
        assertThat(delete()).isEqualTo(Errors.NON_EMPTY_GROUP);
        assertThat(leave(member)).isEqualTo(Errors.NONE);
        assertThat(delete()).isEqualTo(Errors.NONE);

        assertIsStranger(member);
    }

    @Test
    void aNameThatCouldNotBeListedAgainIsRefused() {
        String marker = "x".repeat(20_000);
        assertThat(joinWithMalformedUtf8(GroupRequests.join("").setGroupId(marker), marker))
                .isEqualTo(Errors.INVALID_GROUP_ID);
        assertThat(joinWithMalformedUtf8(GroupRequests.join("").setProtocolType(marker), marker))
                .isEqualTo(Errors.INVALID_REQUEST);
    }

    private static Errors joinWithMalformedUtf8(JoinGroupRequestData request, String marker) {
        RawClient raw = broker.connect();
        byte[] frame = raw.frameAwaitingReply(request, 3);
        int start = new String(frame, StandardCharsets.ISO_8859_1).indexOf(marker);
        Arrays.fill(frame, start, start + marker.length(), (byte) 0xFF);
        raw.sendBytes(frame);
        return Errors.forCode(raw.receive(JoinGroupResponseData.class).errorCode());
    }

    private void assertIsStranger(JoinGroupResponseData member) {
        short unknown = Errors.UNKNOWN_MEMBER_ID.code();
        assertThat(client.call(GroupRequests.join(member.memberId()), JoinGroupResponseData.class)
                        .errorCode())
                .isEqualTo(unknown);
        assertThat(client.call(GroupRequests.sync(member), SyncGroupResponseData.class)
                        .errorCode())
                .isEqualTo(unknown);
        assertThat(heartbeat(member)).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
        assertThat(leave(member)).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
        assertThat(commit(member))
                .isEqualTo(
                        client.version(ApiKeys.OFFSET_COMMIT) >= 9
                                ? Errors.GROUP_ID_NOT_FOUND
                                : Errors.ILLEGAL_GENERATION);
        assertThat(fetchOffsets(List.of(0))).containsExactly(-1L);
        assertThat(Errors.forCode(describe().errorCode()))
                .isEqualTo(client.version(ApiKeys.DESCRIBE_GROUPS) >= 6 ? Errors.GROUP_ID_NOT_FOUND : Errors.NONE);
        assertThat(delete()).isEqualTo(Errors.GROUP_ID_NOT_FOUND);
    }

    private int findCoordinatorPort() {
        var request = new FindCoordinatorRequestData();
        return client.version(ApiKeys.FIND_COORDINATOR) >= 4
                ? client.call(request.setCoordinatorKeys(List.of(GROUP)), FindCoordinatorResponseData.class)
                        .coordinators()
                        .get(0)
                        .port()
                : client.call(request.setKey(GROUP), FindCoordinatorResponseData.class)
                        .port();
    }

    private JoinGroupResponseData join() {
        JoinGroupResponseData joined = client.call(GroupRequests.join(""), JoinGroupResponseData.class);
        if (client.version(ApiKeys.JOIN_GROUP) >= 4) {
            assertThat(joined.errorCode()).isEqualTo(Errors.MEMBER_ID_REQUIRED.code());
            joined = client.call(GroupRequests.join(joined.memberId()), JoinGroupResponseData.class);
        }
        assertThat(joined.protocolName()).isEqualTo("range");
        return joined;
    }

    private Errors heartbeat(JoinGroupResponseData member) {
        return Errors.forCode(client.call(GroupRequests.heartbeat(member), HeartbeatResponseData.class)
                .errorCode());
    }

    private Errors commit(JoinGroupResponseData member) {
        var request = GroupRequests.commitAs(member, TOPIC, 42);
        request.topics().get(0).setTopicId(topicId);
        return Errors.forCode(client.call(request, OffsetCommitResponseData.class)
                .topics()
                .get(0)
                .partitions()
                .get(0)
                .errorCode());
    }

    /** Null asks for every offset. */
    private List<Long> fetchOffsets(List<Integer> partitions) {
        var request = new OffsetFetchRequestData();
        if (client.version(ApiKeys.OFFSET_FETCH) < 8) {
            var topic = new OffsetFetchRequestTopic().setName(TOPIC).setPartitionIndexes(partitions);
            request.setGroupId(GROUP).setTopics(partitions == null ? null : List.of(topic));
            return client.call(request, OffsetFetchResponseData.class).topics().get(0).partitions().stream()
                    .map(partition -> partition.committedOffset())
                    .toList();
        }
        var topic = new OffsetFetchRequestTopics()
                .setName(TOPIC)
                .setTopicId(topicId)
                .setPartitionIndexes(partitions);
        request.groups()
                .add(new OffsetFetchRequestGroup()
                        .setGroupId(GROUP)
                        .setTopics(partitions == null ? null : List.of(topic)));
        return client.call(request, OffsetFetchResponseData.class).groups().get(0).topics().get(0).partitions().stream()
                .map(partition -> partition.committedOffset())
                .toList();
    }

    private DescribedGroup describe() {
        var request = new DescribeGroupsRequestData()
                .setGroups(List.of(GROUP))
                .setIncludeAuthorizedOperations(client.version(ApiKeys.DESCRIBE_GROUPS) >= 3);
        return client.call(request, DescribeGroupsResponseData.class).groups().get(0);
    }

    private Errors leave(JoinGroupResponseData member) {
        if (client.version(ApiKeys.LEAVE_GROUP) >= 3) {
            var response = client.call(GroupRequests.leave(member.memberId(), null), LeaveGroupResponseData.class);
            return Errors.forCode(response.members().get(0).errorCode());
        }
        var request = new LeaveGroupRequestData().setGroupId(GROUP).setMemberId(member.memberId());
        return Errors.forCode(client.call(request, LeaveGroupResponseData.class).errorCode());
    }

    private Errors delete() {
        var request = new DeleteGroupsRequestData().setGroupsNames(List.of(GROUP));
        return Errors.forCode(client.call(request, DeleteGroupsResponseData.class)
                .results()
                .find(GROUP)
                .errorCode());
    }
}
