package dev.weir.cli.pipeline;

import dev.weir.cli.terminal.Terminal;
import dev.weir.pipeline.ConfigLoader;
import dev.weir.pipeline.PipelineConfig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Benthos's flags for what a config is made of. */
final class ConfigOptions {
    @Option(
            names = {"-r", "--resources"},
            paramLabel = "FILE",
            description = "A file of resources; may be repeated.")
    List<Path> resourceFiles = new ArrayList<>();

    @Option(
            names = {"-e", "--env-file"},
            paramLabel = "FILE",
            description = "A file of NAME=value lines; may be repeated.")
    List<Path> envFiles = new ArrayList<>();

    @Option(
            names = {"-s", "--set"},
            paramLabel = "PATH=VALUE",
            description = "Overrides a field; may be repeated.")
    List<String> overrides = new ArrayList<>();

    ConfigLoader loaderFor(Path file, Terminal terminal) {
        ConfigLoader loader = PipelineConfig.fromFile(file).environment(terminal.environment());
        resourceFiles.forEach(loader::resourceFile);
        envFiles.forEach(loader::envFile);
        overrides.forEach(loader::set);
        return loader;
    }
}
