package dev.weir.broker.replica;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.route.LaneScatter;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.lane.LaneReplica;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.DescribeLogDirsRequestData;
import org.apache.kafka.common.message.DescribeLogDirsResponseData;
import org.apache.kafka.common.message.DescribeLogDirsResponseData.DescribeLogDirsPartition;
import org.apache.kafka.common.message.DescribeLogDirsResponseData.DescribeLogDirsResult;
import org.apache.kafka.common.message.DescribeLogDirsResponseData.DescribeLogDirsTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** DescribeLogDirs 1-5. A partition's size is that of its segments on this disk, whether the node leads or follows. Unknown partitions are left out, as in Kafka. */
record DescribeLogDirsHandler(Catalog catalog, Map<LaneId, LaneReplica> replicas, Path directory, Executor readers)
        implements ApiHandler<DescribeLogDirsRequestData> {
    @Override
    public ApiSpec<DescribeLogDirsRequestData> spec() {
        return ApiSpec.of(ApiKeys.DESCRIBE_LOG_DIRS, DescribeLogDirsRequestData.class, 1, 5);
    }

    @Override
    public void handle(DescribeLogDirsRequestData request, RequestExchange exchange) {
        var result = new DescribeLogDirsResult().setLogDir(directory.toString());
        LaneScatter scatter = new LaneScatter();
        if (request.topics() == null) {
            for (Topic topic : catalog.topics()) {
                measure(
                        topic.name(),
                        IntStream.range(0, topic.lanes().size()).boxed().toList(),
                        result,
                        scatter);
            }
        } else {
            request.topics().forEach(topic -> measure(topic.topic(), topic.partitions(), result, scatter));
        }
        scatter.send(() -> readers.execute(
                () -> exchange.reply(new DescribeLogDirsResponseData().setResults(List.of(withDiskSpace(result))))));
    }

    private void measure(String name, List<Integer> indexes, DescribeLogDirsResult result, LaneScatter scatter) {
        var topic = new DescribeLogDirsTopic().setName(name);
        Topic known = catalog.topic(name);
        for (int index : new TreeSet<>(indexes)) {
            LaneReplica replica = known == null || !known.hasPartition(index)
                    ? null
                    : replicas.get(known.lanes().get(index));
            if (known != null && replica != null && replica.isOnline()) {
                var row = new DescribeLogDirsPartition().setPartitionIndex(index);
                topic.partitions().add(row);
                scatter.add(replica.loop(), done -> {
                    row.setPartitionSize(replica.localBytesOf(new PartitionId(known.id(), index)));
                    done.run();
                });
            }
        }
        if (!topic.partitions().isEmpty()) {
            result.topics().add(topic);
        }
    }

    private DescribeLogDirsResult withDiskSpace(DescribeLogDirsResult result) {
        try {
            FileStore disk = Files.getFileStore(directory);
            return result.setTotalBytes(disk.getTotalSpace()).setUsableBytes(disk.getUsableSpace());
        } catch (IOException e) {
            return result.setErrorCode(Errors.KAFKA_STORAGE_ERROR.code());
        }
    }
}
