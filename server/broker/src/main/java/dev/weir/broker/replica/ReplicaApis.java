package dev.weir.broker.replica;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.log.LaneId;
import dev.weir.log.lane.LaneReplica;
import dev.weir.nodesettings.SecuritySettings;
import dev.weir.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;

/** Every handler of this package. */
public final class ReplicaApis {
    private ReplicaApis() {}

    public static List<ApiHandler<?>> handlers(
            PartitionRouter router,
            Map<LaneId, LaneReplica> replicas,
            MetadataController controller,
            Settings settings,
            Path directory,
            Executor readers) {
        Path logDir = directory.toAbsolutePath().normalize();
        return List.of(
                new DescribeLogDirsHandler(router.catalog(), replicas, logDir, readers),
                new AlterReplicaLogDirsHandler(router, logDir),
                new AlterPartitionReassignmentsHandler(controller, router.topology()),
                new ListPartitionReassignmentsHandler(router.catalog(), router.topology()),
                new ElectLeadersHandler(router),
                new DescribeQuorumHandler(
                        controller,
                        router.topology(),
                        SecuritySettings.protocolOf(settings, SecuritySettings.DEFAULT_LISTENER)));
    }
}
