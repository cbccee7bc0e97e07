package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.systemtests.CountingApplication;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.StreamsGroupDescription;
import org.apache.kafka.clients.admin.StreamsGroupMemberAssignment;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.streams.KafkaStreams;

/** A Streams group with its topology, its offsets and a member that never left. */
final class StreamsGroup implements Content {
    private static final int NUMBERS = 40;

    @Override
    public void write(Node node, String name) throws Exception {
        String id = name + "-counter";
        Path state = Files.createTempDirectory("streams");
        var application = new CountingApplication(node.clients, id, state);
        // A session begins again at every start, and must outlast the checks.
        node.set(ConfigResource.Type.GROUP, id, "streams.session.timeout.ms", "1800000");
        KafkaStreams instance = application.start("only", Map.of());
        node.closeAfterKill(() -> instance.close(Duration.ZERO));
        application.count(NUMBERS);
        Node.soon().until(() -> committed(node, id) == NUMBERS);
        instance.pause();
    }

    @Override
    public void check(Node node, String name) throws Exception {
        String id = name + "-counter";
        StreamsGroupDescription group =
                node.admin.describeStreamsGroups(List.of(id)).all().get().get(id);
        assertThat(group.subtopologies())
                .flatMap(subtopology -> subtopology.stateChangelogTopics().keySet())
                .containsExactly(id + "-counts-changelog");
        assertThat(group.members())
                .singleElement()
                .satisfies(member -> assertThat(member.assignment().activeTasks())
                        .flatMap(StreamsGroupMemberAssignment.TaskIds::partitions)
                        .hasSize(8));
        assertThat(committed(node, id)).isEqualTo(NUMBERS);
    }

    private static long committed(Node node, String id) throws Exception {
        return node.commitsOf(id).entrySet().stream()
                .filter(commit -> commit.getKey().topic().equals(id))
                .mapToLong(commit -> commit.getValue().offset())
                .sum();
    }
}
