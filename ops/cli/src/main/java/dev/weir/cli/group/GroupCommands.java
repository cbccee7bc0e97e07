package dev.weir.cli.group;

import dev.weir.cli.terminal.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "group", description = "Inspect, move and delete consumer groups.", synopsisSubcommandLabel = "COMMAND")
public final class GroupCommands {
    private GroupCommands() {}

    public static CommandLine tree(Terminal terminal) {
        return new CommandLine(new GroupCommands())
                .addSubcommand(new ListGroups(terminal))
                .addSubcommand(new DescribeGroup(terminal))
                .addSubcommand(new SeekGroup(terminal))
                .addSubcommand(new DeleteGroup(terminal));
    }
}
