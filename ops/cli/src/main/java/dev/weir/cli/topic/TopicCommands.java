package dev.weir.cli.topic;

import dev.weir.cli.consume.ConsumeCommand;
import dev.weir.cli.produce.ProduceCommand;
import dev.weir.cli.terminal.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "topic",
        description = "Manage topics, and write and read their records.",
        synopsisSubcommandLabel = "COMMAND")
public final class TopicCommands {
    private TopicCommands() {}

    public static CommandLine tree(Terminal terminal) {
        return new CommandLine(new TopicCommands())
                .addSubcommand(new CreateTopicCommand(terminal))
                .addSubcommand(new ListTopicsCommand(terminal))
                .addSubcommand(new DescribeTopicCommand(terminal))
                .addSubcommand(new AlterTopicCommand(terminal))
                .addSubcommand(new DeleteTopicCommand(terminal))
                .addSubcommand(new ProduceCommand(terminal))
                .addSubcommand(new ConsumeCommand(terminal))
                .addSubcommand(new TrimTopicCommand(terminal));
    }
}
