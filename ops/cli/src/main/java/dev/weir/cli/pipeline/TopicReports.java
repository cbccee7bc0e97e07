package dev.weir.cli.pipeline;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.weir.bloblang.Json;
import dev.weir.pipeline.ConfigLoader;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.host.ProcessSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Writes a pipeline's log and status to the topics that its {@code redpanda} block names, through a pipeline of its own. */
final class TopicReports extends AppenderBase<ILoggingEvent> implements AutoCloseable {
    private static final String NAME = "redpanda_reports";
    private static final Duration STATUS_PERIOD = Duration.ofSeconds(30);
    private static final Duration LAST_WRITES = Duration.ofSeconds(5);
    private static final int MOST_WAITING = 10_000;
    private static final int MOST_CHARS = 8192;

    private final ProcessSettings.Reports settings;
    private final String instanceId = UUID.randomUUID().toString();
    private final BlockingQueue<Optional<Message>> waiting = new ArrayBlockingQueue<>(MOST_WAITING);
    private final @Nullable Pipeline writer;
    private volatile @Nullable Pipeline watched;

    /** It does nothing if the config names neither topic. */
    TopicReports(ProcessSettings.Reports settings, Supplier<ConfigLoader> loader) {
        this.settings = settings;
        if (settings.logsTopic().isEmpty() && settings.statusTopic().isEmpty()) {
            writer = null;
            return;
        }
        status("TYPE_INITIALIZING", Map.of());
        writer = loader.get()
                .name(NAME)
                .loadReports(Component.input(NAME, "", Type.block(), (config, unused) -> this::send))
                .start();
        start();
        rootLogger().addAppender(this);
    }

    void watch(Pipeline pipeline) {
        watched = pipeline;
    }

    @Override
    protected void append(ILoggingEvent event) {
        // A failure to write the log must not make more of it.
        boolean mayBeOwn =
                event.getLoggerName().contains(NAME) || event.getLoggerName().startsWith("org.apache.kafka");
        if (!mayBeOwn && event.getLevel().isGreaterOrEqual(Level.toLevel(settings.logsLevel()))) {
            String text = event.getFormattedMessage();
            offer(
                    settings.logsTopic(),
                    Map.of(
                            "message", text.substring(0, Math.min(text.length(), MOST_CHARS)),
                            "level", event.getLevel().toString(),
                            "time", event.getInstant().toString(),
                            "logger", event.getLoggerName(),
                            "instance_id", instanceId,
                            "pipeline_id", settings.pipelineId()));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // There is no source to acknowledge to.
    private void send(Intake intake) throws InterruptedException {
        intake.connected();
        for (long dueNanos = System.nanoTime() + STATUS_PERIOD.toNanos(); ; ) {
            Optional<Message> next = waiting.poll(dueNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (next != null && next.isEmpty()) {
                return;
            } else if (next != null) {
                intake.submit(List.of(next.get()));
            }
            if (System.nanoTime() - dueNanos >= 0) {
                dueNanos = System.nanoTime() + STATUS_PERIOD.toNanos();
                Optional.ofNullable(watched).ifPresent(this::reportConnections);
            }
        }
    }

    private void reportConnections(Pipeline pipeline) {
        if (pipeline.isReady()) {
            status("TYPE_CONNECTION_HEALTHY", Map.of());
        } else {
            status(
                    "TYPE_CONNECTION_ERROR",
                    Map.of(
                            "connectionErrors",
                            pipeline.status().lastFailure().stream()
                                    .map(error -> Map.of("path", error.path(), "message", error.message()))
                                    .toList()));
        }
    }

    /** In the JSON form of Redpanda Connect's status event. */
    private void status(String type, Map<String, Object> more) {
        Map<String, Object> event = new HashMap<>(more);
        event.putAll(Map.of(
                "type",
                type,
                "pipelineId",
                settings.pipelineId(),
                "instanceId",
                instanceId,
                "timestamp",
                Long.toString(Instant.now().getEpochSecond())));
        offer(settings.statusTopic(), event);
    }

    private void offer(Optional<String> topic, Map<String, Object> fields) {
        topic.ifPresent(name -> waiting.offer(
                Optional.of(Message.of(Json.write(fields), Map.of("topic", name, "key", settings.pipelineId())))));
    }

    @Override
    public void close() {
        if (writer == null) {
            return;
        }
        rootLogger().detachAppender(this);
        status(
                "TYPE_EXITING",
                Optional.ofNullable(watched)
                        .flatMap(pipeline -> pipeline.ended().getNow(Optional.empty()))
                        .map(reason -> Map.<String, Object>of("exitError", Map.of("message", reason)))
                        .orElse(Map.of()));
        waiting.offer(Optional.empty());
        writer.ended()
                .completeOnTimeout(Optional.empty(), LAST_WRITES.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        writer.close();
    }

    private static Logger rootLogger() {
        return (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    }
}
