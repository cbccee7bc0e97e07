package dev.weir.cli.pipeline;

import static java.util.Objects.requireNonNull;

import dev.weir.cli.logging.PipelineLog;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import dev.weir.pipeline.ConfigException;
import dev.weir.pipeline.ConfigLoader;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Run a pipeline until its input ends. Ctrl-C or SIGTERM drains it first.",
        footerHeading = "%nExamples:%n",
        footer = {"  weir run orders.yaml", "  weir run -c orders.yaml -r resources.yaml --set pipeline.threads=8"})
public final class RunCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", arity = "0..1", description = "A config in Benthos's YAML.")
    @Nullable
    Path file;

    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            description = "Another way to name the config.")
    @Nullable
    Path flagFile;

    @Option(names = "--log.level", paramLabel = "LEVEL", description = "Overrides logger.level.")
    @Nullable
    String logLevel;

    @Mixin
    ConfigOptions options = new ConfigOptions();

    private final Terminal terminal;

    public RunCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        if ((file == null) == (flagFile == null)) {
            throw CommandFailure.usage("Name one config, as FILE or with -c. See 'weir run --help'.");
        }
        if (logLevel != null) {
            options.overrides.add("logger.level=" + logLevel.toUpperCase(Locale.ROOT));
        }
        try {
            run(() -> options.loaderFor(file != null ? file : requireNonNull(flagFile), terminal));
            return 0;
        } catch (ConfigException invalid) {
            invalid.problems().forEach(problem -> terminal.note(problem.toString()));
            return CommandFailure.WRONG_USAGE;
        }
    }

    private void run(Supplier<ConfigLoader> loader) throws InterruptedException {
        PipelineConfig config = loader.get().load();
        config.warnings().forEach(warning -> terminal.note(warning.toString()));
        PipelineLog.start(config.process().logging());
        try (PipelineEndpoints endpoints = new PipelineEndpoints(config.process());
                TopicReports reports = new TopicReports(config.process().reports(), loader);
                WatchedOutput out = new WatchedOutput(terminal.out())) {
            Pipeline pipeline = config.start();
            endpoints.watch(pipeline);
            reports.watch(pipeline);
            terminal.stopRequest().onStop(pipeline::requestStop);
            CompletableFuture.anyOf(pipeline.ended(), out.broken()).join();
            if (out.broken().isDone()) {
                // Nothing more can be written, so a drain would only wait for its deadline.
                pipeline.requestStop();
                throw out.broken().join();
            }
            Optional<String> failure = pipeline.awaitEnd();
            Thread.sleep(config.process().shutdownDelay().toMillis());
            if (failure.isPresent()) {
                throw CommandFailure.of(failure.get());
            }
        } catch (IOException failure) {
            throw CommandFailure.of(failure.getMessage() + ". Change http.address, or set http.enabled to false.");
        }
    }
}
