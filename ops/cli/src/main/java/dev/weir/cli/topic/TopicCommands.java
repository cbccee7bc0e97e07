package dev.weir.cli.topic;

import dev.weir.cli.consume.ConsumeCommand;
import dev.weir.cli.produce.ProduceCommand;
import dev.weir.cli.terminal.Terminal;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "topic",
        description = "Manage topics, and write and read their records.",
        synopsisSubcommandLabel = "COMMAND")
public final class TopicCommands {
    private TopicCommands() {}

    /** Picocli is slow to reflect on a command, so if one is {@code named} the others are left out. */
    public static CommandLine tree(Terminal terminal, String named) {
        List<Object> all = List.of(
                new CreateTopicCommand(terminal),
                new ListTopicsCommand(terminal),
                new DescribeTopicCommand(terminal),
                new AlterTopicCommand(terminal),
                new DeleteTopicCommand(terminal),
                new ProduceCommand(terminal),
                new ConsumeCommand(terminal),
                new TrimTopicCommand(terminal));
        CommandLine tree = new CommandLine(new TopicCommands());
        all.stream()
                .filter(command ->
                        command.getClass().getAnnotation(Command.class).name().equals(named))
                .findFirst()
                .map(List::of)
                .orElse(all)
                .forEach(tree::addSubcommand);
        return tree;
    }
}
