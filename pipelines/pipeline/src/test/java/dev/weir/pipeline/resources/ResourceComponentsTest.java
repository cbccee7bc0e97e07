package dev.weir.pipeline.resources;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.RateLimit;
import dev.weir.pipeline.api.Type;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Caches and rate limits, through the processors that use them. */
class ResourceComponentsTest {
    /** Not `dedupe`, which sets each key again once it is written, and so changes the order of eviction by chance. */
    private static final String FIRST_OF_EACH_KEY =
            "cache: {resource: c, operator: add, key: '${! content() }', value: t},"
                    + " mapping: 'root = if errored() { deleted() }'";

    @TempDir
    Path directory;

    private final List<Message> written = new ArrayList<>();
    private Pipeline pipeline;
    private String budget = "64MiB";

    /** A flagged message is given as its error. */
    private List<String> run(String resources, String processors, String... inputs) throws InterruptedException {
        Input source = intake -> {
            for (String input : inputs) {
                var unused = intake.submit(List.of(Message.of(input)));
            }
        };
        written.clear();
        pipeline = PipelineConfig.fromText("""
                        input: {given: {}}
                        pipeline: {ordering: partition, max_bytes: %s, processors: [%s]}
                        output: {kept: {}}
                        error_handling: {strict: false}
                        %s""".formatted(budget, processors, resources))
                .component(Component.input("given", "", Type.block(), (config, context) -> source))
                .component(Component.output("kept", "", Type.block(), (config, context) -> new Output() {
                    @Override
                    public OutputPolicy policy() {
                        return OutputPolicy.of(OutputPolicy.Order.KEPT);
                    }

                    @Override
                    public void write(List<Message> batch) {
                        written.addAll(batch);
                    }
                }))
                .load()
                .start();
        assertThat(pipeline.awaitEnd()).isEmpty();
        return written.stream()
                .map(message -> requireNonNullElse(message.error(), message.text()))
                .toList();
    }

