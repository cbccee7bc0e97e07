package dev.weir.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.weir.pipeline.api.Internal;
import dev.weir.pipeline.assembly.Assembly;
import dev.weir.pipeline.assembly.BuildFailure;
import dev.weir.pipeline.assembly.Plan;
import dev.weir.pipeline.flow.ByteBudget;
import dev.weir.pipeline.flow.Flow;
import dev.weir.pipeline.flow.Site;
import dev.weir.pipeline.host.ProcessSettings;
import dev.weir.pipeline.runtime.Loop;
import dev.weir.pipeline.runtime.Run;
import dev.weir.pipeline.runtime.WorkerPool;
import dev.weir.pipeline.yaml.TextFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A config that has been read without errors. */
public final class PipelineConfig {

    private final Plan plan;
    private final List<Problem> warnings;
    private final String name;
    private final List<String> defaultBrokers;
    private final int pipelinesInProcess;

    PipelineConfig(
            Plan plan, List<Problem> warnings, String name, List<String> defaultBrokers, int pipelinesInProcess) {
        this.pipelinesInProcess = pipelinesInProcess;
        this.plan = plan;
        this.warnings = warnings;
        this.name = name;
        this.defaultBrokers = defaultBrokers;
    }

    public static ConfigLoader fromFile(Path file) {
        return new ConfigLoader(
                file.toString(),
                requireNonNullElse(file.getParent(), Path.of(".")),
                findings -> TextFile.read(file, findings));
    }

    public static ConfigLoader fromText(String yaml) {
        return new ConfigLoader("config", Path.of("."), findings -> Optional.of(yaml));
    }

    /**
     * Builds the components and starts reading. It does not wait for them to connect, and it starts no HTTP listener and
     * configures no logging: those blocks are for whoever owns the process.
     *
     * @throws ConfigException if a component cannot be built, say because its certificate file is missing
     */
    public Pipeline start() {
        Loop loop = new Loop();
        WorkerPool workers = new WorkerPool(loop);
        Flow flow = new Flow(
                System.nanoTime(), workers, new ByteBudget(plan.byteBudget(pipelinesInProcess)), plan.redactor());
        try {
            Assembly assembly = Assembly.of(plan, flow, Site.root(name, plan.redactor()), defaultBrokers);
            Run run = new Run(loop, workers, assembly, process().shutdownTimeout());
            run.start();
            return new Pipeline(run, assembly);
        } catch (BuildFailure e) {
            throw ConfigException.of(e);
        }
    }

    public List<Problem> warnings() {
        return warnings;
    }

    @Internal
    public ProcessSettings process() {
        return ProcessSettings.of(plan.config());
    }

    Plan plan() {
        return plan;
    }
}
