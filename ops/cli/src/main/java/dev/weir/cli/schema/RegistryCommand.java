package dev.weir.cli.schema;

import dev.weir.cli.client.RegistryOptions;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.CommandOutput;
import dev.weir.cli.terminal.OutputFormat;
import dev.weir.cli.terminal.Terminal;
import dev.weir.schemas.client.RegistryClient;
import dev.weir.schemas.client.RegistryFailure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that talks to a schema registry. */
@Command(abbreviateSynopsis = true, sortOptions = false, footerHeading = "%nExamples:%n")
abstract class RegistryCommand implements Runnable {
    @Mixin
    RegistryOptions options = new RegistryOptions();

    @Option(
            names = "--format",
            order = 101,
            paramLabel = "table|json",
            description = "Form of the output (default: table).")
    OutputFormat format = OutputFormat.TABLE;

    final Terminal terminal;

    RegistryCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    abstract CommandOutput run(RegistryClient registry);

    @Override
    public final void run() {
        try {
            run(options.client(terminal)).print(format, terminal.out());
        } catch (RegistryFailure failure) {
            throw CommandFailure.of(String.valueOf(failure.getMessage()));
        }
    }
}