    private String cache(String kind) {
        return "cache_resources: [{label: c, %s}]"
                .formatted(kind.equals("file") ? "file: {directory: '" + directory.resolve("cache") + "'}" : kind);
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory: {}", "lru: {}", "ttlru: {}", "file"})
    void eachOperatorActsOnOneSharedCache(String kind) throws InterruptedException {
        String cases = Stream.of("set", "add", "get", "delete", "exists")
                .map(operator -> ("{check: 'content().has_prefix(\"%1$s\")', processors: [cache: "
                                + "{resource: c, operator: %1$s, key: a/k, value: '${! content() }'}]}")
                        .formatted(operator))
                .collect(Collectors.joining(", ", "switch: [", "]"));

        assertThat(run(cache(kind), cases, "get", "add1", "add2", "get", "set3", "get", "exists", "delete", "exists"))
                .containsExactly(
                        "operator failed for key 'a/k': key does not exist",
                        "add1",
                        "key already exists: a/k",
                        "add1",
                        "set3",
                        "set3",
                        "true",
                        "delete",
                        "false");
        assertThat(pipeline.count("cache_duplicate")).isEqualTo(1);
    }

    @Test
    void theEntryThatWasUsedLeastLatelyMakesRoom() throws InterruptedException {
        String counted = "cached: {cache: c, key: '${! content() }', processors: [mapping: 'root = counter()']}";
        assertThat(run(cache("lru: {cap: 2}"), counted, "a", "b", "a", "c", "a", "b"))
                .containsExactly("1", "2", "1", "3", "1", "4");
        assertThat(run(cache("ttlru: {default_ttl: 1ms}"), counted + ", sleep: {duration: 2ms}", "a", "a"))
                .containsExactly("1", "2");
        assertThat(run(cache("noop: {}"), counted, "a", "a")).containsExactly("1", "2");
    }

    @Test
    void cachedKeepsEveryPartOfAResultButNoFailure() throws InterruptedException {
        String split = "cached: {cache: c, key: k, skip_on: this == 0, processors: [unarchive: {format: json_array}]}";
        assertThat(run(cache("memory: {}"), split, "{}", "[0]", "[1,22]", "[3]"))
                .containsExactly("failed to parse message into JSON array", "0", "1", "22", "1", "22");
        assertThat(run(cache("memory: {init_values: {k: other}}"), split, "[1]"))
                .singleElement()
                .asString()
                .contains("no cached processor wrote");
    }

    @Test
    void aMultilevelCacheCopiesWhatItFindsToTheNearerLevels() throws InterruptedException {
        String levels =
                "cache_resources: [{label: c, multilevel: [near, far]}, {label: near, lru: {}}, {label: far, memory: {init_values: {k: v}}}]";
        String peek =
                "branch: {processors: [cache: {resource: near, operator: exists, key: k}], result_map: 'meta near = this'}";
        assertThat(run(
                        levels,
                        peek
                                + ", cache: {resource: c, operator: get, key: k}, mapping: 'root = [content().string(), @near]'",
                        "1",
                        "2"))
                .containsExactly("[\"v\",false]", "[\"v\",true]");
        assertThat(run(levels, "dedupe: {cache: c, key: '${! content() }'}", "k", "new", "new"))
                .containsExactly("new");
        assertThatThrownBy(() -> run("cache_resources: [{label: c, multilevel: [c, c]}]", ""))
                .hasMessageContaining("ends up using itself");
    }

    @Test
    void aWorkflowOrdersBranchesThatAreResources() throws InterruptedException {
        String resources = """
        processor_resources:
          - {label: a, branch: {request_map: root = this.b, processors: [], result_map: root.a = this + 1}}
          - {label: b, branch: {processors: [], result_map: root.b = 1}}
          - {label: loop, branch: {processors: [workflow: {order: [[loop]]}]}}
        """;
        for (String order : List.of("branch_resources: [a, b]", "order: [[b], [a]]")) {
            assertThat(run(resources, "workflow: {meta_path: '', %s}".formatted(order), "{}"))
                    .containsExactly("{\"a\":2,\"b\":1}");
        }
        assertThatThrownBy(() -> run(resources, "resource: loop")).hasMessageContaining("ends up using itself");
    }

    @Test
    void theCacheOutputSetsAKeyForEachMessage() throws Exception {
        Input source = intake -> {
            var unused = intake.submit(List.of(Message.of("a1"), Message.of("b2"), Message.of("a3")));
        };
        pipeline = PipelineConfig.fromText(
                        "input: {given: {}}\noutput: {cache: {target: c, key: '${! content().slice(0, 1) }'}}\n"
                                + cache("file"))
                .component(Component.input("given", "", Type.block(), (config, context) -> source))
                .load()
                .start();
        assertThat(pipeline.awaitEnd()).isEmpty();
        assertThat(directory.resolve("cache/a")).hasContent("a3");
        assertThat(directory.resolve("cache/b")).hasContent("b2");
    }

    @Test
    void aFileCacheOutlastsItsPipelineAndKeepsKeysInsideItsDirectory() throws InterruptedException {
        String dedupe = "dedupe: {cache: c, key: '${! content() }'}";

        assertThat(run(cache("file"), dedupe, "a", "b", "a")).containsExactly("a", "b");
        assertThat(run(cache("file"), dedupe, "a", "../out"))
                .singleElement()
                .asString()
                .contains("names no file inside");
        assertThat(directory.resolve("out")).doesNotExist();
        assertThat(run(cache("file"), dedupe, "k".repeat(256)))
                .singleElement()
                .asString()
                .contains("too long");
        assertThat(directory.resolve("cache").toFile().list()).containsExactlyInAnyOrder("a", "b");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "memory: {}|a b",
                "memory: {default_ttl: 1ns}|a b a",
                "memory: {default_ttl: 1ns, compaction_interval: ''}|a b",
                "memory: {default_ttl: 1ns, init_values: {a: x}}|b",
                "memory: {max_bytes: 200}|a b a"
            })
    void aMemoryCacheForgetsWhatExpiresOrDoesNotFit(String kind, String kept) throws InterruptedException {
        assertThat(run(cache(kind), FIRST_OF_EACH_KEY, "a", "b", "a")).containsExactly(kept.split(" "));
    }

