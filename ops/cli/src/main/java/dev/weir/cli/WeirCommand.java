package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.cli.access.AclCommands;
import dev.weir.cli.access.UserCommands;
import dev.weir.cli.cluster.ClusterCommands;
import dev.weir.cli.group.GroupCommands;
import dev.weir.cli.lag.LagCommand;
import dev.weir.cli.pipeline.BloblCommand;
import dev.weir.cli.pipeline.LintCommand;
import dev.weir.cli.pipeline.RunCommand;
import dev.weir.cli.pipeline.TemplateCommands;
import dev.weir.cli.pipeline.TestCommand;
import dev.weir.cli.schema.SchemaCommands;
import dev.weir.cli.serve.ServeCommand;
import dev.weir.cli.storage.StorageCommands;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.OutputClosed;
import dev.weir.cli.terminal.Terminal;
import dev.weir.cli.topic.TopicCommands;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The root of the command tree, and the one place where failures become messages and exit codes. */
@Command(
        name = "weir",
        description = "A streaming platform that speaks the Kafka protocol.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = WeirCommand.Version.class,
        footer = "%nExit codes: 0 done, 1 failed, 2 wrong usage or configuration.")
public final class WeirCommand {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    private WeirCommand() {}

    /** Runs one command line to its end and returns the exit code. */
    public static int run(Terminal terminal, String... args) {
        // The JVM puts this character for bytes that its locale cannot decode, and it would end up in keys and names.
        if (Arrays.stream(args).anyMatch(argument -> argument.indexOf(0xfffd) >= 0)) {
            terminal.note(
                    "weir: An argument is not valid text in this locale. Write it in UTF-8, and set LC_ALL=C.UTF-8.");
            return CommandFailure.WRONG_USAGE;
        }
        return tree(terminal, args)
                .setOut(new PrintWriter(terminal.out(), true, UTF_8))
                .setErr(new PrintWriter(terminal.err(), true, UTF_8))
                .setCaseInsensitiveEnumValuesAllowed(true)
                // A key or a header may start with '@'.
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((e, unused) -> reportUsage(terminal, e))
                .setExecutionExceptionHandler((e, command, parsed) -> reportFailure(terminal, e))
                .setExecutionStrategy(WeirCommand::execute)
                .execute(args);
    }

    /** Picocli reflects on every command that it is given, so it gets only the branch that was named. */
    private static CommandLine tree(Terminal terminal, String... args) {
        String firstArgument = args.length == 0 ? "" : args[0];
        Map<String, Supplier<CommandLine>> branches = new LinkedHashMap<>();
        branches.put("serve", () -> new CommandLine(new ServeCommand(terminal)));
        branches.put("topic", () -> TopicCommands.tree(terminal, args.length < 2 ? "" : args[1]));
        branches.put("group", () -> GroupCommands.tree(terminal));
        branches.put("schema", () -> SchemaCommands.tree(terminal));
        branches.put("user", () -> UserCommands.tree(terminal));
        branches.put("acl", () -> AclCommands.tree(terminal));
        branches.put("lag", () -> new CommandLine(new LagCommand(terminal)));
        branches.put("cluster", () -> ClusterCommands.tree(terminal));
        branches.put("storage", () -> StorageCommands.tree(terminal));
        branches.put("run", () -> new CommandLine(new RunCommand(terminal)));
        branches.put("lint", () -> new CommandLine(new LintCommand(terminal)));
        branches.put("test", () -> new CommandLine(new TestCommand(terminal)));
        branches.put("template", () -> TemplateCommands.tree(terminal));
        branches.put("blobl", () -> new CommandLine(new BloblCommand(terminal)));
        branches.put("completion", () -> new CommandLine(new CompletionCommand(terminal, () -> tree(terminal))));
        if (branches.containsKey(firstArgument) || firstArgument.equals("--version")) {
            branches.keySet().retainAll(Set.of(firstArgument));
        }
        var root = new CommandLine(new WeirCommand());
        branches.values().forEach(branch -> root.addSubcommand(branch.get()));
        return root;
    }

    private static int execute(ParseResult parsed) {
        Integer helpExitCode = CommandLine.executeHelpRequest(parsed);
        if (helpExitCode != null) {
            return helpExitCode;
        }
        List<CommandLine> path = parsed.asCommandLineList();
        CommandLine last = path.get(path.size() - 1);
        if (!last.getSubcommands().isEmpty()) {
            last.usage(last.getErr());
            return CommandFailure.WRONG_USAGE;
        }
        return new CommandLine.RunLast().execute(parsed);
    }

    private static int reportUsage(Terminal terminal, ParameterException e) {
        CommandSpec command = e.getCommandLine().getCommandSpec();
        // Picocli's own guess for "craete" is "delete".
        Optional<String> meant = e instanceof UnmatchedArgumentException unmatched
                ? unmatched.getUnmatched().stream().findFirst().flatMap(word -> CommandGuess.of(word, command))
                : Optional.empty();
        String hint = meant.map(word -> "Did you mean '" + word + "'?")
                .orElse("See '" + command.qualifiedName() + " --help'.");
        String problem =
                String.valueOf(e.getMessage()).replaceFirst("^Error: ", "").replaceFirst("\\.$", "");
        if (e instanceof UnmatchedArgumentException unmatched
                && !unmatched.isUnknownOption()
                && !command.subcommands().isEmpty()) {
            problem = "'" + command.qualifiedName() + "' has no command '"
                    + unmatched.getUnmatched().get(0) + "'";
        }
        terminal.note("weir: " + problem + ". " + hint);
        return CommandFailure.WRONG_USAGE;
    }

    private static int reportFailure(Terminal terminal, Exception e) throws Exception {
        if (e instanceof OutputClosed) {
            return 0;
        }
        if (e instanceof CommandFailure failure) {
            failure.lines().forEach(line -> terminal.note("weir: " + line));
            return failure.exitCode();
        }
        // Anything else is a bug, and picocli prints its stack trace.
        throw e;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() throws IOException {
            try (InputStream text = requireNonNull(WeirCommand.class.getResourceAsStream("version.txt"))) {
                return new String[] {"weir " + new String(text.readAllBytes(), UTF_8).strip()};
            }
        }
    }
}
