package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.ConfigLoader;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import dev.weir.systemtests.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Runs pipelines in this JVM, with the output {@code sink} and the processor {@code dawdle}, and reads their log. */
public abstract class ConnectorFixture {
    /** New for each test, and only letters and digits, so that it can name a topic, a table or a bucket. */
    protected final String name = "t" + UUID.randomUUID().toString().replace("-", "");

    protected final SampleSink sink = new SampleSink();

    private final List<Pipeline> pipelines = new ArrayList<>();
    private CapturedLog log;

    /** The passwords in the configs. No test may find one in the log. */
    protected List<String> secrets() {
        return List.of();
    }

    /** For components of the test's own, or default brokers. */
    protected void prepare(ConfigLoader loader) {}

    @BeforeEach
    final void captureLog() {
        log = new CapturedLog();
    }

    @AfterEach
    final void stopPipelinesAndSearchTheLog() {
        sink.acceptAll();
        try {
            pipelines.forEach(Pipeline::close);
        } finally {
            log.close();
        }
        secrets().forEach(secret -> assertThat(log()).doesNotContain(secret));
    }

    protected final String log() {
        return log.text();
    }

    /** The pipeline is stopped when the test ends. */
    protected final Pipeline start(String yaml, Component... components) {
        Processor dawdle = Processor.forEach(message -> {
            LockSupport.parkNanos(ThreadLocalRandom.current().nextInt(2_000_000));
            return message;
        });
        ConfigLoader loader = PipelineConfig.fromText(yaml)
                .component(sink.component())
                .component(Component.processor("dawdle", "", Type.block(), (config, context) -> dawdle));
        List.of(components).forEach(loader::component);
        prepare(loader);
        Pipeline pipeline = loader.load().start();
        pipelines.add(pipeline);
        return pipeline;
    }

    /** Fails with the log, which most often says why. */
    protected final void await(String what, Callable<Boolean> condition) {
        try {
            patiently().until(condition);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("Waited in vain until " + what + ". The log:\n" + log(), e);
        }
    }

    /** Gives something that must not happen the time to happen. */
    protected static void awaitSteady(Callable<?> value) {
        Object[] last = {null};
        patiently().during(Duration.ofMillis(400)).until(() -> {
            Object before = last[0];
            last[0] = value.call();
            return last[0].equals(before);
        });
    }

    static ConditionFactory patiently() {
        return Awaitility.await()
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Topics.PATIENCE);
    }
}