    @Test
    void aFullMemoryCacheCountsWhatItForgetsAndLosesNoMessage() throws InterruptedException {
        String[] keys = Stream.concat(IntStream.range(0, 10).boxed(), Stream.of(0))
                .map(n -> "k" + n)
                .toArray(String[]::new);
        budget = "1KiB";

        assertThat(run(cache("memory: {}"), FIRST_OF_EACH_KEY, keys)).containsExactly(keys);
        assertThat(pipeline.count("cache_evicted")).isEqualTo(5);
        assertThat(run(cache("memory: {max_bytes: 1KiB}"), FIRST_OF_EACH_KEY, keys))
                .containsExactly(keys);
        assertThat(pipeline.count("cache_evicted")).isEqualTo(5);

        String[] distinct = Arrays.copyOf(keys, 10);
        assertThat(run(cache("memory: {}"), "dedupe: {cache: c, key: '${! content() }'}", distinct))
                .containsExactly(distinct);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"|1", ", drop_on_err: true|0"})
    void aCacheThatFailsDropsNothingByDefault(String setting, int kept) throws Exception {
        Files.writeString(directory.resolve("cache"), "not a directory");

        assertThat(run(cache("file"), "dedupe: {cache: c, key: k%s}".formatted(requireNonNullElse(setting, "")), "a"))
                .hasSize(kept);
    }

    @Test
    void aKeyWhoseMessageWasNeverWrittenDoesNotOutlastACrash() throws Exception {
        Files.createDirectories(directory.resolve("cache"));
        Files.writeString(directory.resolve("cache/a"), "?");
        Files.writeString(directory.resolve("cache/b"), "t");

        assertThat(run(cache("file"), "dedupe: {cache: c, key: '${! content() }'}", "a", "b", "a"))
                .containsExactly("a");
        assertThat(directory.resolve("cache/a")).hasContent("t");
    }

    @Test
    void retryTakesBackWhatAFailedTryPutInACache() throws InterruptedException {
        String steps =
                "dedupe: {cache: c, key: a}, cache: {resource: c, operator: add, key: b}, mapping: 'root = if counter() < 3 { throw(\"no\") }'";

        assertThat(run(
                        cache("memory: {}"),
                        "retry: {backoff: {initial_interval: 1ms}, processors: [" + steps + "]}",
                        "x"))
                .containsExactly("x");
    }

    @Test
    void aMetricMayHaveADottedNameAndAddFractions() throws InterruptedException {
        run("", "metric: {type: counter_by, name: orders.sum, value: '${! content() }'}", "0.75", "1.5", "0.75");

        assertThat(pipeline.count("orders_sum")).isEqualTo(3);
    }

    @Test
    void binaryKeysStayDistinct() throws InterruptedException {
        assertThat(run(
                        cache("memory: {}"),
                        "dedupe: {cache: c, key: '${! content().decode(\"hex\") }'}",
                        "fe",
                        "ff",
                        "fe"))
                .containsExactly("fe", "ff");
    }

    @Test
    void aRateLimitGivesItsCountInEachInterval() {
        AtomicLong nowNanos = new AtomicLong();
        RateLimit limit = new LocalRateLimit(2, Duration.ofNanos(100), nowNanos::get);

        assertThat(Stream.of(0, 10, 30, 100, 100, 199).map(at -> {
                    nowNanos.set(at);
                    return limit.tryAcquire().toNanos();
                }))
                .containsExactly(0L, 0L, 70L, 0L, 0L, 1L);
    }

    @Test
    void processorsShareARateLimitAndWaitForIt() throws InterruptedException {
        String limited = "rate_limit: {resource: r}";
        long startNanos = System.nanoTime();

        assertThat(run(
                        "rate_limit_resources: [{label: r, local: {count: 1, interval: 50ms}}]",
                        limited + "," + limited,
                        "a",
                        "b"))
                .containsExactly("a", "b");
        assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isGreaterThan(Duration.ofMillis(150));
    }

    @Test
    void lintFindsAMissingResource() {
        assertThatThrownBy(() -> run(
                        "cache_resources: [{label: seen, redis: {}}]",
                        "dedupe: {cache: sen, key: a}, rate_limit: {resource: seen}"))
                .hasMessageContainingAll(
                        "cache 'redis' is unsupported",
                        "did you mean 'seen'",
                        "rate_limit_resources has nothing labelled 'seen'");
    }

    @Test
    void retryStartsFromTheOriginalUntilItSucceedsOrGivesUp() throws InterruptedException {
        String flaky =
                "retry: {max_retries: 3, backoff: {initial_interval: 1ms}, processors: [mapping: 'root = content() + \"+\"',"
                        + " mapping: 'root = if counter() != 3 { throw(\"no\") }']}";

        assertThat(run("", flaky, "a", "b"))
                .hasSize(2)
                .startsWith("a+")
                .last()
                .asString()
                .endsWith("no");
        assertThat(written)
                .extracting(Message::metadata)
                .containsExactly(
                        Map.of("retry_count", 2L, "backoff_duration", 3_000_000L),
                        Map.of("retry_count", 3L, "backoff_duration", 3_000_000L));
    }

    @Test
    void aCounterCountsAMessageWhoseValueCannotBeRead() throws InterruptedException {
        run("", "metric: {type: counter, name: seen, value: '${! this.n }'}", "{}", "not JSON");

        assertThat(pipeline.count("seen")).isEqualTo(2);
    }

    @Test
    void metricsFollowMessagesAndABadValueFlagsNothing() throws InterruptedException {
        String metrics = Stream.of(
                        "counter, name: seen_total",
                        "counter_by, name: sum",
                        "gauge, name: last",
                        "timing, name: time",
                        "gauge, name: input_received")
                .map(metric ->
                        "metric: {type: %s, labels: {size: '${! content().length() }'}, value: '${! content() }'}"
                                .formatted(metric))
                .collect(Collectors.joining(", "));

        assertThat(run("", metrics, "3", "4", "x")).containsExactly("3", "4", "x");
        assertThat(List.of(pipeline.count("seen_total"), pipeline.count("sum"))).containsExactly(3L, 7L);
        assertThat(Pipeline.metricsOf(() -> List.of(pipeline)).collect())
                .filteredOn(metric -> metric.getMetadata().getName().equals("last"))
                .singleElement()
                .satisfies(metric -> assertThat(
                                ((GaugeSnapshot) metric).getDataPoints().get(0).getValue())
                        .isEqualTo(4));
    }
}
