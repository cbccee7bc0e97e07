package dev.weir.broker.group.streams;

import dev.weir.broker.group.streams.StreamsMember.QueryEndpoint;
import dev.weir.broker.stored.FieldWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData.Endpoint;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData.EndpointToPartitions;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData.TopicPartition;
import org.apache.kafka.common.utils.Utils;

/** Which instance has the state of which partitions, by which an application passes interactive queries on. */
final class QueryRoutes {
    private int sumOfHashes;

    void add(StreamsMember member) {
        sumOfHashes += hashOf(member);
    }

    void remove(StreamsMember member) {
        sumOfHashes -= hashOf(member);
    }

    /** Members only compare it with the last one. A counter would start again under the next coordinator, and could repeat itself. */
    int epoch(TaskLayout layout) {
        return sumOfHashes == 0 ? 0 : sumOfHashes + layout.fingerprint();
    }

    private static int hashOf(StreamsMember member) {
        QueryEndpoint endpoint = member.profile().endpoint();
        return endpoint == null
                ? 0
                : Utils.murmur2(FieldWriter.value((byte) 0)
                        .string(endpoint.host())
                        .int32(endpoint.port())
                        .list(new TreeSet<>(member.progress().assigned()), StreamsGroupRecords::writeTask)
                        .toBytes());
    }

    /** One entry for each endpoint, with the tasks of all its threads. */
    static List<EndpointToPartitions> of(Collection<StreamsMember> members, TaskLayout layout) {
        Map<QueryEndpoint, List<Task>> tasks = new HashMap<>();
        for (StreamsMember member : members) {
            QueryEndpoint endpoint = member.profile().endpoint();
            if (endpoint != null) {
                tasks.computeIfAbsent(endpoint, unused -> new ArrayList<>())
                        .addAll(member.progress().assigned());
            }
        }
        return tasks.entrySet().stream()
                .map(entry -> new EndpointToPartitions()
                        .setUserEndpoint(new Endpoint()
                                .setHost(entry.getKey().host())
                                .setPort(entry.getKey().port()))
                        .setActivePartitions(partitionsOf(entry.getValue(), false, layout))
                        .setStandbyPartitions(partitionsOf(entry.getValue(), true, layout)))
                .toList();
    }

    private static List<TopicPartition> partitionsOf(List<Task> tasks, boolean standby, TaskLayout layout) {
        return TaskLists.of(
                        tasks,
                        standby,
                        layout.topology(),
                        (subtopology, partitions) -> subtopology.inputs().stream()
                                .map(topic -> new TopicPartition()
                                        .setTopic(topic)
                                        .setPartitions(partitions.stream()
                                                .takeWhile(index -> index < layout.partitionsOf(topic))
                                                .toList())))
                .stream()
                .flatMap(Function.identity())
                .filter(topic -> !topic.partitions().isEmpty())
                .toList();
    }
}
