package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Partition;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.assembly.ParsedConfig;
import dev.weir.pipeline.assembly.PipelineGraph;
import dev.weir.pipeline.engine.EngineIntake;
import dev.weir.pipeline.engine.PipelineEngine;
import dev.weir.pipeline.flow.ByteBudget;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.StageScheduler;
import dev.weir.pipeline.flow.WorkerThreads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A whole pipeline on one thread and a fake clock. Work starts and finishes at seeded random times. Its config may use
 * the input {@code source}, the output {@code sink} and the processors {@code wait}, {@code fail}, {@code twice} and
 * {@code join}.
 */
final class Simulation {
    private record Event(long atNanos, long sequence, Runnable action) {}

    private static final Field<String> NAME = Field.withDefault("name", Type.string(), "main", "");
    private static final Field<OutputPolicy.Order> ORDER =
            Field.withDefault("order", Type.choice(OutputPolicy.Order.class), "kept", "");
    private static final Field<Integer> MAX_IN_FLIGHT = OutputPolicy.maxInFlightField(4);
    private static final Field<Boolean> IS_SEQUENCE = Field.withDefault("is_sequence", Type.bool(), "false", "");
    private static final Field<Integer> LIMIT = Field.withDefault("checkpoint_limit", Type.integer(1), "1024", "");
    private static final Field<Boolean> STORES_WINDOWS = Field.withDefault("stores_windows", Type.bool(), "false", "");
    private static final Field<Integer> LOCKSTEP = Field.withDefault("lockstep_count", Type.integer(0), "0", "");

    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    final Random random;
    final StageScheduler scheduler;
    final PipelineEngine engine;
    /** The longest that work waits for a thread, and again for its result to be noticed. */
    Duration jitter = Duration.ofMillis(2);
    /** Whether the {@code fail} processor flags this message. */
    Predicate<Message> fails = message -> false;

    /** How often work has crossed to a worker. */
    int handovers;

