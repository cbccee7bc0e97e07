package dev.weir.embedded;

import dev.weir.pipeline.ConfigException;
import dev.weir.pipeline.ConfigLoader;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one pipeline running for each config in a directory. It looks at the files on a timer, because change
 * notifications do not reach bind mounts, network file systems or the targets of links.
 */
final class PipelineDirectory implements AutoCloseable {
    /** Why a config did not start. */
    record Refused(long atMillis, String reason) {}

    private static final Logger LOG = LoggerFactory.getLogger(PipelineDirectory.class);
    private static final Duration LOOK_EVERY = Duration.ofMillis(500);

    private final Path directory;
    private final String brokers;
    private final Optional<String> registry;
    private final ScheduledExecutorService watcher =
            Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "weir-pipeline-directory"));
    private final Map<String, Pipeline> started = new ConcurrentHashMap<>();

    private final Map<String, ConfigFiles.Version> tried = new ConcurrentHashMap<>();

    private final Map<String, Refused> refusals = new ConcurrentHashMap<>();

    // The rest belongs to the watcher.
    private final Set<String> paused = new HashSet<>();

    private @Nullable Map<String, ConfigFiles.Version> lastSeen;
    private boolean isUnreadable;

    /** Returns at once; the pipelines start in the background. */
    PipelineDirectory(Path directory, String brokers, Optional<String> registry) {
        this.registry = registry;
        this.directory = directory;
        this.brokers = brokers;
        var unused = watcher.scheduleWithFixedDelay(this::scanFiles, 0, LOOK_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    }

    static void requireReadable(Path directory) {
        try {
            if (ConfigFiles.in(directory).isEmpty()) {
                LOG.warn("{} has no .yaml files yet", directory);
            }
        } catch (IOException e) {
            throw new WeirStartException(cannotRead(directory, e), e);
        }
    }

    /** By name, with those that have ended and whose files have not changed since. Any thread may call it. */
    Map<String, Pipeline> pipelines() {
        return Map.copyOf(started);
    }

    /** The names of the files that have been read, whether or not their pipelines started. Any thread may call it. */
    Set<String> names() {
        return Set.copyOf(tried.keySet());
    }

    /** By name. Any thread may call it. */
    Map<String, Refused> refusals() {
        return Map.copyOf(refusals);
    }

    /** False if no such pipeline is running. A pause outlasts changes to the file. Any thread may call it. */
    boolean setPaused(String name, boolean pause) {
        return CompletableFuture.supplyAsync(() -> applyPause(name, pause), watcher)
                .join();
    }

    private boolean applyPause(String name, boolean pause) {
        Pipeline pipeline = started.get(name);
        if (pipeline == null || pipeline.ended().isDone()) {
            return false;
        }
        if (pause) {
            paused.add(name);
            pipeline.pause();
        } else {
            paused.remove(name);
            pipeline.resume();
        }
        LOG.info("Pipeline {} is {}", name, pause ? "paused" : "resumed");
        return true;
    }

    /** Drains them, and waits. Those that read {@code inproc} go last, since the others drain into them. */
    @Override
    public void close() {
        // Behind any look that is under way, so that nothing starts afterwards.
        CompletableFuture.runAsync(watcher::shutdown, watcher).join();
        stopTogether(started.values().stream()
                .filter(pipeline -> !pipeline.readsInproc())
                .toList());
        stopTogether(started.values());
    }

    private static void stopTogether(Collection<Pipeline> pipelines) {
        pipelines.forEach(Pipeline::requestStop);
        pipelines.forEach(Pipeline::close);
    }

    private void scanFiles() {
        Map<String, ConfigFiles.Version> seen;
        try {
            seen = ConfigFiles.in(directory);
            isUnreadable = false;
        } catch (IOException e) {
            if (!isUnreadable) {
                LOG.warn("{}; its pipelines run on as they are", cannotRead(directory, e));
            }
            isUnreadable = true;
            return;
        }
        Set<String> names = new TreeSet<>(seen.keySet());
        names.addAll(tried.keySet());
        names.addAll(started.keySet());
        for (String name : names) {
            ConfigFiles.Version version = seen.get(name);
            // A file that is still being written differs from one look to the next.
            boolean settled = lastSeen == null || Objects.equals(version, lastSeen.get(name));
            if (settled && (version == null || !version.equals(tried.get(name)))) {
                tried.remove(name);
                refusals.remove(name);
                if (version == null) {
                    paused.remove(name);
                }
                if (hasStopped(name) && version != null) {
                    tried.put(name, version);
                    launch(name, version, seen.size());
                }
            }
        }
        lastSeen = seen;
    }

    /** Never waits, so that a slow drain holds up no other file. The successor must not overtake it, though. */
    private boolean hasStopped(String name) {
        Pipeline old = started.get(name);
        if (old != null) {
            old.requestStop();
            if (!old.ended().isDone()) {
                return false;
            }
            started.remove(name);
        }
        return true;
    }

    private void launch(String name, ConfigFiles.Version version, int pipelineCount) {
        if (version.clash().isPresent()) {
            LOG.error(
                    "Pipeline {} is not running: {} and {} both have that name",
                    name,
                    version.file(),
                    version.clash().get());
            refuse(name, version.file() + " and " + version.clash().get() + " both have that name");
            return;
        }
        try {
            ConfigLoader loader = PipelineConfig.fromFile(version.file())
                    .name(name)
                    .defaultBrokers(brokers)
                    .oneOf(pipelineCount);
            registry.ifPresent(loader::defaultRegistry);
            PipelineConfig config = loader.load();
            config.warnings().forEach(warning -> LOG.warn("{}", warning));
            Pipeline pipeline = paused.contains(name) ? config.startPaused() : config.start();
            started.put(name, pipeline);
            LOG.info("Pipeline {} started from {}", name, version.file());
            var unused = pipeline.ended()
                    .thenAccept(failure -> failure.ifPresentOrElse(
                            reason -> LOG.error("Pipeline {} failed: {}", name, reason),
                            () -> LOG.info("Pipeline {} ended", name)));
        } catch (ConfigException e) {
            e.problems().forEach(problem -> LOG.error("{}", problem));
            LOG.error("Pipeline {} is not running. It starts when its file is corrected", name);
            refuse(name, e.problems().stream().map(String::valueOf).collect(Collectors.joining("\n")));
        } catch (RuntimeException | LinkageError | ServiceConfigurationError e) {
            // A plug-in's fault, which would otherwise end the watching in silence.
            LOG.error("Pipeline {} is not running", name, e);
            refuse(name, e.getClass().getName() + "; the node's log has more");
        }
    }

    private void refuse(String name, String reason) {
        refusals.put(name, new Refused(System.currentTimeMillis(), reason));
    }

    private static String cannotRead(Path directory, IOException failure) {
        String reason = failure instanceof NoSuchFileException
                ? "it does not exist"
                : failure instanceof NotDirectoryException
                        ? "it is not a directory"
                        : failure instanceof AccessDeniedException denied
                                ? "permission denied for " + denied.getFile()
                                : failure.getMessage();
        return "cannot read the pipelines in " + directory + ": " + reason;
    }
}
