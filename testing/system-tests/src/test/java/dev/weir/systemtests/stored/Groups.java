package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.systemtests.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;

/** A group of each protocol, with its offsets, its settings and a member that never left. */
final class Groups implements Content {
    private static final List<String> PROTOCOLS = List.of("classic", "consumer");
    private static final String SESSION_SETTING = "consumer.session.timeout.ms";

    /** A session begins again at every start, and must outlast the checks. */
    private static final String SESSION_MILLIS = "1800000";

    @Override
    public void write(Node node, String name) throws Exception {
        TopicPartition news =
                node.clients.createTopic(name + "-news", 2, Map.of()).get(0);
        Topics.write(node.clients, news, "none", Topics.numbers(0, 5));
        node.set(ConfigResource.Type.GROUP, name + "-consumer", SESSION_SETTING, SESSION_MILLIS);
        for (String protocol : PROTOCOLS) {
            Map<String, String> config = new HashMap<>(
                    Map.of("group.id", name + "-" + protocol, "group.protocol", protocol, "group.instance.id", "only"));
            if (protocol.equals("classic")) {
                config.put("session.timeout.ms", SESSION_MILLIS);
            }
            var member = node.clients.consumer(config);
            node.closeAfterKill(() -> member.close(CloseOptions.timeout(Duration.ZERO)));
            member.subscribe(List.of(news.topic()));
            Topics.take(member, 5);
            member.commitSync(Map.of(news, new OffsetAndMetadata(3, "note")));
        }
    }

    @Override
    public void check(Node node, String name) throws Exception {
        var news = new TopicPartition(name + "-news", 0);
        assertThat(node.settingsOf(ConfigResource.Type.GROUP, name + "-consumer"))
                .isEqualTo(Map.of(SESSION_SETTING, SESSION_MILLIS));
        for (String protocol : PROTOCOLS) {
            String id = name + "-" + protocol;
            ConsumerGroupDescription group =
                    node.admin.describeConsumerGroups(List.of(id)).all().get().get(id);
            assertThat(group.type().toString()).isEqualToIgnoringCase(protocol);
            assertThat(group.groupState()).isEqualTo(GroupState.STABLE);
            assertThat(group.members()).singleElement().satisfies(member -> {
                assertThat(member.groupInstanceId()).contains("only");
                assertThat(member.assignment().topicPartitions())
                        .containsExactlyInAnyOrder(news, new TopicPartition(news.topic(), 1));
            });
            assertThat(node.commitsOf(id)).isEqualTo(Map.of(news, new OffsetAndMetadata(3, "note")));
        }
    }
}
