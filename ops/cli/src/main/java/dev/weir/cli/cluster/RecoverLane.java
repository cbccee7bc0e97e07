package dev.weir.cli.cluster;

import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.Terminal;
import dev.weir.nodesettings.ClusterResource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "recover",
        description =
                "Begin a lane again, empty, whose only replica has lost its files. It is refused unless every node says that it has none of them.",
        footer = "  weir cluster recover 8")
final class RecoverLane extends ClusterCommand {
    @Parameters(paramLabel = "LANE", description = "The lane that 'weir cluster status' shows as lost.")
    int lane;

    RecoverLane(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        sendToController(cluster, ClusterResource.RECOVER, lane);
        print(await(
                        cluster,
                        status -> status.problems().stream()
                                .noneMatch(problem -> problem.startsWith("lane " + lane + ":")))
                .printout());
    }
}
