package dev.weir.broker.replica;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.route.PartitionRoute;
import dev.weir.broker.route.PartitionRouter;
import java.nio.file.Path;
import org.apache.kafka.common.message.AlterReplicaLogDirsRequestData;
import org.apache.kafka.common.message.AlterReplicaLogDirsResponseData;
import org.apache.kafka.common.message.AlterReplicaLogDirsResponseData.AlterReplicaLogDirPartitionResult;
import org.apache.kafka.common.message.AlterReplicaLogDirsResponseData.AlterReplicaLogDirTopicResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** AlterReplicaLogDirs 1-2. It succeeds only for the directory that every replica is in already. */
record AlterReplicaLogDirsHandler(PartitionRouter router, Path directory)
        implements ApiHandler<AlterReplicaLogDirsRequestData> {
    @Override
    public ApiSpec<AlterReplicaLogDirsRequestData> spec() {
        return ApiSpec.of(ApiKeys.ALTER_REPLICA_LOG_DIRS, AlterReplicaLogDirsRequestData.class, 1, 2);
    }

    @Override
    public void handle(AlterReplicaLogDirsRequestData request, RequestExchange exchange) {
        var response = new AlterReplicaLogDirsResponseData();
        for (var target : request.dirs()) {
            for (var topic : target.topics()) {
                response.results()
                        .add(new AlterReplicaLogDirTopicResult()
                                .setTopicName(topic.name())
                                .setPartitions(topic.partitions().stream()
                                        .map(index -> new AlterReplicaLogDirPartitionResult()
                                                .setPartitionIndex(index)
                                                .setErrorCode(check(target.path(), topic.name(), index)
                                                        .code()))
                                        .toList()));
            }
        }
        exchange.reply(response);
    }

    private Errors check(String path, String topic, int index) {
        if (!path.equals(directory.toString())) {
            return Errors.LOG_DIR_NOT_FOUND;
        }
        return router.byName(topic, index) instanceof PartitionRoute.To ? Errors.NONE : Errors.REPLICA_NOT_AVAILABLE;
    }
}
