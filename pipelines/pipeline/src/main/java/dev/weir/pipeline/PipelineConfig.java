package dev.weir.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.weir.pipeline.api.Internal;
import dev.weir.pipeline.assembly.BuildFailure;
import dev.weir.pipeline.assembly.ParsedConfig;
import dev.weir.pipeline.assembly.PipelineGraph;
import dev.weir.pipeline.flow.ByteBudget;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.StageScheduler;
import dev.weir.pipeline.host.ProcessSettings;
import dev.weir.pipeline.runtime.EngineLoop;
import dev.weir.pipeline.runtime.PipelineRun;
import dev.weir.pipeline.runtime.WorkerPool;
import dev.weir.pipeline.yaml.TextFile;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** A config that has been read without errors. */
public final class PipelineConfig {

    private final ParsedConfig plan;
    private final List<Problem> warnings;
    private final String name;
    private final List<String> defaultBrokers;
    private final Optional<String> defaultRegistry;
    private final int pipelinesInProcess;

    PipelineConfig(
            ParsedConfig plan,
            List<Problem> warnings,
            String name,
            List<String> defaultBrokers,
            Optional<String> defaultRegistry,
            int pipelinesInProcess) {
        this.pipelinesInProcess = pipelinesInProcess;
        this.plan = plan;
        this.warnings = warnings;
        this.name = name;
        this.defaultBrokers = defaultBrokers;
        this.defaultRegistry = defaultRegistry;
    }

    public static ConfigLoader fromFile(Path file) {
        return new ConfigLoader(
                file.toString(), requireNonNullElse(file.getParent(), Path.of(".")), lint -> TextFile.read(file, lint));
    }

    public static ConfigLoader fromText(String yaml) {
        return new ConfigLoader("config", Path.of("."), lint -> Optional.of(yaml));
    }

    /**
     * Builds the components and starts reading. It does not wait for them to connect, and it starts no HTTP listener and
     * configures no logging: those blocks are for whoever owns the process.
     *
     * @throws ConfigException if a component cannot be built, say because its certificate file is missing
     */
    public Pipeline start() {
        return start(false);
    }

    /** Connects, but reads nothing until it is {@link Pipeline#resume resumed}. */
    public Pipeline startPaused() {
        return start(true);
    }

    private Pipeline start(boolean paused) {
        EngineLoop loop = new EngineLoop();
        WorkerPool workers = new WorkerPool(loop);
        StageScheduler scheduler = new StageScheduler(
                System.nanoTime(),
                InstantSource.system(),
                workers,
                new ByteBudget(plan.byteBudget(pipelinesInProcess)),
                plan.redactor());
        try {
            PipelineGraph graph = PipelineGraph.of(
                    plan, scheduler, ComponentScope.root(name, plan.redactor()), defaultBrokers, defaultRegistry);
            PipelineRun run = new PipelineRun(loop, workers, graph, process().shutdownTimeout());
            run.setPaused(paused);
            run.start();
            return new Pipeline(run, graph);
        } catch (BuildFailure e) {
            throw ConfigException.of(e);
        }
    }

    public List<Problem> warnings() {
        return warnings;
    }

    /**
     * What the config says about the process that runs it.
     *
     * @hidden
     */
    @SuppressWarnings("InvalidBlockTag") // Javadoc takes it on methods too.
    @Internal
    public ProcessSettings process() {
        return ProcessSettings.of(plan);
    }

    ParsedConfig plan() {
        return plan;
    }
}
