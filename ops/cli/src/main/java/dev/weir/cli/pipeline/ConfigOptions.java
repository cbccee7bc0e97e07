package dev.weir.cli.pipeline;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import dev.weir.connectors.file.Globs;
import dev.weir.pipeline.ConfigLoader;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.UnrecoverableException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Benthos's flags for what a config is made of. */
final class ConfigOptions {
    @Option(
            names = {"-r", "--resources"},
            paramLabel = "FILE",
            description = "A file of resources, or a pattern for several; may be repeated.")
    List<String> resourceFiles = new ArrayList<>();

    @Option(
            names = {"-t", "--templates"},
            paramLabel = "FILE",
            description = "A template, or a pattern for several; may be repeated.")
    List<String> templateFiles = new ArrayList<>();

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
        filesFor(resourceFiles).forEach(loader::resourceFile);
        filesFor(templateFiles).forEach(loader::templateFile);
        envFiles.forEach(loader::envFile);
        overrides.forEach(loader::set);
        return loader;
    }

    /** A file that is missing is left for the loader to report. */
    private static List<Path> filesFor(List<String> patterns) {
        List<Path> files = new ArrayList<>();
        for (String pattern : patterns) {
            try {
                files.addAll(pattern.matches(".*[*?\\[].*") ? Globs.expand(pattern) : List.of(Path.of(pattern)));
            } catch (UnrecoverableException failure) {
                throw CommandFailure.usage(String.valueOf(failure.getMessage()));
            }
        }
        return files;
    }
}
