package dev.weir.cli.schema;

import dev.weir.cli.terminal.CommandOutput;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import dev.weir.schemas.client.RegistryClient;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "list",
        aliases = "ls",
        description = "List the newest version of every subject, or every version of one.",
        footer = {"  weir schema list", "  weir schema list orders-value"})
final class ListSchemas extends RegistryCommand {
    @Parameters(arity = "0..1", paramLabel = "SUBJECT", description = "The subject.")
    @Nullable
    String subject;

    ListSchemas(Terminal terminal) {
        super(terminal);
    }

    @Override
    CommandOutput run(RegistryClient registry) {
        String name = subject;
        TableOutput table = new TableOutput("subject", "version", "id", "type");
        (name == null
                        ? registry.latestVersions()
                        : registry.versions(name).stream()
                                .map(number -> registry.version(name, number))
                                .toList())
                .forEach(each -> table.row(
                        each.subject(),
                        each.version(),
                        each.id(),
                        TableOutput.word(each.schema().format())));
        return table;
    }
}