    private final ComponentScope scope;
    private final EngineIntake intake;
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::atNanos).thenComparingLong(Event::sequence));
    private final Map<String, FakeSink> sinks = new HashMap<>();
    private final List<FakePartition> partitions = new ArrayList<>();
    private long nowNanos;
    private long sequence;
    private long spentNanos;

    Simulation(long seed, String yaml) {
        random = new Random(seed);
        ConfigLoader loader = PipelineConfig.fromText(yaml);
        components().forEach(loader::component);
        ParsedConfig plan = loader.load().plan();
        scope = ComponentScope.root("", plan.redactor());
        scheduler = new StageScheduler(
                0,
                () -> START.plusNanos(nowNanos),
                new FakeWorkers(),
                new ByteBudget(plan.byteBudget(1)),
                plan.redactor());
        PipelineGraph graph = PipelineGraph.of(plan, scheduler, scope, List.of(), Optional.empty());
        engine = new PipelineEngine(scheduler, scope, graph.longestPeriod());
        intake = engine.intake(graph.readers().get(0).source(), action -> after(0, action));
    }

    FakeSink sink(String name) {
        return sinks.computeIfAbsent(name, unused -> new FakeSink(this));
    }

    FakeSink sink() {
        return sink("main");
    }

    /** Opens a partition that will supply this many records, with keys drawn from this many, or none if 0. */
    FakePartition partition(int records, int keys) {
        int id = partitions.size();
        Partition<Integer> handle = intake.open("p" + id);
        List<Sample> log = IntStream.range(0, records)
                .mapToObj(offset -> new Sample(id, keys == 0 ? -1 : random.nextInt(keys), offset))
                .toList();
        partitions.add(new FakePartition(handle, log));
        return partitions.get(id);
    }

    Duration now() {
        return Duration.ofNanos(nowNanos);
    }

    /** For components: makes the work that is running take this much longer. */
    void spend(Duration time) {
        spentNanos += time.toNanos();
    }

    long counter(String name, Map<String, String> labels) {
        return scope.meters().total(name, labels);
    }

    String lastError() {
        return scope.lastError().get().orElseThrow().message().get();
    }

    void runFor(Duration time) {
        long endNanos = nowNanos + time.toNanos();
        after(time.toNanos(), () -> {});
        runUntil(() -> nowNanos >= endNanos);
    }

    /** Lets every partition end after its last record, and runs until all are acknowledged. */
    void runToEnd() {
        partitions.forEach(FakePartition::endAfterLastRecord);
        runUntil(() -> partitions.stream().allMatch(FakePartition::isClosed));
        for (FakePartition partition : partitions) {
            assertThat(partition.last().pending()).isEmpty();
        }
        assertThat(scheduler.budget().used()).as("bytes held at the end").isZero();
    }

    <T> T await(CompletableFuture<T> future) {
        runUntil(future::isDone);
        return future.join();
    }

    void runUntil(BooleanSupplier condition) {
        long limitNanos = nowNanos + Duration.ofHours(2).toNanos();
        while (!condition.getAsBoolean()) {
            partitions.forEach(partition -> partition.feed(random));
            long nextNanos = events.isEmpty() ? Long.MAX_VALUE : events.peek().atNanos();
            OptionalLong timer = scheduler.timers().nanosUntilNext();
            nowNanos = timer.isEmpty() ? nextNanos : Math.min(nextNanos, nowNanos + Math.max(0, timer.getAsLong()));
            if (nowNanos > limitNanos) {
                throw new AssertionError("The pipeline hangs, waiting for " + engine.waitingFor());
            }
            List<Runnable> due = new ArrayList<>();
            while (!events.isEmpty() && events.peek().atNanos() <= nowNanos) {
                due.add(events.remove().action());
            }
            scheduler.runTurn(nowNanos, due);
        }
    }

    private void after(long delayNanos, Runnable action) {
        events.add(new Event(nowNanos + delayNanos, sequence++, action));
    }

    private final class FakeWorkers implements WorkerThreads {
        @Override
        public Running start(Runnable work, Runnable whenDone) {
            handovers++;
            after(random.nextLong(1 + jitter.toNanos()), () -> {
                spentNanos = 0;
                work.run();
                after(spentNanos + random.nextLong(1 + jitter.toNanos()), whenDone);
            });
            return () -> {};
        }

        @Override
        public StagePool atMost(int threads) {
            Semaphore free = new Semaphore(threads);
            Queue<Runnable> waiting = new ArrayDeque<>();
            Runnable startNext = () -> {
                if (!waiting.isEmpty() && free.tryAcquire()) {
                    waiting.remove().run();
                }
            };
            return (work, whenDone) -> {
                waiting.add(() -> start(work, () -> {
                    free.release();
                    startNext.run();
                    whenDone.run();
                }));
                startNext.run();
                return () -> {};
            };
        }
    }

    private List<Component> components() {
        Type<Config> sink = Type.block(NAME, ORDER, IS_SEQUENCE, MAX_IN_FLIGHT, BatchPolicy.FIELD);
        return List.of(
                Component.input(
                        "source",
                        "",
                        Type.block(LIMIT, STORES_WINDOWS, LOCKSTEP, BatchPolicy.FIELD),
                        Simulation::source),
                Component.output(
                        "sink",
                        "",
                        sink,
                        (config, context) -> sink(config.get(NAME))
                                .with((config.get(IS_SEQUENCE)
                                                ? OutputPolicy.of(config.get(ORDER))
                                                        .withInputOrder()
                                                : OutputPolicy.of(config.get(ORDER)))
                                        .withMaxInFlight(config.get(MAX_IN_FLIGHT))
                                        .withBatching(config.get(BatchPolicy.FIELD)))),
                Component.processor("wait", "", Type.duration(), (time, context) -> batch -> {
                    spend(time);
                    return List.of(batch);
                }),
                Component.processor(
                        "fail",
                        "",
                        Type.block(),
                        (config, context) ->
                                Processor.forEach(message -> fails.test(message) ? message.withError("bad") : message)),
                Component.processor(
                        "twice",
                        "",
                        Type.block(),
                        (config, context) -> batch -> List.of(batch.stream()
                                .flatMap(message -> Stream.of(message, message.withText(message.text() + ",again")))
                                .toList())),
                Component.processor("join", "", Type.block(), (config, context) -> batch -> {
                    String lines = batch.stream().map(Message::text).collect(Collectors.joining("\n"));
                    return List.of(List.of(Message.combine(batch, lines.getBytes(UTF_8))));
                }));
    }

    private static Input source(Config config, Context context) {
        InputPolicy policy = (config.get(STORES_WINDOWS)
                        ? InputPolicy.DEFAULT.withStoredWindows()
                        : InputPolicy.DEFAULT)
                .withCheckpoints(config.get(LIMIT))
                .withBatching(config.get(BatchPolicy.FIELD));
        int lockstep = config.get(LOCKSTEP);
        return new Input() {
            @Override
            public InputPolicy policy() {
                return lockstep == 0
                        ? policy
                        : policy.withLockstep(true).withBatching(BatchPolicy.withoutWaiting(lockstep, 0));
            }

            @Override
            public void run(Intake intake) {
                throw new AssertionError("the simulation feeds the partitions itself");
            }
        };
    }
}
